//! What a plot can show. Each kind is built from a few shapes, in the data's coordinates.

use std::ops::Range;

use plotters::style::Color as _;

use super::canvas::{Align, Canvas};
use super::{Color, Field, Grid, Marker, Point, theme};
use crate::Result;

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Area(Vec<Point>),
    Line(Vec<Point>),
    Markers(Vec<Point>),
    Note(Point, String),
    Horizontal(f64),
    Vertical(f64),
}

/// Marks that share a look and an entry in the legend.
#[derive(Clone, Debug)]
pub struct Series {
    pub(super) shapes: Vec<Shape>,
    /// Points that the axes reach without padding.
    pub(super) edges: Vec<Point>,
    pub(super) label: Option<String>,
    /// Whether the legend shows the lines as error bars.
    pub(super) upright: bool,
    color: Color,
    marker: Marker,
    radius: f64,
    width: f64,
    fill: f64,
    opacity: f64,
    dashed: bool,
    centered: bool,
}

impl Series {
    fn of(shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self {
            shapes: shapes.into_iter().collect(),
            edges: Vec::new(),
            label: None,
            upright: false,
            color: Color::Blue,
            marker: Marker::Dot,
            radius: 2.8,
            width: 1.7,
            fill: 0.14,
            opacity: 1.0,
            dashed: false,
            centered: false,
        }
    }

    /// A line through the points, in their order.
    pub fn line(points: impl IntoIterator<Item = Point>) -> Self {
        Self::of([Shape::Line(points.into_iter().collect())])
    }

    /// A marker at each point.
    pub fn markers(points: impl IntoIterator<Item = Point>) -> Self {
        Self::of([Shape::Markers(points.into_iter().collect())])
    }

    /// Markers for one class of a scatter plot with `total` points: the more, the smaller and fainter.
    pub fn cloud(points: impl IntoIterator<Item = Point>, total: usize) -> Self {
        let (radius, opacity) = if total > 500 { (2.0, 0.55) } else { (2.8, 0.85) };
        Self { radius, opacity, ..Self::markers(points) }
    }

    /// A line with a marker at each point.
    pub fn path(points: impl IntoIterator<Item = Point>) -> Self {
        let points: Vec<Point> = points.into_iter().collect();
        Self::of([Shape::Line(points.clone()), Shape::Markers(points)])
    }

    /// For each `(x, y, error)`, a marker with a bar from `y − error` to `y + error`.
    pub fn error_bars(values: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let bar = |(x, y, error)| (Shape::Line(vec![(x, y - error), (x, y + error)]), (x, y));
        let (bars, points): (Vec<Shape>, Vec<Point>) = values.into_iter().map(bar).unzip();
        Self { upright: true, ..Self::of(bars.into_iter().chain([Shape::Markers(points)])) }.thin()
    }

    /// For each `(y, [low, x, high])`, a marker at `x` on a level bar from `low` to `high`.
    pub fn intervals(values: impl IntoIterator<Item = (f64, [f64; 3])>) -> Self {
        let bar =
            |(y, [low, x, high]): (f64, [f64; 3])| (Shape::Line(vec![(low, y), (high, y)]), (x, y));
        let (bars, points): (Vec<Shape>, Vec<Point>) = values.into_iter().map(bar).unzip();
        Self::of(bars.into_iter().chain([Shape::Markers(points)])).radius(3.5)
    }

    /// The area between two curves, given as `(x, low, high)`.
    pub fn band(values: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let (mut outline, top): (Vec<Point>, Vec<Point>) =
            values.into_iter().map(|(x, low, high)| ((x, low), (x, high))).unzip();
        outline.extend(top.into_iter().rev());
        Self { fill: 0.22, ..Self::of([Shape::Area(outline)]) }
    }

    /// For each `(x, height)`, a bar centred on `x`.
    pub fn bars(values: impl IntoIterator<Item = Point>, width: f64) -> Self {
        let bar = |(x, height): Point| (rectangle(x, width, 0.0, height), (x, 0.0));
        let (bars, feet): (Vec<_>, Vec<_>) = values.into_iter().map(bar).unzip();
        Self { edges: feet, fill: 0.8, ..Self::of(bars.into_iter().map(Shape::Area)) }
    }

    /// For each `(y, length)`, a level bar centred on `y`.
    pub fn level_bars(values: impl IntoIterator<Item = Point>, width: f64) -> Self {
        let bar = |(y, length): Point| {
            (rectangle(length / 2.0, length, y - width / 2.0, y + width / 2.0), (0.0, y))
        };
        let (bars, feet): (Vec<_>, Vec<_>) = values.into_iter().map(bar).unzip();
        Self { edges: feet, fill: 0.8, ..Self::of(bars.into_iter().map(Shape::Area)) }
    }

    /// One cell of a heat map: a unit square around a point, with a depth of colour from 0 to 1
    /// under which a note can still be read.
    pub fn cell((x, y): Point, depth: f64) -> Self {
        let square = Shape::Area(rectangle(x, 1.0, y - 0.5, y + 0.5));
        Self { fill: 0.6 * depth, ..Self::of([square]) }
    }

    /// The share of the values in each of `bins` equal bins over a range, both ends included.
    /// Values outside it count towards the whole, and are not drawn.
    pub fn histogram(values: &[f64], range: Range<f64>, bins: u16) -> Self {
        Self::weighted_histogram(values, &vec![1.0; values.len()], range, bins)
    }

    /// The same, where each value counts as often as its weight says.
    pub fn weighted_histogram(
        values: &[f64],
        weights: &[f64],
        range: Range<f64>,
        bins: u16,
    ) -> Self {
        let ends = [range.start, range.end];
        if let Some(&unusable) = values.iter().chain(&ends).find(|value| !value.is_finite()) {
            // The axis refuses it by name.
            return Self::markers([(unusable, 0.0)]);
        }
        let bins = usize::from(bins.max(1));
        let (start, width) = match (range.end - range.start) / bins as f64 {
            0.0 => (range.start - 0.5, 1.0),
            width => (range.start, width),
        };
        let (mut counts, total) = (vec![0.0; bins], weights.iter().sum::<f64>());
        for (value, weight) in values.iter().zip(weights) {
            if (range.start..=range.end).contains(value) {
                counts[(((value - start) / width) as usize).min(bins - 1)] += weight;
            }
        }
        let bar = |(bin, count): (usize, &f64)| (start + (bin as f64 + 0.5) * width, count / total);
        Self::bars(counts.iter().enumerate().filter(|(_, count)| **count > 0.0).map(bar), width)
    }

    /// A box at `x` with whiskers, from `[low, first quartile, median, third quartile, high]`.
    pub fn box_plot(x: f64, width: f64, [low, first, median, third, high]: [f64; 5]) -> Self {
        let body = rectangle(x, width, first, third);
        let lines = [
            body.clone(),
            vec![(x - width / 2.0, median), (x + width / 2.0, median)],
            vec![(x, low), (x, first)],
            vec![(x, third), (x, high)],
        ];
        Self::of([Shape::Area(body)].into_iter().chain(lines.map(Shape::Line))).thin()
    }

    /// The curves on which a function takes each of the levels.
    pub fn contours(field: &Field, levels: &[f64]) -> Self {
        let lines = levels.iter().flat_map(|&level| field.level_lines(level));
        Self { shapes: lines.map(Shape::Line).collect(), ..Self::window(&field.grid) }
            .color(Color::Black)
    }

    /// A tint wherever a function is at least `level`.
    pub fn above(field: &Field, level: f64) -> Self {
        Self { shapes: vec![Shape::Area(field.outline(level))], ..Self::window(&field.grid) }
    }

    /// A tint wherever a function is at most `level`.
    pub fn below(field: &Field, level: f64) -> Self {
        Self::above(&field.map(|value| -value), -level)
    }

    /// The decision region of one class, in its colour, from a field of class numbers.
    pub fn region(classes: &Field, class: usize) -> Self {
        Self::above(&classes.map(|value| f64::from(value == class as f64)), 0.5).class(class)
    }

    /// Nothing to see: it makes the axes reach over a grid, so that panels match.
    pub fn window(grid: &Grid) -> Self {
        Self { edges: grid.corners(), ..Self::of([]) }
    }

    /// A reference line across the plot at height `y`.
    pub fn horizontal(y: f64) -> Self {
        Self::of([Shape::Horizontal(y)]).color(Color::Grey).thin()
    }

    /// A reference line up the plot at `x`.
    pub fn vertical(x: f64) -> Self {
        Self::of([Shape::Vertical(x)]).color(Color::Grey).thin()
    }

    /// A short text above and to the right of each point.
    pub fn notes(notes: impl IntoIterator<Item = (Point, String)>) -> Self {
        Self::of(notes.into_iter().map(|(point, text)| Shape::Note(point, text)))
    }

    /// Names the series in the legend.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Takes the colour and the marker of class number `index`.
    pub fn class(self, index: usize) -> Self {
        self.color(Color::nth(index)).marker(Marker::nth(index))
    }

    /// Sets the colour.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the shape of the markers.
    pub fn marker(self, marker: Marker) -> Self {
        Self { marker, ..self }
    }

    /// Sets the radius of the markers, in pixels.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Makes the lines thin.
    pub fn thin(self) -> Self {
        Self { width: 1.0, ..self }
    }

    /// Makes the lines dashed.
    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// Puts each note on its point instead of beside it.
    pub fn centered(self) -> Self {
        Self { centered: true, ..self }
    }

    /// Draws shapes that are already in pixels, in the look of this series.
    pub(super) fn draw(&self, canvas: &mut Canvas, shapes: &[Shape]) -> Result<()> {
        let color = self.color.rgb();
        shapes.iter().try_for_each(|shape| match shape {
            Shape::Area(points) => canvas.area(points, color.mix(self.fill)),
            Shape::Line(points) if self.dashed => {
                canvas.dashed(|canvas| canvas.line(points, color, self.width))
            }
            Shape::Line(points) => canvas.line(points, color, self.width),
            Shape::Markers(points) => {
                canvas.markers(points, self.marker, self.radius, color.mix(self.opacity))
            }
            Shape::Note((x, y), text) => {
                let (place, align) = if self.centered {
                    ((*x, *y), Align::Middle)
                } else {
                    ((x + 8.0, y - 10.0), Align::Start)
                };
                canvas.haloed(|canvas| canvas.text(text, place, theme::TICK_SIZE, align))
            }
            Shape::Horizontal(_) | Shape::Vertical(_) => Ok(()),
        })
    }
}

fn rectangle(x: f64, width: f64, low: f64, high: f64) -> Vec<Point> {
    let (left, right) = (x - width / 2.0, x + width / 2.0);
    vec![(left, low), (right, low), (right, high), (left, high), (left, low)]
}
