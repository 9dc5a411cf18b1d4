use std::ops::RangeInclusive;

use mercer_core::{Error, Result, check};

use crate::Failure;
use crate::ranges::check_probability;
use crate::replicates::tolerate;

/// The value below which a share `p` of the values lie, by linear interpolation between their
/// order statistics: the default of R and NumPy.
///
/// ```
/// assert_eq!(mercer_simulation::quantile(&[4.0, 1.0, 2.0], 0.75)?, 3.0);
/// # Ok::<(), mercer_simulation::Error>(())
/// ```
pub fn quantile(values: &[f64], p: f64) -> Result<f64> {
    check_probability("the quantile", p)?;
    let sorted = Sorted::new(values.to_vec())?;
    Ok(sorted.at(p * (values.len() - 1) as f64))
}

/// The share that a central interval of this level leaves on each side.
pub(crate) fn tail(level: f64) -> Result<f64> {
    check::require(
        level > 0.0 && level < 1.0,
        "the level",
        level,
        "between 0 and 1, such as 0.95",
    )?;
    Ok((1.0 - level) / 2.0)
}

/// How near a resample's statistic must be to the observed one to tie with it.
///
/// Summing in another order breaks a tie, and by far more than the last bits if the statistic is a
/// small difference of large numbers. So this is a sliver of the values' median distance.
pub(crate) fn tie_width(observed: f64, values: &[f64]) -> f64 {
    let mut distances = Vec::from_iter(values.iter().map(|value| (value - observed).abs()));
    distances.sort_unstable_by(f64::total_cmp);
    1e-7 * distances.get(values.len() / 2).unwrap_or(&0.0)
}

/// One or more finite values, ascending.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sorted(pub Vec<f64>);

impl Sorted {
    pub(crate) fn new(mut values: Vec<f64>) -> Result<Self> {
        if values.is_empty() {
            return Err(Error::Empty("values"));
        }
        check::queries(mercer_linalg_utils::dense::column(&values).into(), 1)?;
        values.sort_unstable_by(f64::total_cmp);
        Ok(Self(values))
    }

    fn at(&self, rank: f64) -> f64 {
        let (below, above) = (self.0[rank as usize], self.0[rank.ceil() as usize]);
        below + rank.fract() * (above - below)
    }

    /// The interval that leaves these shares below and above it, wherever the failed replicates
    /// would have fallen: they count in both tails.
    pub(crate) fn without_tails(
        &self,
        [below, above]: [f64; 2],
        failures: &[Failure],
    ) -> Result<RangeInclusive<f64>> {
        let (attempted, thinner) = (self.0.len() + failures.len(), below.min(above));
        // Short of this, the end would be the most extreme value whatever the level.
        let needed = (thinner.recip() - 1.0 - 1e-9).ceil() as usize;
        check::at_least("the number of replicates for this interval", attempted, needed)?;
        let last = (attempted - 1) as f64;
        tolerate(failures, (thinner * last) as usize, attempted)?;
        let top = (self.0.len() - 1) as f64;
        let inwards = |share: f64| (share * last - failures.len() as f64).clamp(0.0, top);
        Ok(self.at(inwards(below))..=self.at(top - inwards(above)))
    }
}
