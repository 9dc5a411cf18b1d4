//! Synthetic data. Each generator draws from the stream that it is handed, a row at a time.

use std::f64::consts::TAU;

use faer::Mat;
use mercer_core::random::Rng;
use mercer_core::{Result, RowMajor, Rows, check};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::ranges::check_size;

/// Rows, and the group that each was drawn from. Groups take turns: 0, 1, …, 0, 1, ….
#[derive(Clone, Debug, PartialEq)]
pub struct Labelled {
    /// A row per sample.
    pub x: Mat<f64>,
    /// The group of each row.
    pub labels: Vec<usize>,
}

/// Independent normal values.
#[derive(Clone, Copy, Debug)]
pub struct Normal {
    mean: f64,
    sd: f64,
}

impl Normal {
    /// Mean 0 and standard deviation 1.
    pub const STANDARD: Self = Self::new(0.0, 1.0);

    /// With this mean and standard deviation.
    pub const fn new(mean: f64, sd: f64) -> Self {
        Self { mean, sd }
    }

    /// A matrix of them.
    pub fn sample(&self, rows: usize, columns: usize, rng: &mut Rng) -> Result<Mat<f64>> {
        check_size("the mean", self.mean)?;
        scatter(rows, columns, self.sd, rng, |_, row, _| row.fill(self.mean))
    }
}

/// Independent values, uniform on an interval: rows that fill a box evenly.
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// assert!(Uniform::new(-1.0, 1.0).sample(50, 2, &mut stream(0, 0))?.norm_max() <= 1.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Uniform {
    low: f64,
    high: f64,
}

impl Uniform {
    /// Between these ends.
    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    /// A matrix of them.
    pub fn sample(&self, rows: usize, columns: usize, rng: &mut Rng) -> Result<Mat<f64>> {
        let Self { low, high } = *self;
        check_size("the lower end", low)?;
        check_size("the upper end", high)?;
        check::require(low < high, "the upper end", high, format_args!("above {low}"))?;
        scatter(rows, columns, 0.0, rng, |_, row, rng| {
            row.fill_with(|| rng.random_range(low..high))
        })
    }
}

/// A round normal cloud about each of some centres.
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// let blobs = Blobs::new(&mat![[0.0, 0.0], [9.0, 9.0]]).sd(0.5).sample(4, &mut stream(0, 0))?;
/// assert_eq!(blobs.labels, [0, 1, 0, 1]);
/// assert!(blobs.x[(0, 0)] < 3.0 && blobs.x[(1, 0)] > 6.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blobs {
    centers: RowMajor,
    sd: f64,
}

impl Blobs {
    /// About these centres, one to a row.
    pub fn new<'a>(centers: impl Into<Rows<'a>>) -> Self {
        Self { centers: RowMajor::copy_of(centers.into()), sd: 1.0 }
    }

    /// Sets the standard deviation of each column within a cloud. The default is 1.
    pub fn sd(self, sd: f64) -> Self {
        Self { sd, ..self }
    }

    /// This many rows in all.
    pub fn sample(&self, rows: usize, rng: &mut Rng) -> Result<Labelled> {
        let (groups, width) = (self.centers.len(), self.centers.width());
        check::at_least("the number of centres", groups, 1)?;
        check::rows("the centres", self.centers.rows(), width)?;
        let center =
            |i, row: &mut [f64], _: &mut Rng| row.copy_from_slice(self.centers.row(i % groups));
        Ok(in_turns(scatter(rows, width, self.sd, rng, center)?, groups))
    }
}

/// Two noisy rings about the origin of the plane, at uniformly random angles. Group 0 is the outer
/// ring, of radius 1.
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// let rings = Circles::new(0.4).sample(2, &mut stream(0, 0))?;
/// assert!((rings.x.row(1).norm_l2() - 0.4).abs() < 1e-12);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Circles {
    inner_radius: f64,
    sd: f64,
}

impl Circles {
    /// With an inner radius from 0 to below 1.
    pub fn new(inner_radius: f64) -> Self {
        Self { inner_radius, sd: 0.0 }
    }

    /// Sets the standard deviation of the normal noise on each coordinate. The default is 0.
    pub fn sd(self, sd: f64) -> Self {
        Self { sd, ..self }
    }

    /// This many rows in all.
    pub fn sample(&self, rows: usize, rng: &mut Rng) -> Result<Labelled> {
        let inner = self.inner_radius;
        check::require(
            (0.0..1.0).contains(&inner),
            "the inner radius",
            inner,
            "from 0 to below 1",
        )?;
        let on_ring = |i: usize, row: &mut [f64], rng: &mut Rng| {
            let (radius, (sin, cos)) = ([1.0, inner][i % 2], rng.random_range(0.0..TAU).sin_cos());
            row.copy_from_slice(&[radius * cos, radius * sin]);
        };
        Ok(in_turns(scatter(rows, 2, self.sd, rng, on_ring)?, 2))
    }
}

/// Rows that `place` puts down and normal noise then moves.
fn scatter(
    rows: usize,
    columns: usize,
    sd: f64,
    rng: &mut Rng,
    place: impl Fn(usize, &mut [f64], &mut Rng),
) -> Result<Mat<f64>> {
    check::non_negative("the standard deviation", sd)?;
    check_size("the standard deviation", sd)?;
    check::at_least("the number of rows", rows, 1)?;
    check::at_least("the number of columns", columns, 1)?;
    // faer pads each column to a multiple of eight rows.
    check::memory("the sample", rows.saturating_add(8), columns)?;
    let (mut x, mut row) = (Mat::zeros(rows, columns), vec![0.0; columns]);
    for i in 0..rows {
        place(i, &mut row, rng);
        for (cell, center) in x.row_mut(i).iter_mut().zip(&row) {
            *cell = center + sd * rng.sample::<f64, _>(StandardNormal);
        }
    }
    Ok(x)
}

fn in_turns(x: Mat<f64>, groups: usize) -> Labelled {
    Labelled { labels: (0..x.nrows()).map(|row| row % groups).collect(), x }
}
