//! Functions of the plane, sampled on a grid, and their level lines.

use std::ops::Range;

use contour::ContourBuilder;

use super::Point;
use crate::{Error, Result};

/// Nodes along each side: about one for every two pixels.
const NODES: usize = 161;

/// A rectangle of evenly spaced points, at which to evaluate a function or a model.
#[derive(Clone, Debug)]
pub struct Grid {
    x: Range<f64>,
    y: Range<f64>,
}

impl Grid {
    /// A grid that reaches both ends of each range.
    pub fn new(x: Range<f64>, y: Range<f64>) -> Self {
        Self { x, y }
    }

    /// The points, row by row.
    pub fn points(&self) -> Vec<Point> {
        (0..NODES * NODES).map(|i| self.at(((i % NODES) as f64, (i / NODES) as f64))).collect()
    }

    /// The function that has these values at [`Self::points`].
    pub fn field(&self, values: impl IntoIterator<Item = f64>) -> Result<Field> {
        let values: Vec<f64> = values.into_iter().collect();
        if values.len() != NODES * NODES || !values.iter().all(|value| value.is_finite()) {
            return Err(Error::drawing(
                "a field needs one finite value for each point of its grid",
            ));
        }
        Ok(Field { grid: self.clone(), values })
    }

    pub(super) fn corners(&self) -> Vec<Point> {
        vec![(self.x.start, self.y.start), (self.x.end, self.y.end)]
    }

    /// The point at a fractional column and row, or the nearest one on the border.
    fn at(&self, (column, row): Point) -> Point {
        let along = |range: &Range<f64>, node: f64| {
            let share = (node / (NODES - 1) as f64).clamp(0.0, 1.0);
            ((1.0 - share) * range.start + share * range.end).max(range.start).min(range.end)
        };
        (along(&self.x, column), along(&self.y, row))
    }
}

/// A function's values on a [`Grid`].
#[derive(Clone, Debug)]
pub struct Field {
    pub(super) grid: Grid,
    values: Vec<f64>,
}

impl Field {
    pub(super) fn map(&self, function: impl Fn(f64) -> f64) -> Self {
        Self { grid: self.grid.clone(), values: self.values.iter().map(|&v| function(v)).collect() }
    }

    /// The curves on which the function equals `level`.
    pub(super) fn level_lines(&self, level: f64) -> Vec<Vec<Point>> {
        let inside = |node: f64| (0.0..=(NODES - 1) as f64).contains(&node);
        let rings = self.rings(level);
        let pieces = rings.iter().flat_map(|ring| ring.split(|&(i, j)| !(inside(i) && inside(j))));
        let place = |piece: &[Point]| piece.iter().map(|&node| self.grid.at(node)).collect();
        pieces.filter(|piece| piece.len() > 1).map(place).collect()
    }

    /// One polygon around wherever the function reaches `level`. It returns to its start after each
    /// ring, along a line of no area; holes wind the other way and so stay empty.
    pub(super) fn outline(&self, level: f64) -> Vec<Point> {
        let rings = self.rings(level);
        let start = rings.iter().flatten().next();
        let nodes = rings.iter().flat_map(|ring| ring.iter().chain(start));
        nodes.map(|&node| self.grid.at(node)).collect()
    }

    /// Closed curves, in columns and rows. Those that meet the border close half a cell outside it.
    fn rings(&self, level: f64) -> Vec<Vec<Point>> {
        let builder = ContourBuilder::new(NODES, NODES, true).x_origin(-0.5).y_origin(-0.5);
        let lines = builder.lines(&self.values, &[level]).expect("a field has a value per node");
        let rings = lines.iter().flat_map(|line| line.geometry());
        rings.map(|ring| ring.coords().map(|point| (point.x, point.y)).collect()).collect()
    }
}
