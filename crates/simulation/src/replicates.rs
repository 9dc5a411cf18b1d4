use mercer_core::{Error, Result, check};
use mercer_linalg_utils::parallel;

/// The replicates are dealt into at most this many tasks: enough to balance the threads, and few
/// enough that a tiny replicate does not pay for a task of its own.
const TASKS: usize = 256;

/// A replicate, or a fold, that gave no value.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// Its number, from 0.
    pub replicate: usize,
    /// Why.
    pub error: Error,
}

/// What a repeated experiment gave: a value or a [`Failure`] for each replicate.
///
/// Fits fail on the unusual samples, so the values that remain are not a fair sample of all.
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// let rolls = MonteCarlo::new(60).attempt(|rng| match rng.random_range(1..=6) {
///     6 => Err(Error::Empty("dice")),
///     roll => Ok(roll),
/// })?;
/// assert_eq!(rolls.values.len() + rolls.failures.len(), 60);
/// assert!(rolls.complete().is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Replicates<T> {
    /// Of the replicates that succeeded, in order.
    pub values: Vec<T>,
    /// The others, in order.
    pub failures: Vec<Failure>,
}

impl<T: Send> Replicates<T> {
    /// Runs the replicates `0..count` in parallel.
    pub(crate) fn run(count: usize, replicate: impl Fn(usize) -> Result<T> + Sync) -> Result<Self> {
        let tasks = in_tasks::<T, _>(count, |range| range.map(&replicate).collect::<Vec<_>>())?;
        Ok(tasks.into_iter().flatten().collect())
    }
}

impl<T> Replicates<T> {
    /// How many were attempted.
    pub fn attempted(&self) -> usize {
        self.values.len() + self.failures.len()
    }

    /// The values if none failed, and otherwise an error that counts the failures and gives the first.
    pub fn complete(self) -> Result<Vec<T>> {
        tolerate(&self.failures, 0, self.attempted())?;
        Ok(self.values)
    }

    /// An error if more than half of them failed.
    pub(crate) fn check_most_succeeded(&self) -> Result<()> {
        tolerate(&self.failures, self.attempted() / 2, self.attempted())
    }

    /// Something of each value, such as one coefficient of a model, with the same failures.
    pub fn map<U>(&self, part: impl FnMut(&T) -> U) -> Replicates<U> {
        Replicates {
            values: self.values.iter().map(part).collect(),
            failures: self.failures.clone(),
        }
    }
}

impl<T> FromIterator<Result<T>> for Replicates<T> {
    fn from_iter<I: IntoIterator<Item = Result<T>>>(outcomes: I) -> Self {
        let (mut values, mut failures) = (Vec::new(), Vec::new());
        for (replicate, outcome) in outcomes.into_iter().enumerate() {
            match outcome {
                Ok(value) => values.push(value),
                Err(error) => failures.push(Failure { replicate, error }),
            }
        }
        Self { values, failures }
    }
}

/// Maps ranges of `0..count` in parallel, if there is room for a `T` from each replicate.
pub(crate) fn in_tasks<T, R: Send>(
    count: usize,
    task: impl Fn(std::ops::Range<usize>) -> R + Sync,
) -> Result<Vec<R>> {
    check::at_least("the number of replicates", count, 1)?;
    // They are held twice, by the tasks and in one list.
    check::memory("the outcomes", count, size_of::<Result<T>>().div_ceil(4))?;
    Ok(parallel::map_chunks(count, count.div_ceil(TASKS), task))
}

/// An error if more than `allowed` of the replicates failed.
pub(crate) fn tolerate(failures: &[Failure], allowed: usize, attempted: usize) -> Result<()> {
    match failures.first() {
        Some(Failure { replicate, error }) if failures.len() > allowed => Err(Error::Refits {
            failed: failures.len(),
            attempted,
            first: *replicate,
            cause: Box::new(error.clone()),
        }),
        _ => Ok(()),
    }
}

/// A score or statistic that is not a number makes its replicate a failure.
pub(crate) fn finite(name: &'static str, value: f64) -> Result<f64> {
    check::require(value.is_finite(), name, value, "finite").map(|()| value)
}
