//! Toy sets in the plane, each of a shape that defeats some method.

use std::f64::consts::PI;
use std::ops::Range;

use mercer_simulation::Result;
use mercer_simulation::prelude::*;

/// The part of the plane that the panels show.
pub(super) const WINDOW: (Range<f64>, Range<f64>) = (-2.5..2.5, -2.0..2.0);

/// Few enough to keep the figures small.
const TRAINING_ROWS: usize = 120;
const TEST_ROWS: usize = 3000;

#[derive(Clone, Copy)]
pub(super) enum ToySet {
    /// Round clouds of unequal spread.
    Blobs,
    /// Long clouds side by side.
    Stripes,
    Rings,
    Moons,
}

impl ToySet {
    pub(super) const ALL: [Self; 4] = [Self::Blobs, Self::Stripes, Self::Rings, Self::Moons];

    pub(super) fn groups(self) -> usize {
        match self {
            Self::Blobs | Self::Stripes => 3,
            Self::Rings | Self::Moons => 2,
        }
    }

    pub(super) fn training(self) -> Result<Labelled> {
        self.sample(TRAINING_ROWS, &mut stream(0, 0))
    }

    pub(super) fn test(self) -> Result<Labelled> {
        self.sample(TEST_ROWS, &mut stream(0, 1))
    }

    fn sample(self, rows: usize, rng: &mut Rng) -> Result<Labelled> {
        let labels = Vec::from_iter((0..rows).map(|row| row % self.groups()));
        let mut x = Normal::STANDARD.sample(rows, 2, rng)?;
        for (mut row, &group) in x.row_iter_mut().zip(&labels) {
            [row[0], row[1]] = self.place(group, [row[0], row[1]], rng.random_range(0.0..PI));
        }
        Ok(Labelled { x, labels })
    }

    /// A point of a group, from standard normal noise and a uniform angle within a half turn.
    fn place(self, group: usize, [u, v]: [f64; 2], angle: f64) -> [f64; 2] {
        let around = |x: f64, y: f64, sd: f64| [x + sd * u, y + sd * v];
        match self {
            Self::Blobs => {
                let (x, y, sd) = [(-1.4, -0.9, 0.2), (0.0, 0.4, 0.55), (1.4, -0.7, 0.25)][group];
                around(x, y, sd)
            }
            Self::Stripes => {
                let (along, across) = (0.6 * u, 0.08 * v + [-0.5, 0.0, 0.5][group]);
                [along + across, along - across]
            }
            Self::Rings => {
                let (radius, (sin, cos)) = ([1.6, 0.5][group], (2.0 * angle).sin_cos());
                around(radius * cos, radius * sin, 0.1)
            }
            Self::Moons => {
                let (side, (sin, cos)) = ([1.3, -1.3][group], angle.sin_cos());
                around(side * (cos - 0.5), side * (sin - 0.2), 0.15)
            }
        }
    }
}
