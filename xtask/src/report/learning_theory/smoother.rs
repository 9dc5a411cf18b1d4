//! Exact means and variances, from the matrix that turns targets into predictions.

use mercer_estimators::prelude::*;
use mercer_linalg_utils::dense;

use super::polynomials::{SIGMA, polynomial, process, training_grid};
use crate::report::prelude::*;

/// `L`, with a row for each point to predict at and a column for each training point.
pub(super) struct Smoother(pub Mat<f64>);

impl Smoother {
    pub(super) fn new(degree: u32, at: &Mat<f64>) -> Result<Self> {
        Self::without(&[], degree, at)
    }

    /// Column `i` is the fit to the targets that are 1 at point `i` and 0 elsewhere.
    pub(super) fn without(left_out: &[usize], degree: u32, at: &Mat<f64>) -> Result<Self> {
        let (x, n) = (training_grid(), training_grid().nrows());
        let weights: Vec<f64> = (0..n).map(|i| f64::from(!left_out.contains(&i))).collect();
        let context = Context::default().weights(&weights);
        let fits = polynomial(degree).fit_with((&x).into(), &Mat::identity(n, n), context)?;
        let rows = fits.predict(at)?;
        Ok(Self(Mat::from_fn(at.nrows(), n, |j, i| rows[j][i])))
    }

    /// `L f₀`.
    pub(super) fn mean(&self) -> Vec<f64> {
        dense::times(self.0.as_ref(), &process().truth(&training_grid()))
    }

    /// `σ ‖Lⱼ‖` at one point.
    pub(super) fn sd(&self, point: usize) -> f64 {
        SIGMA * self.0.row(point).norm_l2()
    }

    /// `σ² ‖Lⱼ‖²`, averaged over the points.
    pub(super) fn variance(&self) -> f64 {
        SIGMA * SIGMA * self.0.squared_norm_l2() / self.0.nrows() as f64
    }

    /// The expected mean square of the predictions' distances from some values.
    pub(super) fn mean_square_about(&self, values: &[f64]) -> Result<f64> {
        Ok(mean_square(&self.mean(), values)? + self.variance())
    }
}

pub(super) fn mean_square(a: &[f64], b: &[f64]) -> mercer_simulation::Result<f64> {
    Ok(metrics::rmse(a, b)?.powi(2))
}
