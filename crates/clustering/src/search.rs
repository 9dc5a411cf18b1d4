//! What every search for `k` clusters shares: its settings, its precondition, and its restarts.

use std::collections::HashSet;

use mercer_core::{Ending, Error, Result, Rows, Stop, check};
use mercer_linalg_utils::{NearestCenter, parallel};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    pub(crate) k: usize,
    pub(crate) seed: u64,
    pub(crate) restarts: usize,
    pub(crate) stop: Stop,
}

impl Search {
    pub(crate) fn new(k: usize) -> Self {
        Self { k, seed: 0, restarts: 10, stop: Stop::Guard(100_000) }
    }

    /// A start that the caller gave makes a single run.
    pub(crate) fn once_if(self, start_is_given: bool) -> Self {
        Self { restarts: if start_is_given { 1 } else { self.restarts }, ..self }
    }

    pub(crate) fn check_settings(&self) -> Result<()> {
        let k = self.k;
        let range = format_args!("from 1 to {}", NearestCenter::MOST);
        check::require((1..=NearestCenter::MOST).contains(&k), "k", k, range)?;
        check::at_least("restarts", self.restarts, 1)
    }

    /// Checks the settings, and that there are `k` distinct rows.
    pub(crate) fn check(&self, rows: Rows<'_>) -> Result<()> {
        self.check_settings()?;
        let k = self.k;
        let (mut seen, mut bits) = (HashSet::new(), vec![0; rows.width()]);
        for row in 0..rows.len() {
            // Adding zero turns −0 into 0.
            rows.zip(row, &mut bits, |bits, value| *bits = (value + 0.0).to_bits());
            if !seen.contains(&bits) && seen.insert(bits.clone()) && seen.len() == k {
                return Ok(());
            }
        }
        Err(Error::TooFewDistinctRows { distinct: seen.len(), k })
    }

    /// The run with the least objective; of equals, the first. Each costs about `cost` multiply-adds.
    pub(crate) fn best_run<S: Send>(
        &self,
        cost: usize,
        run: impl Fn(usize) -> Result<(S, Ending)> + Sync,
    ) -> Result<(S, Ending)> {
        let better = |a: Result<(S, Ending)>, b: Result<(S, Ending)>| {
            let (a, b) = (a?, b?);
            Ok(if b.1.objective < a.1.objective { b } else { a })
        };
        let best_of = |runs: std::ops::Range<usize>| {
            runs.clone()
                .skip(1)
                .try_fold(run(runs.start)?, |best, index| better(Ok(best), run(index)))
        };
        parallel::in_pool(cost, || {
            parallel::reduce_chunks(self.restarts, parallel::chunk_for(cost), best_of, better)
        })
    }
}

/// The builder methods of an estimator with a `search`.
macro_rules! builders {
    () => {
        /// Seeds the starts. The default is 0.
        pub fn seed(mut self, seed: u64) -> Self {
            self.search.seed = seed;
            self
        }

        /// Keeps the best of this many runs.
        pub fn restarts(mut self, restarts: usize) -> Self {
            self.search.restarts = restarts;
            self
        }

        /// Ends each run after this many iterations, converged or not.
        pub fn max_iter(mut self, iterations: usize) -> Self {
            self.search.stop = mercer_core::Stop::Requested(iterations);
            self
        }
    };
}
pub(crate) use builders;
