//! Drawing in pixels, on plotters' SVG back end.

use plotters::backend::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color as _, FontTransform, IntoFont, RGBAColor, RGBColor};

use super::{Marker, Point, simplify::simplify, theme};
use crate::{Error, Result};

/// plotters takes whole numbers, which would make curves jagged, so a pixel is this many units.
const UNITS: f64 = 10.0;

/// The back end divides each font size by this.
const FONT_DIVISOR: f64 = 1.24;

/// Attributes that the back end writes out although they change nothing.
const DEFAULTS: [&str; 3] = [r#" opacity="1""#, r#" stroke="none""#, r#" stroke-width="1""#];

/// A drawn figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Svg(String);

impl Svg {
    /// Markup that you trust, such as a figure saved earlier. Pages include it as it is.
    pub fn trusted(markup: String) -> Self {
        Self(markup)
    }

    /// The markup: a whole file, and equally fit to stand inside HTML.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub(super) fn right(self) -> f64 {
        self.left + self.width
    }

    pub(super) fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub(super) fn center(self) -> Point {
        (self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    pub(super) fn corners(self) -> [Point; 4] {
        let (left, right, top, bottom) = (self.left, self.right(), self.top, self.bottom());
        [(left, top), (right, top), (right, bottom), (left, bottom)]
    }
}

/// Where a text sits relative to its position. `Upward` is centred, and reads from the bottom up.
#[derive(Clone, Copy)]
pub(super) enum Align {
    Start,
    Middle,
    End,
    Upward,
}

#[derive(Default)]
pub(super) struct Canvas {
    body: String,
}

impl Canvas {
    pub(super) fn line(&mut self, points: &[Point], color: RGBColor, width: f64) -> Result<()> {
        let style = color.stroke_width(units(width) as u32);
        self.paint(|backend| backend.draw_path(simplify(points).into_iter().map(at), &style))
    }

    pub(super) fn area(&mut self, points: &[Point], color: RGBAColor) -> Result<()> {
        self.paint(|backend| backend.fill_polygon(simplify(points).into_iter().map(at), &color))
    }

    pub(super) fn markers(
        &mut self,
        points: &[Point],
        marker: Marker,
        radius: f64,
        color: RGBAColor,
    ) -> Result<()> {
        let (corners, size) = (marker.corners(), units(radius) as u32);
        let outline = color.stroke_width(units(1.2) as u32);
        self.paint(|backend| {
            points.iter().try_for_each(|&(x, y)| match marker {
                Marker::Dot => backend.draw_circle(at((x, y)), size, &color, true),
                Marker::Ring => backend.draw_circle(at((x, y)), size, &outline, false),
                _ => {
                    let place = |&(dx, dy): &Point| at((x + radius * dx, y + radius * dy));
                    backend.fill_polygon(corners.iter().map(place), &color)
                }
            })
        })
    }

    pub(super) fn text(&mut self, text: &str, point: Point, size: f64, align: Align) -> Result<()> {
        let (anchor, turn) = match align {
            Align::Start => (HPos::Left, FontTransform::None),
            Align::Middle => (HPos::Center, FontTransform::None),
            Align::End => (HPos::Right, FontTransform::None),
            Align::Upward => (HPos::Center, FontTransform::Rotate270),
        };
        let font = (theme::FONT, size * UNITS * FONT_DIVISOR).into_font().transform(turn);
        let style = font.color(&theme::INK).pos(Pos::new(anchor, VPos::Center));
        // XML has no way to write most of these, escaped or not.
        let text =
            text.replace(|c: char| c.is_control() || c == '\u{FFFE}' || c == '\u{FFFF}', " ");
        self.paint(|backend| backend.draw_text(&text, &style, at(point)))
    }

    /// Dashes the lines that `draw` makes. plotters' own dashes take an element each.
    pub(super) fn dashed(&mut self, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.group(&format!("stroke-dasharray=\"{} {}\"", units(5.0), units(3.5)), draw)
    }

    /// Edges the texts that `draw` makes with white, so that they can be read across a line.
    pub(super) fn haloed(&mut self, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let halo =
            format!("stroke=\"#FFF\" stroke-width=\"{}\" paint-order=\"stroke\"", units(2.5));
        self.group(&halo, draw)
    }

    fn group(
        &mut self,
        attributes: &str,
        draw: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.body += &format!("<g {attributes}>\n");
        draw(self)?;
        self.body += "</g>\n";
        Ok(())
    }

    /// Hides what `draw` puts outside the frame. plotters would bend it onto the edge instead.
    pub(super) fn clipped(
        &mut self,
        frame: Rect,
        draw: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let [x, y, w, h] = [frame.left, frame.top, frame.width, frame.height].map(units);
        self.body += &format!(
            "<svg x=\"{x}\" y=\"{y}\" width=\"{w}\" height=\"{h}\" viewBox=\"{x} {y} {w} {h}\">\n"
        );
        draw(self)?;
        self.body += "</svg>\n";
        Ok(())
    }

    pub(super) fn finish(self, width: f64, height: f64) -> Svg {
        let height = height.ceil();
        let (w, h) = at((width, height));
        // Quotes within text are escaped, so only real attributes match.
        let body = DEFAULTS.iter().fold(self.body, |body, default| body.replace(default, ""));
        Svg(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {w} {h}\" stroke-linejoin=\"round\">\n\
             <rect width=\"{w}\" height=\"{h}\" fill=\"#FFF\"/>\n{body}</svg>\n"
        ))
    }

    /// Keeps the elements that `draw` makes, without the back end's own root element.
    fn paint<E: ToString>(
        &mut self,
        draw: impl FnOnce(&mut SVGBackend<'_>) -> Result<(), E>,
    ) -> Result<()> {
        let mut document = String::new();
        draw(&mut SVGBackend::with_string(&mut document, (0, 0))).map_err(Error::drawing)?;
        let lines: Vec<&str> = document.split_inclusive('\n').collect();
        self.body.extend(lines[1..lines.len() - 1].iter().copied());
        Ok(())
    }
}

fn units(pixels: f64) -> i32 {
    (pixels * UNITS).round() as i32
}

fn at((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}
