use std::ops::RangeInclusive;

use mercer_core::{Result, RowMajor, Weights, check};
use mercer_linalg_utils::products::squared_distance;
use mercer_linalg_utils::{Moments, dense};

use super::Decomposition;
use crate::quantile::{Sorted, tail};
use crate::{Estimate, Failure, Replicates};

/// What many fits of one regressor predict at the same rows. The fits may be to fresh samples of a
/// [`Process`](super::Process), to resamples or to folds.
///
/// ```
/// use mercer_estimators::prelude::*;
/// use mercer_simulation::prelude::*;
///
/// let x = Mat::from_fn(20, 1, |i, _| i as f64);
/// let y: Vec<f64> = (0..20).map(|i| f64::from(i % 3)).collect();
/// let at = mat![[10.0], [40.0]];
/// let refits = Bootstrap::new(200).refit_pairs(&Ols::new(), &x, &y, |model| model.predict(&at))?;
/// let bands = Predictions::new(refits)?.band(0.9)?;
/// let width = |row: usize| bands[row].end() - bands[row].start();
/// assert!(width(1) > 3.0 * width(0)); // far from the data
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Predictions {
    by_fit: RowMajor,
    moments: Moments,
    failures: Vec<Failure>,
}

impl Predictions {
    /// From two or more fits' predictions. It is an error if more than half of the fits failed.
    pub fn new(fits: Replicates<Vec<f64>>) -> Result<Self> {
        fits.check_most_succeeded()?;
        check::at_least("the number of fits", fits.values.len(), 2)?;
        let width = fits.values[0].len();
        check::at_least("the number of test rows", width, 1)?;
        fits.values.iter().try_for_each(|fit| check::length("predictions", width, fit.len()))?;
        let by_fit = RowMajor::new(width, fits.values.concat())?;
        check::rows("the predictions", by_fit.rows(), width)?;
        let moments = Moments::of(by_fit.rows(), Weights(None));
        Ok(Self { by_fit, moments, failures: fits.failures })
    }

    /// The predictions of each fit that succeeded.
    pub fn fits(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.by_fit.iter()
    }

    /// The fits that failed. They have no part in the means and variances.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// The mean prediction at each row.
    pub fn mean(&self) -> Vec<f64> {
        self.moments.mean()
    }

    /// The variance of the predictions, with the number of fits as the divisor, averaged over the rows.
    pub fn variance(&self) -> Result<Estimate> {
        let mean = self.mean();
        Estimate::mean(&self.each_fit(|_, fit| mean_square(fit, &mean)))
    }

    /// At each row, the central interval that holds a share such as 0.9 of the predictions. Failed
    /// fits count in both tails.
    pub fn band(&self, level: f64) -> Result<Vec<RangeInclusive<f64>>> {
        let tails = [tail(level)?; 2];
        let at = |row: usize| {
            Sorted::new(self.each_fit(|_, fit| fit[row]))?.without_tails(tails, &self.failures)
        };
        (0..self.by_fit.width()).map(at).collect()
    }

    /// Splits the squared error on held-out `targets`, whose noise has a known variance.
    ///
    /// One target for each row cannot tell bias from noise. If the noise is unknown, give 0, and read
    /// the squared bias as the sum of the two. The standard errors are those of the resampling alone.
    pub fn decompose(&self, targets: &[f64], noise_variance: f64) -> Result<Decomposition> {
        check::non_negative("the variance of the noise", noise_variance)?;
        let mut parts = self.decompose_about(targets, |_| targets)?;
        parts.bias_squared.value -= noise_variance;
        parts.noise.value = noise_variance;
        Ok(parts)
    }

    /// The decomposition about the true values, with the targets that each fit is tested on.
    pub(super) fn decompose_about<'t>(
        &self,
        truth: &[f64],
        targets: impl Fn(usize) -> &'t [f64],
    ) -> Result<Decomposition> {
        check::length("targets", self.by_fit.width(), truth.len())?;
        check::rows("the targets", dense::column(truth).into(), 1)?;
        let mean = self.mean();
        let over_fits = |term: &dyn Fn(usize, &[f64]) -> f64| Estimate::mean(&self.each_fit(term));
        let (error, noise) = (
            |index, fit: &[f64]| mean_square(fit, targets(index)),
            |index, _: &[f64]| mean_square(truth, targets(index)),
        );
        // To first order, each fit moves the squared bias by this much over the number of fits.
        let pull = over_fits(&|_, fit| mean_square(fit, truth) - mean_square(fit, &mean))?;
        Ok(Decomposition {
            bias_squared: Estimate { value: mean_square(&mean, truth), ..pull },
            variance: self.variance()?,
            noise: over_fits(&noise)?,
            error: over_fits(&error)?,
            remainder: over_fits(&|index, fit| {
                error(index, fit) - noise(index, fit) - mean_square(fit, truth)
            })?,
            failed: self.failures.len(),
        })
    }

    fn each_fit(&self, term: impl Fn(usize, &[f64]) -> f64) -> Vec<f64> {
        self.fits().enumerate().map(|(index, fit)| term(index, fit)).collect()
    }
}

fn mean_square(a: &[f64], b: &[f64]) -> f64 {
    squared_distance(a, b) / a.len() as f64
}
