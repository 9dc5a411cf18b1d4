use std::ops::RangeInclusive;

use mercer_document::Grid;
use mercer_document::notation::thousands;
use mercer_estimators::prelude::*;

use crate::report::prelude::*;

/// The start and the next iterates, one to a row. Taking a step at a time lets a diverging run go
/// on where the library would stop it.
pub(super) fn path(f: &Quadratic, start: &[f64], rate: f64, steps: usize) -> Result<Mat<f64>> {
    let mut iterates = vec![start.to_vec()];
    for k in 0..steps {
        iterates.push(GradientDescent::fixed(rate).max_iter(1).minimize(f, &iterates[k])?.point);
    }
    Ok(Mat::from_fn(steps + 1, start.len(), |k, j| iterates[k][j]))
}

/// The objective at each row.
pub(super) fn values(f: &Quadratic, points: &Mat<f64>) -> Vec<f64> {
    rows(points).iter().map(|point| f.value(point)).collect()
}

/// How a whole run ends, in words.
pub(super) fn ending(f: &Quadratic, start: &[f64], rate: f64) -> String {
    let steps = |count: usize| thousands(count as u64);
    match GradientDescent::fixed(rate).max_iter(200_000).minimize(f, start).map(|run| run.ending) {
        Ok(end) if end.converged => format!("converges at step {}", steps(end.iterations)),
        Ok(end) => format!("unfinished at step {}", steps(end.iterations)),
        Err(Error::Diverged { iterations, .. }) => format!("fails at step {}", steps(iterations)),
        Err(error) => format!("stops: {error}"),
    }
}

/// Contours whose heights above the minimum are the start's times these powers of 3, and a star.
pub(super) fn landscape(
    f: &Quadratic,
    grid: &Grid,
    start: &[f64],
    powers: RangeInclusive<i32>,
) -> Result<[Series; 2]> {
    let best = f.minimizer()?;
    let (least, first) = (f.value(&best), f.value(start));
    let levels: Vec<f64> = powers.map(|k| least + (first - least) * 3f64.powi(k)).collect();
    let contours = Series::contours(&field(grid, |points| Ok(values(f, points)))?, &levels);
    Ok([contours.color(Color::Grey).thin(), star(&best).label("minimum")])
}

pub(super) fn star(point: &[f64]) -> Series {
    Series::markers([(point[0], point[1])]).marker(Marker::Star).color(Color::Black).radius(4.0)
}
