//! One panel: its frame, axes and series.

use super::axis::Kind;
use super::canvas::Align;
use super::scale::{Scale, Tick};
use super::series::Shape;
use super::theme::{self, LABEL_SIZE, TICK_SIZE};
use super::{Axis, Canvas, Point, Rect, Series};
use crate::Result;

const TICK_LENGTH: f64 = 4.0;
const TITLE_HEIGHT: f64 = 18.0;
const BELOW_FRAME: f64 = 44.0;
const LINE_HEIGHT: f64 = 22.0;
const RIGHT_OF_FRAME: f64 = 16.0;
const AROUND_BARE_FRAME: f64 = 4.0;

/// Points more than this many frames away are drawn nearer, in the same direction.
const HORIZON: f64 = 1e4;

/// A pair of axes and what is drawn on them, first series at the back.
#[derive(Clone, Debug)]
pub struct Plot {
    x: Axis,
    y: Axis,
    title: Option<String>,
    aspect: Aspect,
    bare: bool,
    series: Vec<Series>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Aspect {
    Free,
    Equal,
    Flat,
    /// As tall as this many lines of text.
    Lines(usize),
}

impl Plot {
    /// An empty plot.
    pub fn new(x: impl Into<Axis>, y: impl Into<Axis>) -> Self {
        let (x, y) = (x.into(), y.into());
        Self { x, y, title: None, aspect: Aspect::Free, bare: false, series: Vec::new() }
    }

    /// An empty plot on which a unit is as long on both axes, so that circles are round.
    pub fn plane(x: impl Into<Axis>, y: impl Into<Axis>) -> Self {
        Self { aspect: Aspect::Equal, ..Self::new(x, y) }
    }

    /// A low plot of named number lines, which lie at heights 0, 1, 2 and so on.
    pub fn number_lines(x: impl Into<Axis>, names: &[&str]) -> Self {
        let lines = (0..names.len()).map(|height| Series::horizontal(height as f64));
        let y = Axis::names("", names.iter().copied());
        Self { aspect: Aspect::Flat, ..Self::new(x, y) }.with_all(lines)
    }

    /// A plot with a line for each name of the axis `y`, as tall as they need.
    pub fn list(x: impl Into<Axis>, y: Axis) -> Self {
        let lines = if let Kind::Names(names) = &y.kind { names.len() } else { 0 };
        Self { aspect: Aspect::Lines(lines.max(2)), ..Self::new(x, y) }
    }

    /// Sets the line above the frame.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Leaves out the axes' ticks and labels, so that the frame fills a small panel.
    pub fn bare(self) -> Self {
        Self { bare: true, ..self }
    }

    /// Adds a series.
    pub fn with(self, series: Series) -> Self {
        self.with_all([series])
    }

    /// Adds several series.
    pub fn with_all(mut self, series: impl IntoIterator<Item = Series>) -> Self {
        self.series.extend(series);
        self
    }

    pub(super) fn series(&self) -> &[Series] {
        &self.series
    }

    /// Draws into the cell with this top left corner and width, and gives where it ends below.
    pub(super) fn draw(&self, canvas: &mut Canvas, corner: Point, width: f64) -> Result<f64> {
        let view = self.lay_out(corner, width)?;
        let frame = view.frame;
        view.draw_ticks(canvas)?;
        canvas.clipped(frame, |canvas| {
            self.series.iter().try_for_each(|series| {
                let shapes: Vec<Shape> = series.shapes.iter().map(|s| view.place(s)).collect();
                series.draw(canvas, &shapes)
            })
        })?;
        let [a, b, c, d] = frame.corners();
        canvas.line(&[a, b, c, d, a], theme::FRAME, 0.8)?;

        let (middle_x, middle_y) = frame.center();
        let across = 2.0 * (corner.0 + width - middle_x).min(middle_x - corner.0);
        let mut label = |text: &str, room: f64, point: Point, align: Align| {
            canvas.text(&theme::fitted(text, LABEL_SIZE, room), point, LABEL_SIZE, align)
        };
        if !self.bare {
            label(&self.x.label, across, (middle_x, frame.bottom() + 31.0), Align::Middle)?;
            let beside = (frame.left - view.gutter + 10.0, middle_y);
            label(&self.y.label, frame.height + 20.0, beside, Align::Upward)?;
        }
        if let Some(title) = &self.title {
            label(title, across, (middle_x, frame.top - 13.0), Align::Middle)?;
        }
        Ok(frame.bottom() + if self.bare { AROUND_BARE_FRAME } else { BELOW_FRAME })
    }

    fn lay_out(&self, (left, top): Point, cell_width: f64) -> Result<View<'_>> {
        let (mut x, mut y) = self.scales()?;
        let top = top + 10.0 + if self.title.is_some() { TITLE_HEIGHT } else { 0.0 };
        let shape = match self.aspect {
            Aspect::Free if cell_width < theme::SINGLE_WIDTH => 0.74,
            Aspect::Free => 0.56,
            Aspect::Equal => (y.length() / x.length()).clamp(0.4, 1.25),
            Aspect::Flat | Aspect::Lines(_) => 0.28,
        };
        if self.aspect == Aspect::Equal {
            x.extend_to(y.length() / shape);
            y.extend_to(x.length() * shape);
        }
        if self.bare {
            let (gutter, width) = (AROUND_BARE_FRAME, cell_width - 2.0 * AROUND_BARE_FRAME);
            let frame = Rect { left: left + gutter, top, width, height: width * shape };
            return Ok(View { frame, gutter, x, y, x_ticks: Vec::new(), y_ticks: Vec::new() });
        }
        let rough_height = (0.8 * cell_width * shape).min(theme::TALLEST_FRAME);
        let y_ticks = y.ticks((rough_height / 30.0) as usize);
        let widest_share = if let Aspect::Lines(_) = self.aspect { 0.4 } else { 0.3 };
        let gutter = 32.0 + widest(&y_ticks).clamp(26.0, widest_share * cell_width);
        let room = cell_width - gutter - RIGHT_OF_FRAME;
        let width = room.min(theme::TALLEST_FRAME / shape);
        let left = left + gutter + (room - width) / 2.0;
        let tick_room = (widest(&x.ticks(6)) + 14.0).max(if self.aspect == Aspect::Equal {
            33.0
        } else {
            40.0
        });
        let x_ticks = x.ticks((width / tick_room) as usize);
        let height = match self.aspect {
            Aspect::Lines(count) => LINE_HEIGHT * (count as f64 + 0.2),
            _ => width * shape,
        };
        let frame = Rect { left, top, width, height };
        Ok(View { frame, gutter, x, y, x_ticks, y_ticks })
    }

    fn scales(&self) -> Result<(Scale<'_>, Scale<'_>)> {
        let mut values: (Vec<f64>, Vec<f64>) = Default::default();
        for shape in self.series.iter().flat_map(|series| &series.shapes) {
            match shape {
                Shape::Area(points) | Shape::Line(points) | Shape::Markers(points) => {
                    values.extend(points.iter().copied());
                }
                Shape::Note(point, _) => values.extend([*point]),
                Shape::Vertical(x) => values.0.push(*x),
                Shape::Horizontal(y) => values.1.push(*y),
            }
        }
        let edges: (Vec<f64>, Vec<f64>) =
            self.series.iter().flat_map(|series| series.edges.iter().copied()).unzip();
        Ok((Scale::fit(&self.x, &values.0, &edges.0)?, Scale::fit(&self.y, &values.1, &edges.1)?))
    }
}

/// A plot's place on the canvas.
struct View<'a> {
    frame: Rect,
    /// The room to the left of the frame, for the ticks and the label.
    gutter: f64,
    x: Scale<'a>,
    y: Scale<'a>,
    x_ticks: Vec<Tick>,
    y_ticks: Vec<Tick>,
}

impl View<'_> {
    /// The pixel at these shares of the frame's width and height.
    fn pixel(&self, x: f64, y: f64) -> Point {
        let (x, y) = (x.clamp(-f64::MAX, f64::MAX), y.clamp(-f64::MAX, f64::MAX));
        let shrink = (HORIZON / x.abs().max(y.abs())).min(1.0);
        let Rect { left, width, height, .. } = self.frame;
        (left + shrink * x * width, self.frame.bottom() - shrink * y * height)
    }

    /// The shape in pixels.
    fn place(&self, shape: &Shape) -> Shape {
        let point = |&(x, y): &Point| self.pixel(self.x.position(x), self.y.position(y));
        let all = |points: &[Point]| points.iter().map(point).collect();
        match shape {
            Shape::Area(points) => Shape::Area(all(points)),
            Shape::Line(points) => Shape::Line(all(points)),
            Shape::Markers(points) => Shape::Markers(all(points)),
            Shape::Note(at, text) => Shape::Note(point(at), text.clone()),
            Shape::Vertical(x) => Shape::Line(self.upward(self.x.position(*x)).into()),
            Shape::Horizontal(y) => Shape::Line(self.across(self.y.position(*y)).into()),
        }
    }

    fn upward(&self, x: f64) -> [Point; 2] {
        [self.pixel(x, 0.0), self.pixel(x, 1.0)]
    }

    fn across(&self, y: f64) -> [Point; 2] {
        [self.pixel(0.0, y), self.pixel(1.0, y)]
    }

    fn draw_ticks(&self, canvas: &mut Canvas) -> Result<()> {
        let gaps = self.x_ticks.windows(2).map(|pair| pair[1].position - pair[0].position);
        let room = self.frame.width * gaps.fold(1.0, f64::min) - 2.0;
        for tick in &self.x_ticks {
            let line @ [(x, y), _] = self.upward(tick.position);
            canvas.line(&line, theme::GRID, 0.7)?;
            canvas.line(&[(x, y), (x, y + TICK_LENGTH)], theme::FRAME, 0.8)?;
            canvas.text(&tick.fitted(room), (x, y + 13.0), TICK_SIZE, Align::Middle)?;
        }
        for tick in &self.y_ticks {
            let line @ [(x, y), _] = self.across(tick.position);
            canvas.line(&line, theme::GRID, 0.7)?;
            canvas.line(&[(x, y), (x - TICK_LENGTH, y)], theme::FRAME, 0.8)?;
            canvas.text(
                &tick.fitted(self.gutter - 31.0),
                (x - 7.0, y + 1.0),
                TICK_SIZE,
                Align::End,
            )?;
        }
        Ok(())
    }
}

fn widest(ticks: &[Tick]) -> f64 {
    ticks.iter().map(|tick| theme::text_width(&tick.label, TICK_SIZE)).fold(0.0, f64::max)
}
