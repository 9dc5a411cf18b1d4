//! Clean data, the changes that make it hostile, and the harmless twin of each.

use std::ops::Deref;

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    /// Every value plus 10⁹.
    Offset,
    /// Every value times 10⁻¹⁵⁰, with parameters to match.
    Tiny,
    /// Every value times 10¹⁵⁰, with parameters to match.
    Huge,
    /// The first column times 10¹², with parameters to match, and the last times 10⁻¹².
    BadlyScaled,
    /// From one to three copies of each row.
    Duplicated,
    /// One more column, of 10⁹ + 0.1.
    ConstantColumn,
    /// Turned within a space of one more column.
    Collinear,
    /// The first column alone, turned within the space of all.
    RankOne,
    /// Every value is 0.1.
    Constant,
    /// As `Tiny`, with the parameters left as they were.
    TinyForParameters,
    /// As `Huge`, with the parameters left as they were.
    HugeForParameters,
    OffsetTargets,
    TinyTargets,
    HugeTargets,
}

use Change::*;

impl Change {
    pub(super) const OF_ROWS: &[Self] = &[
        Offset,
        Tiny,
        Huge,
        BadlyScaled,
        Duplicated,
        ConstantColumn,
        Collinear,
        RankOne,
        Constant,
    ];
    pub(super) const OF_UNITS: &[Self] = &[TinyForParameters, HugeForParameters];
    pub(super) const OF_TARGETS: &[Self] = &[OffsetTargets, TinyTargets, HugeTargets];
}

/// What a method sees of the rows, which decides the changes that leave its answers as they are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sees {
    /// The span of the columns and a constant.
    Span,
    /// Each column, in units of its own spread.
    Columns,
    /// The Euclidean distances between rows.
    Distances,
    /// Those, and the number of columns.
    Volumes,
    /// Those, and spreads or slopes in each column's own units.
    Shapes,
    /// The differences between rows, column by column.
    Differences,
    /// The dot products of rows.
    Products,
}

/// A problem, with the units in which to set parameters and to read answers.
#[derive(Clone)]
pub(super) struct Trial {
    problem: Problem,
    pub(super) unit: f64,
    pub(super) target_unit: f64,
    pub(super) target_origin: f64,
}

impl Deref for Trial {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.problem
    }
}

impl Trial {
    /// Three blobs that the first column alone parts. Each has a class, but holds rows of the others.
    pub(super) fn clean(seed: u64, rows: usize, columns: usize) -> Self {
        let mut rng = stream(seed, 0);
        // Multiples of 2⁻²⁰ survive an offset of 10⁹ exactly.
        let mut noise = || {
            let bell: i32 = (0..2).map(|_| rng.random_range(-(1 << 19)..1 << 19)).sum();
            f64::from(bell) / f64::from(1 << 20)
        };
        let center =
            |i: usize, j: usize| [[-4.0, 0.0, 5.0], [1.0, -2.0, 0.5], [0.0; 3]][j.min(2)][i % 3];
        let mut blobs = |rows| Mat::from_fn(rows, columns, |i, j| center(i, j) + noise());
        let (x, queries) = (blobs(rows), blobs(12));
        let targets = (0..rows).map(|i| x[(i, 0)].abs() / 2.0 - x[(i, 1)] + noise()).collect();
        let classes = (0..rows).map(|i| (i + [1, 0, 2, 0, 0][i % 5]) % 3).collect();
        let problem = Problem { x, queries, targets, classes, weights: None };
        Self { problem, unit: 1.0, target_unit: 1.0, target_origin: 0.0 }
    }

    pub(super) fn changed(&self, change: Change) -> Self {
        let width = self.x.ncols();
        match change {
            Offset => self.map(width, |row, j| row[j] + 1e9),
            Tiny => Self { unit: 1e-150, ..self.map(width, |row, j| row[j] * 1e-150) },
            Huge => Self { unit: 1e150, ..self.map(width, |row, j| row[j] * 1e150) },
            BadlyScaled => {
                let scale = |j| {
                    if j == 0 {
                        1e12
                    } else if j + 1 == width {
                        1e-12
                    } else {
                        1.0
                    }
                };
                Self { unit: 1e12, ..self.map(width, |row, j| row[j] * scale(j)) }
            }
            Duplicated => self.duplicated(),
            ConstantColumn => self.map(width + 1, |row, j| *row.get(j).unwrap_or(&(1e9 + 0.1))),
            Collinear => self.padded(width, width + 1).reflected(),
            RankOne => self.padded(1, width).reflected(),
            Constant => self.map(width, |_, _| 0.1),
            TinyForParameters => Self { unit: 1.0, ..self.changed(Tiny) },
            HugeForParameters => Self { unit: 1.0, ..self.changed(Huge) },
            OffsetTargets => self.with_targets(1.0, 1e9),
            TinyTargets => self.with_targets(1e-150, 0.0),
            HugeTargets => self.with_targets(1e150, 0.0),
        }
    }

    /// Harmless data on which a method must answer as it does after the change, if there is any.
    pub(super) fn twin(&self, change: Change, sees: Sees) -> Option<Self> {
        let width = self.x.ncols();
        Some(match (change, sees) {
            (Offset | ConstantColumn | Constant, Sees::Products) => return None,
            (Collinear | RankOne, Sees::Columns | Sees::Differences) => return None,
            (BadlyScaled, Sees::Span | Sees::Columns) => self.clone(),
            // Still too little to matter in a squared distance.
            (BadlyScaled, Sees::Shapes) => {
                self.map(width, |row, j| row[j] * if j == 0 { 1.0 } else { 1e-4 })
            }
            // The other columns are at most 10⁻¹² of the first.
            (BadlyScaled, _) | (RankOne, Sees::Volumes | Sees::Shapes) => self.padded(1, width),
            (ConstantColumn | Collinear, Sees::Volumes | Sees::Shapes) => {
                self.padded(width, width + 1)
            }
            (RankOne, _) => self.padded(1, 1),
            (Constant, _) => self.padded(0, width),
            (TinyForParameters, _) => Self { unit: 1e150, ..self.clone() },
            (HugeForParameters, _) => Self { unit: 1e-150, ..self.clone() },
            (Duplicated, _) => {
                let weights = Some((0..self.x.nrows()).map(|i| copies(i) as f64).collect());
                Self { problem: Problem { weights, ..self.problem.clone() }, ..*self }
            }
            _ => self.clone(),
        })
    }

    /// With new columns, each a function of the old row, in the training rows and the queries.
    fn map(&self, width: usize, value: impl Fn(&[f64], usize) -> f64) -> Self {
        let [x, queries] = [&self.x, &self.queries].map(|matrix| {
            let rows = Vec::from_iter((0..matrix.nrows()).map(|i| Rows::from(matrix).row(i)));
            Mat::from_fn(rows.len(), width, |i, j| value(&rows[i], j))
        });
        Self { problem: Problem { x, queries, ..self.problem.clone() }, ..*self }
    }

    /// The first columns, and then zeros.
    fn padded(&self, kept: usize, width: usize) -> Self {
        self.map(width, |row, j| if j < kept { row[j] } else { 0.0 })
    }

    /// Mirrored in an oblique plane, which keeps every dot product and mixes all the columns.
    fn reflected(&self) -> Self {
        let normal = Vec::from_iter((1..=self.x.ncols()).map(|j| (j as f64).sqrt()));
        let along = |row: &[f64]| row.iter().zip(&normal).map(|(a, b)| a * b).sum::<f64>();
        let squared_length = along(&normal);
        self.map(normal.len(), |row, j| row[j] - 2.0 * along(row) / squared_length * normal[j])
    }

    fn duplicated(&self) -> Self {
        let rows = Vec::from_iter((0..self.x.nrows()).flat_map(|i| vec![i; copies(i)]));
        let problem = Problem {
            x: Mat::from_fn(rows.len(), self.x.ncols(), |i, j| self.x[(rows[i], j)]),
            targets: rows.iter().map(|&i| self.targets[i]).collect(),
            classes: rows.iter().map(|&i| self.classes[i]).collect(),
            ..self.problem.clone()
        };
        Self { problem, ..*self }
    }

    fn with_targets(&self, target_unit: f64, target_origin: f64) -> Self {
        let targets = self.targets.iter().map(|y| y * target_unit + target_origin).collect();
        let problem = Problem { targets, ..self.problem.clone() };
        Self { problem, target_unit, target_origin, ..*self }
    }
}

fn copies(row: usize) -> usize {
    [1, 3, 1, 2][row % 4]
}
