use mercer_core::Result;
use mercer_core::random::{Rng, stream};

use crate::replicates::in_tasks;
use crate::{Accuracy, Estimate, Replicates, Share};

/// Repeats a random experiment, in parallel. Replicate `i` draws from [`stream`]`(seed, i)`, so it
/// depends neither on the threads nor on how many other replicates there are.
///
/// # Cost
///
/// A call for each replicate, whose outcomes are all held. A standard error falls as `1/√R` with
/// their number `R`.
///
/// # Errors
///
/// - [`Error::Parameter`](crate::Error::Parameter) if there are no replicates, or only one for a
///   mean or an accuracy.
/// - That of the first replicate to fail, except in [`attempt`](Self::attempt).
///
/// # Example
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// let in_disc = |rng: &mut Rng| Ok(rng.random::<f64>().hypot(rng.random()) < 1.0);
/// let share = MonteCarlo::new(10_000).seed(7).share(in_disc)?;
/// assert!(share.interval(4.0).contains(&std::f64::consts::FRAC_PI_4));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct MonteCarlo {
    pub(crate) replicates: usize,
    seed: u64,
}

impl MonteCarlo {
    /// An experiment with this many replicates.
    pub fn new(replicates: usize) -> Self {
        Self { replicates, seed: 0 }
    }

    /// Sets the seed. The default is 0. Experiments with one seed see the same random numbers, which
    /// sharpens a comparison between them.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The outcome of each replicate, in order, or the error of the first that fails.
    pub fn run<T: Send>(&self, replicate: impl Fn(&mut Rng) -> Result<T> + Sync) -> Result<Vec<T>> {
        let tasks = in_tasks::<T, _>(self.replicates, |range| {
            range.map(|index| replicate(&mut stream(self.seed, index))).collect::<Result<Vec<T>>>()
        })?;
        let mut outcomes = Vec::with_capacity(self.replicates);
        for task in tasks {
            outcomes.extend(task?);
        }
        Ok(outcomes)
    }

    /// The same where some may fail: it runs them all, and lists the failures.
    pub fn attempt<T: Send>(
        &self,
        replicate: impl Fn(&mut Rng) -> Result<T> + Sync,
    ) -> Result<Replicates<T>> {
        Replicates::run(self.replicates, |index| replicate(&mut stream(self.seed, index)))
    }

    /// The expectation of a statistic.
    pub fn mean(&self, statistic: impl Fn(&mut Rng) -> Result<f64> + Sync) -> Result<Estimate> {
        Estimate::mean(&self.run(statistic)?)
    }

    /// The probability of an event.
    pub fn share(&self, event: impl Fn(&mut Rng) -> Result<bool> + Sync) -> Result<Share> {
        Share::of(self.run(event)?)
    }

    /// The bias, variance and mean squared error of a statistic, as an estimator of `truth`.
    pub fn accuracy(
        &self,
        truth: f64,
        statistic: impl Fn(&mut Rng) -> Result<f64> + Sync,
    ) -> Result<Accuracy> {
        Accuracy::of(&self.run(statistic)?, truth)
    }
}
