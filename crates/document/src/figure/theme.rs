//! The one look that all figures share. Lengths are CSS pixels.

use std::f64::consts::TAU;

use plotters::style::RGBColor;

use super::Point;

pub(super) const FULL_WIDTH: f64 = 760.0;
pub(super) const SINGLE_WIDTH: f64 = 540.0;
pub(super) const MOST_COLUMNS: usize = 4;
pub(super) const TALLEST_FRAME: f64 = 340.0;

pub(super) const FONT: &str = "Helvetica,Arial,sans-serif";
pub(super) const TICK_SIZE: f64 = 11.5;
pub(super) const LABEL_SIZE: f64 = 13.0;
pub(super) const TITLE_SIZE: f64 = 14.5;

pub(super) const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub(super) const FRAME: RGBColor = RGBColor(0x77, 0x77, 0x77);
pub(super) const GRID: RGBColor = RGBColor(0xEA, 0xEA, 0xEA);

/// Okabe and Ito's palette, whose colours stay distinct under the common kinds of colour blindness.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each name is a colour")]
pub enum Color {
    Blue,
    Orange,
    Green,
    Purple,
    Red,
    Sky,
    Black,
    Grey,
}

impl Color {
    /// The colour of class number `index`. There are seven, and then they repeat.
    pub fn nth(index: usize) -> Self {
        use Color::*;
        [Blue, Orange, Green, Purple, Red, Sky, Black][index % 7]
    }

    pub(super) fn rgb(self) -> RGBColor {
        match self {
            Self::Blue => RGBColor(0x00, 0x72, 0xB2),
            Self::Orange => RGBColor(0xE6, 0x9F, 0x00),
            Self::Green => RGBColor(0x00, 0x9E, 0x73),
            Self::Purple => RGBColor(0xCC, 0x79, 0xA7),
            Self::Red => RGBColor(0xD5, 0x5E, 0x00),
            Self::Sky => RGBColor(0x56, 0xB4, 0xE9),
            Self::Black => INK,
            Self::Grey => RGBColor(0x8C, 0x8C, 0x8C),
        }
    }
}

/// The shape of a point, which tells classes apart where colour is lost.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each name is a shape")]
pub enum Marker {
    Dot,
    Triangle,
    Square,
    Diamond,
    Wedge,
    Star,
    /// An open circle, to draw attention to another marker.
    Ring,
}

impl Marker {
    /// The shape of class number `index`. There are six, so that with the seven colours 42 classes
    /// all look different.
    pub fn nth(index: usize) -> Self {
        use Marker::*;
        [Dot, Triangle, Square, Diamond, Wedge, Star][index % 6]
    }

    /// The corners around the origin, at about the visual weight of a dot of radius 1. The round
    /// shapes have none.
    pub(super) fn corners(self) -> Vec<Point> {
        let (count, turn, radii) = match self {
            Self::Dot | Self::Ring => return Vec::new(),
            Self::Triangle => (3, 0.0, [1.4; 2]),
            Self::Wedge => (3, 0.5, [1.4; 2]),
            Self::Square => (4, 0.125, [1.25; 2]),
            Self::Diamond => (4, 0.0, [1.3; 2]),
            Self::Star => (10, 0.0, [1.7, 0.7]),
        };
        let corner = |i: usize| {
            let (sin, cos) = (TAU * (turn + i as f64 / count as f64)).sin_cos();
            (radii[i % 2] * sin, -radii[i % 2] * cos)
        };
        (0..count).map(corner).collect()
    }
}

/// A slight overestimate of a text's width: the reader's font is not known here.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    let ems = |letter: char| match letter {
        ' ' | '.' | ',' | ':' | 'i' | 'j' | 'l' | 't' | 'f' | 'r' | '(' | ')' => 0.32,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.92,
        'A'..='Z' => 0.72,
        '\u{2E80}'.. => 1.0,
        _ => 0.57,
    };
    size * text.chars().map(ems).sum::<f64>()
}

/// The text, cut short with an ellipsis if it would be wider than `room`.
pub(super) fn fitted(text: &str, size: f64, room: f64) -> String {
    if text_width(text, size) <= room {
        return text.into();
    }
    let mut used = size;
    let fits = |letter: &char| {
        used += text_width(letter.encode_utf8(&mut [0; 4]), size);
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
