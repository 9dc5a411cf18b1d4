//! The regression problem of the first two exercises.

use mercer_estimators::prelude::*;
use mercer_estimators::{Pipeline, PolynomialFeaturesModel};

use crate::report::prelude::*;

pub(super) const SIGMA: f64 = 1.0;
pub(super) const DEGREES: [u32; 3] = [1, 3, 8];
pub(super) const LEVEL: f64 = 0.9;

pub(super) type Model = Pipeline<PolynomialFeaturesModel, OlsModel>;

/// Evenly spaced points from `-reach` to `reach`, as rows.
pub(super) fn grid(reach: f64, points: usize) -> Mat<f64> {
    let last = (points - 1) as f64;
    Mat::from_fn(points, 1, |i, _| reach * (2.0 * i as f64 - last) / last)
}

pub(super) fn training_grid() -> Mat<f64> {
    grid(2.0, 21)
}

pub(super) fn test_grid() -> Mat<f64> {
    grid(1.9, 20)
}

/// Fine enough to draw curves on.
pub(super) fn drawing_grid() -> Mat<f64> {
    grid(2.0, 81)
}

pub(super) fn process() -> Process<'static> {
    Process::new(|_| Ok(training_grid()), |x| x[0].powi(3) - x[0].powi(2)).sd(SIGMA)
}

pub(super) fn polynomial(degree: u32) -> Pipeline<PolynomialFeatures, Ols> {
    PolynomialFeatures::new(degree).then(Ols::new())
}

/// The intercept, and then the coefficients of `x`, `x²` and so on.
pub(super) fn coefficients(model: &Model) -> Vec<f64> {
    [&[model.last.intercept()], model.last.coefficients()].concat()
}

pub(super) fn curve(x: &Mat<f64>, y: &[f64]) -> Vec<(f64, f64)> {
    x.col(0).iter().copied().zip(y.iter().copied()).collect()
}

/// The frame that every picture of a fit shares.
pub(super) fn frame(title: String) -> Plot {
    Plot::new("x", Axis::linear("y").limits(-16.0..8.0)).title(title)
}

/// A frame for differences from some curve, in which bands are wide enough to compare.
pub(super) fn close_up(label: &str) -> Plot {
    Plot::new("x", Axis::linear(label).limits(-3.0..3.0))
}

/// A band's distances from a curve on the same grid.
pub(super) fn about(band: &[(f64, f64, f64)], curve: &[f64]) -> Vec<(f64, f64, f64)> {
    band.iter().zip(curve).map(|(&(x, low, high), y)| (x, low - y, high - y)).collect()
}

pub(super) fn true_curve() -> Series {
    let x = drawing_grid();
    Series::line(curve(&x, &process().truth(&x))).color(Color::Black).dashed().label("x³ − x²")
}

/// The 5% and 95% quantiles of some fits at each point of a grid.
pub(super) fn band(x: &Mat<f64>, fits: &Predictions) -> Result<Vec<(f64, f64, f64)>> {
    let ends = x.col(0).iter().zip(fits.band(LEVEL)?);
    Ok(ends.map(|(&x, range)| (x, *range.start(), *range.end())).collect())
}
