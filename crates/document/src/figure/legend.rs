use std::collections::{HashMap, HashSet};

use super::canvas::{Align, Canvas, Rect};
use super::series::{Series, Shape};
use super::{Point, theme};
use crate::Result;

const ROW_HEIGHT: f64 = 20.0;
const SWATCH: f64 = 24.0;
const SWATCH_GAP: f64 = 5.0;
const ENTRY_GAP: f64 = 14.0;

/// For each label, the first series that has a shape to show, or else the last.
pub(super) struct Legend<'a>(Vec<(&'a str, &'a Series)>);

impl<'a> Legend<'a> {
    pub(super) fn of(series: impl Iterator<Item = &'a Series>) -> Self {
        let (mut entries, mut places) = (Vec::new(), HashMap::new());
        for entry in series.filter_map(|series| Some((series.label.as_deref()?, series))) {
            let place = *places.entry(entry.0).or_insert(entries.len());
            if place == entries.len() {
                entries.push(entry);
            } else if entries[place].1.shapes.is_empty() {
                entries[place] = entry;
            }
        }
        Self(entries)
    }

    /// Draws centred rows of entries from `top` down, and gives where they end.
    pub(super) fn draw(&self, canvas: &mut Canvas, mut top: f64, width: f64) -> Result<f64> {
        let longest = width - SWATCH - SWATCH_GAP - 2.0 * ENTRY_GAP;
        let fit = |&(label, series)| (theme::fitted(label, theme::LABEL_SIZE, longest), series);
        let entries: Vec<(String, &Series)> = self.0.iter().map(fit).collect();
        let mut rest = &entries[..];
        while !rest.is_empty() {
            let row_width = |count| rest[..count].iter().map(|entry| span(&entry.0)).sum::<f64>();
            let count = 1 + (2..=rest.len()).take_while(|&count| row_width(count) <= width).count();
            let mut left = (width - row_width(count) + ENTRY_GAP) / 2.0;
            let middle = top + ROW_HEIGHT / 2.0;
            for (label, series) in &rest[..count] {
                series.draw(canvas, &swatch(series, (left, middle)))?;
                let start = (left + SWATCH + SWATCH_GAP, middle);
                canvas.text(label, start, theme::LABEL_SIZE, Align::Start)?;
                left += span(label);
            }
            rest = &rest[count..];
            top += ROW_HEIGHT;
        }
        Ok(top + 4.0)
    }
}

fn span(label: &str) -> f64 {
    SWATCH + SWATCH_GAP + theme::text_width(label, theme::LABEL_SIZE) + ENTRY_GAP
}

/// A small sample of each kind of shape that the series has.
fn swatch(series: &Series, (left, middle): Point) -> Vec<Shape> {
    let patch = Rect { left, top: middle - 6.0, width: SWATCH, height: 12.0 };
    let mut kinds = HashSet::new();
    let distinct =
        series.shapes.iter().filter(|shape| kinds.insert(std::mem::discriminant(*shape)));
    let sample = |shape: &Shape| match shape {
        Shape::Area(_) => Some(Shape::Area(patch.corners().into())),
        Shape::Markers(_) => Some(Shape::Markers(vec![patch.center()])),
        Shape::Note(..) => None,
        _ if series.upright => Some(Shape::Line(vec![
            (patch.center().0, middle - 7.0),
            (patch.center().0, middle + 7.0),
        ])),
        _ => Some(Shape::Line(vec![(left, middle), (patch.right(), middle)])),
    };
    distinct.filter_map(sample).collect()
}
