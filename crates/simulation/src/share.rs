use std::ops::RangeInclusive;

use mercer_core::{Result, check};

use crate::Estimate;

/// How often an event happened in independent trials.
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// // Never seen is not the same as impossible.
/// let share = Share::of([false; 100])?;
/// assert_eq!(share.estimate().value, 0.0);
/// assert!(share.interval(1.96).contains(&0.03));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Share {
    hits: usize,
    trials: usize,
}

impl Share {
    /// Counts one or more trials.
    pub fn of(outcomes: impl IntoIterator<Item = bool>) -> Result<Self> {
        let count = |(hits, trials), hit| (hits + usize::from(hit), trials + 1);
        let (hits, trials) = outcomes.into_iter().fold((0, 0), count);
        check::at_least("the number of trials", trials, 1)?;
        Ok(Self { hits, trials })
    }

    /// The trials in which the event happened.
    pub fn hits(&self) -> usize {
        self.hits
    }

    /// All the trials.
    pub fn trials(&self) -> usize {
        self.trials
    }

    /// The share `p`, with the standard error `√(p(1 − p)/R)`. That is too small when hits or misses
    /// are few; [`Self::interval`] is not.
    pub fn estimate(&self) -> Estimate {
        let value = self.hits as f64 / self.trials as f64;
        Estimate { value, standard_error: (value * (1.0 - value) / self.trials as f64).sqrt() }
    }

    /// Wilson's interval: the probabilities from which the share lies at most `z` of their own
    /// standard errors away.
    pub fn interval(&self, z: f64) -> RangeInclusive<f64> {
        let trials = self.trials as f64;
        // The lower root, in the form that is exactly 0 without hits.
        let lower = |hits: f64| {
            let spread = z.abs() * (hits * (1.0 - hits / trials) + z * z / 4.0).sqrt();
            hits * hits / trials / (hits + z * z / 2.0 + spread).max(f64::MIN_POSITIVE)
        };
        lower(self.hits as f64)..=1.0 - lower((self.trials - self.hits) as f64)
    }
}
