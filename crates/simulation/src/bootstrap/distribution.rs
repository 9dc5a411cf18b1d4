use std::ops::RangeInclusive;

use mercer_core::{Result, check};
use statrs::distribution::{ContinuousCDF, Normal};

use crate::quantile::{Sorted, tail, tie_width};
use crate::replicates::{finite, tolerate};
use crate::{Estimate, Failure, KFold, Replicates, Splitter};

/// Beyond this many rows, the jackknife leaves out groups, so that its cost stays linear.
const JACKKNIFE_GROUPS: usize = 1000;

/// A statistic's values over resamples.
///
/// An interval counts the failed resamples in both of its tails, so it holds whatever they would have
/// given. If they overfill a tail, it is an error that counts them.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    sorted: Sorted,
    failures: Vec<Failure>,
}

impl Distribution {
    /// From the finite values of a statistic, at least half of whose replicates succeeded.
    pub fn new(replicates: Replicates<f64>) -> Result<Self> {
        replicates.check_most_succeeded()?;
        Ok(Self { sorted: Sorted::new(replicates.values)?, failures: replicates.failures })
    }

    /// The values, ascending.
    pub fn values(&self) -> &[f64] {
        &self.sorted.0
    }

    /// The resamples that gave none.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// The values' standard deviation, which estimates the statistic's standard error. A failed
    /// resample could have changed it by any amount, so one is an error.
    pub fn standard_error(&self) -> Result<f64> {
        tolerate(&self.failures, 0, self.values().len() + self.failures.len())?;
        Ok(Estimate::variance(self.values())?.value.sqrt())
    }

    /// The central interval that holds a share such as 0.95 of the values.
    pub fn percentile(&self, level: f64) -> Result<RangeInclusive<f64>> {
        self.sorted.without_tails([tail(level)?; 2], &self.failures)
    }

    /// Efron's bias-corrected and accelerated interval (1987), from the statistic's value on the data
    /// and its [`jackknife`] values. Its coverage errs by `O(1/n)` on each side, where the
    /// percentile interval's errs by `O(1/√n)`.
    pub fn bca(&self, level: f64, estimate: f64, jackknife: &[f64]) -> Result<RangeInclusive<f64>> {
        let (normal, values) = (Normal::standard(), self.values());
        let z = normal.inverse_cdf(tail(level)?);
        let estimate = finite("the statistic", estimate)?;
        // Ties count half.
        let slack = 8.0 * f64::EPSILON * estimate.abs() + tie_width(estimate, values);
        let below = values.partition_point(|&value| value < estimate - slack);
        let not_above = values.partition_point(|&value| value <= estimate + slack);
        let share = (below + not_above) as f64 / (2 * values.len()) as f64;
        let requirement = "within the range of its values on the resamples";
        check::require(share > 0.0 && share < 1.0, "the statistic", estimate, requirement)?;

        let (bias, acceleration) = (normal.inverse_cdf(share), acceleration(jackknife)?);
        let adjusted = |z: f64| bias + (bias + z) / (1.0 - acceleration * (bias + z)).max(0.0);
        self.sorted
            .without_tails([normal.cdf(adjusted(z)), normal.sf(adjusted(-z))], &self.failures)
    }
}

/// A statistic of the rows `0..n` with each left out in turn or, above 1,000 rows, with each of 1,000
/// random groups left out.
pub fn jackknife(n: usize, statistic: impl Fn(&[usize]) -> Result<f64> + Sync) -> Result<Vec<f64>> {
    check::at_least("the number of rows", n, 2)?;
    let splits = KFold::new(n.min(JACKKNIFE_GROUPS)).splits(n)?;
    splits.run(|split| finite("the statistic", statistic(&split.train)?))?.complete()
}

/// A sixth of the skewness of the statistic, from the rows' influences on it.
fn acceleration(jackknife: &[f64]) -> Result<f64> {
    let center = Estimate::mean(jackknife)?.value;
    let influences = faer::Col::from_iter(jackknife.iter().map(|value| center - value));
    let length = influences.norm_l2();
    let cubes = influences.iter().map(|influence| (influence / length).powi(3));
    Ok(if length > 0.0 { cubes.sum::<f64>() / 6.0 } else { 0.0 })
}
