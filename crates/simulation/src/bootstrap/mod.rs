//! The bootstrap: new data sets drawn from the one at hand.

mod distribution;
mod error;

pub use distribution::{Distribution, jackknife};
pub use error::BootstrapError;
use mercer_core::random::Rng;
use mercer_core::{Context, Fit, Predict, Result, Rows, check};
use rand::RngExt;

use crate::learner::{check_data, fit_on};
use crate::replicates::finite;
use crate::{Estimate, MonteCarlo, Replicates};

/// Repeats a computation on resamples, in parallel. Resample `i` depends on the seed and `i` alone.
///
/// # Cost
///
/// A call or a fit for each resample. A resample of pairs is a list of rows, not a copy of them.
/// [`bca`](Self::bca) adds up to 1,000 calls for its jackknife.
///
/// # Errors
///
/// - [`Error::Parameter`](crate::Error::Parameter) if there are fewer than two rows, or too few
///   resamples for an interval's tails.
/// - [`Error::Refits`](crate::Error::Refits) if more than half of the resamples fail, or enough to
///   fill a tail of an interval. Methods that give [`Replicates`] list the failures instead.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
/// use mercer_simulation::prelude::*;
///
/// let x = Mat::from_fn(20, 1, |i, _| i as f64);
/// let y: Vec<f64> = (0..20).map(|i| f64::from(2 * i + i % 3)).collect();
/// let slope = |model: OlsModel| Ok(model.coefficients()[0]);
/// let slopes = Bootstrap::new(1000).refit_pairs(&Ols::new(), &x, &y, slope)?;
/// assert!(Distribution::new(slopes)?.percentile(0.95)?.contains(&2.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Bootstrap {
    replicates: usize,
    seed: u64,
}

impl Bootstrap {
    /// With this many resamples.
    pub fn new(replicates: usize) -> Self {
        Self { replicates, seed: 0 }
    }

    /// Sets the seed. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The bootstrap of pairs: `work` is given `n` rows of `0..n`, drawn with replacement.
    pub fn pairs<T: Send>(
        &self,
        n: usize,
        work: impl Fn(&[usize]) -> Result<T> + Sync,
    ) -> Result<Replicates<T>> {
        check_rows(n)?;
        MonteCarlo::new(self.replicates).seed(self.seed).attempt(|rng| work(&resample(n, rng)))
    }

    /// The bootstrap of residuals, which holds the inputs fixed: `work` is given new targets, each a
    /// fitted value plus a residual drawn with replacement.
    ///
    /// The residuals are centred. A fit of `p` parameters leaves them smaller than the errors, so they
    /// are stretched by `√(n/(n − p))`; with 0 parameters they are not.
    pub fn residuals<T: Send>(
        &self,
        y: &[f64],
        fitted: &[f64],
        parameters: usize,
        work: impl Fn(&[f64]) -> Result<T> + Sync,
    ) -> Result<Replicates<T>> {
        let n = y.len();
        check_rows(n)?;
        check::length("fitted values", n, fitted.len())?;
        let requirement = format_args!("below the number of rows, {n}");
        check::require(parameters < n, "the number of parameters", parameters, requirement)?;
        let residuals: Vec<f64> = y.iter().zip(fitted).map(|(y, fitted)| y - fitted).collect();
        let center = Estimate::mean(&residuals)?.value;
        let stretch = (n as f64 / (n - parameters) as f64).sqrt();
        self.pairs(n, |rows| {
            let target =
                |(fitted, &row): (&f64, &usize)| fitted + stretch * (residuals[row] - center);
            work(&fitted.iter().zip(rows).map(target).collect::<Vec<_>>())
        })
    }

    /// Refits an estimator to resampled [pairs](Self::pairs), and keeps something of each model.
    pub fn refit_pairs<'a, Y: Clone + Sync, E: Fit<[Y]> + Sync, T: Send>(
        &self,
        estimator: &E,
        x: impl Into<Rows<'a>>,
        y: &[Y],
        keep: impl Fn(E::Model) -> Result<T> + Sync,
    ) -> Result<Replicates<T>> {
        let x = x.into();
        check_data(x, y)?;
        self.pairs(x.len(), |rows| keep(fit_on(estimator, x, y, rows)?))
    }

    /// Fits a regressor of some number of parameters, refits it with resampled
    /// [residuals](Self::residuals), and keeps something of each model.
    pub fn refit_residuals<'a, E: Fit<[f64], Model: Predict<Output = f64>> + Sync, T: Send>(
        &self,
        estimator: &E,
        x: impl Into<Rows<'a>>,
        y: &[f64],
        parameters: usize,
        keep: impl Fn(E::Model) -> Result<T> + Sync,
    ) -> Result<Replicates<T>> {
        let x = x.into();
        let fit = |y: &[f64]| estimator.fit_with(x, y, Context::default());
        self.residuals(y, &fit(y)?.predict(x)?, parameters, |y| keep(fit(y)?))
    }

    /// The distribution of a statistic of some rows of `0..n`, over resampled [pairs](Self::pairs).
    pub fn statistic(
        &self,
        n: usize,
        statistic: impl Fn(&[usize]) -> Result<f64> + Sync,
    ) -> Result<Distribution> {
        Distribution::new(self.pairs(n, |rows| finite("the statistic", statistic(rows)?))?)
    }

    /// The [BCa interval](Distribution::bca) of a statistic of some rows of `0..n`.
    ///
    /// ```
    /// use mercer_simulation::prelude::*;
    ///
    /// let waits = [1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 6.0, 9.0, 19.0];
    /// let mean = |rows: &[usize]| Ok(rows.iter().map(|&i| waits[i]).sum::<f64>() / rows.len() as f64);
    /// let interval = Bootstrap::new(5000).bca(10, 0.9, mean)?;
    /// assert!(interval.end() - 5.0 > 1.5 * (5.0 - interval.start())); // skewed, as the data is
    /// # Ok::<(), Error>(())
    /// ```
    pub fn bca(
        &self,
        n: usize,
        level: f64,
        statistic: impl Fn(&[usize]) -> Result<f64> + Sync,
    ) -> Result<std::ops::RangeInclusive<f64>> {
        let distribution = self.statistic(n, &statistic)?;
        let estimate = statistic(&Vec::from_iter(0..n))?;
        distribution.bca(level, estimate, &jackknife(n, &statistic)?)
    }
}

fn check_rows(n: usize) -> Result<()> {
    check::at_least("the number of rows", n, 2)?;
    check::memory("a resample", n, 1)
}

fn resample(n: usize, rng: &mut Rng) -> Vec<usize> {
    (0..n).map(|_| rng.random_range(0..n)).collect()
}
