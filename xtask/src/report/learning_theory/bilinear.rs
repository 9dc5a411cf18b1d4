//! The model with the terms 1, x₁, x₂ and x₁x₂, for Exercise 5.

use mercer_simulation::capacity::{Labellings, hyperplanes};

use super::square::in_square;
use crate::report::prelude::*;

/// The random sets of points over which a count is averaged.
pub(super) const SETS: usize = 500;

pub(super) fn features(x: &Mat<f64>) -> Mat<f64> {
    Mat::from_fn(x.nrows(), 3, |i, j| [x[(i, 0)], x[(i, 1)], x[(i, 0)] * x[(i, 1)]][j])
}

pub(super) fn labellings(x: &Mat<f64>) -> Result<Labellings, Error> {
    Labellings::of(hyperplanes, &features(x))
}

/// The labellings of each of some random sets of `n` points.
pub(super) fn random_labellings(inputs: &Inputs, n: usize) -> Result<Vec<Labellings>> {
    Ok(inputs.experiment(n, SETS).run(|rng| labellings(&in_square(n, rng)?))?)
}

pub(super) fn eight_points(inputs: &Inputs) -> Result<Mat<f64>> {
    let file = inputs.fixture("eight-points.csv")?;
    let x = file.matrix(&["x1", "x2"])?;
    if x.nrows() != 8 {
        return Err(file.fault(format!("it has {} rows, but needs 8", x.nrows())));
    }
    for (name, column) in ["x1", "x2"].into_iter().zip(x.col_iter()) {
        let range = column.max().unwrap_or(0.0) - column.min().unwrap_or(0.0);
        if range <= (1e-4 * column.norm_max()).max(1e-50) {
            let cause = "varies too little for its size to take products; centre and rescale it";
            return Err(file.fault(format!("{name} {cause}")));
        }
    }
    Ok(x)
}

/// The 70 splits of eight points, each as whether a point is among the four for testing.
pub(super) fn splits(labellings: &Labellings) -> impl Iterator<Item = Vec<bool>> {
    labellings.all().filter(|test| test.iter().filter(|&&tested| tested).count() == 4)
}

/// A column for each split with its test points, sorted by its kind and in that kind's look.
pub(super) fn chart(
    splits: &[Vec<bool>],
    kinds: &[usize],
    looks: &[(&str, Color, Marker)],
) -> Plot {
    let mut sorted = Vec::from_iter(kinds.iter().zip(splits));
    sorted.sort_by_key(|(kind, _)| **kind);
    let series = |(kind, &(name, color, marker)): (usize, &(&str, Color, Marker))| {
        let own = (1..).zip(&sorted).filter(|(_, split)| *split.0 == kind);
        let dots = own.flat_map(|(place, (_, test))| {
            (0..8).filter(|&i| test[i]).map(move |i| (f64::from(place), i as f64))
        });
        Series::markers(dots).color(color).marker(marker).radius(2.3).label(name)
    };
    let up = Axis::names("test points", (1..=8).map(|point| point.to_string()));
    Plot::new(Axis::counts("split"), up).with_all(looks.iter().enumerate().map(series))
}
