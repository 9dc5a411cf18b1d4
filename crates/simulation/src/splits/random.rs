use std::ops::Range;

use mercer_core::random::stream;
use mercer_core::{Result, check};

use super::dealing::{Constraints, Labels, Sizes};
use super::{Splits, Splitter};
use crate::ranges::check_level;

/// What the random splitters have in common.
#[derive(Clone, Debug)]
struct Dealer {
    seed: u64,
    repeats: usize,
    constraints: Constraints,
}

impl Dealer {
    const ONCE: Self =
        Self { seed: 0, repeats: 1, constraints: Constraints { strata: None, groups: None } };

    fn splits(&self, rows: &[usize], sizes: Sizes, tested: Range<usize>) -> Result<Splits> {
        check::at_least("the number of repeats", self.repeats, 1)?;
        check::memory("the splits", self.repeats, rows.len())?;
        let deal = |round| self.constraints.deal(rows, sizes, &mut stream(self.seed, round));
        let rounds = (0..self.repeats).map(deal).collect::<Result<_>>()?;
        let strata = self.constraints.strata.as_ref().and_then(Labels::codes);
        Ok(Splits { strata, ..Splits::new(rows, rounds, tested) })
    }
}

/// The options of a splitter that has a `dealer`.
macro_rules! random_options {
    () => {
        /// Sets the seed. The default is 0.
        pub fn seed(mut self, seed: u64) -> Self {
            self.dealer.seed = seed;
            self
        }

        /// Does it all this many times, shuffled afresh.
        pub fn repeated(mut self, repeats: usize) -> Self {
            self.dealer.repeats = repeats;
            self
        }

        /// Gives each part its share of each class: to within one row or, with groups, roughly.
        pub fn stratified<L: PartialOrd + Clone>(mut self, classes: &[L]) -> Self {
            self.dealer.constraints.strata = Some(Labels::new(classes));
            self
        }

        /// Keeps the rows of each group, such as a patient, in one part. Groups are dealt one at a
        /// time, so folds may differ in size by as much as the largest.
        pub fn grouped<G: PartialOrd + Clone>(mut self, groups: &[G]) -> Self {
            self.dealer.constraints.groups = Some(Labels::new(groups));
            self
        }
    };
}

/// Deals the rows at random into `k` folds, and tests on each in turn.
///
/// It always shuffles, since files are often sorted. For a time series, use
/// [`ForwardInTime`](super::ForwardInTime).
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// let classes = ["a", "a", "a", "b", "b", "b"];
/// for split in KFold::new(3).stratified(&classes).splits(6)?.iter() {
///     assert_eq!([classes[split.test[0]], classes[split.test[1]]], ["a", "b"]);
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KFold {
    k: usize,
    dealer: Dealer,
}

impl KFold {
    /// With this many folds, at least 2.
    pub fn new(k: usize) -> Self {
        Self { k, dealer: Dealer::ONCE }
    }

    random_options!();
}

impl Splitter for KFold {
    fn splits_of(&self, rows: &[usize]) -> Result<Splits> {
        check::at_least("the number of folds", self.k, 2)?;
        self.dealer.splits(rows, Sizes::Equal(self.k), 0..self.k)
    }

    fn labelled_rows(&self) -> Option<usize> {
        self.dealer.constraints.labelled_rows()
    }
}

/// Holds out a random share of the rows.
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// let Split { train, test } = TrainTest::new(0.2).seed(7).split(10)?;
/// assert_eq!((train.len(), test.len()), (8, 2));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TrainTest {
    test_share: f64,
    dealer: Dealer,
}

impl TrainTest {
    /// With this share to test on, between 0 and 1. Each side gets at least one row.
    pub fn new(test_share: f64) -> Self {
        Self { test_share, dealer: Dealer::ONCE }
    }

    random_options!();

    /// The split of this many rows; if repeated, the first.
    pub fn split(&self, rows: usize) -> Result<super::Split> {
        Ok(self.splits(rows)?.get(0))
    }
}

impl Splitter for TrainTest {
    fn splits_of(&self, rows: &[usize]) -> Result<Splits> {
        check_level("the test share", self.test_share)?;
        self.dealer.splits(rows, Sizes::Share(self.test_share), 0..1)
    }

    fn labelled_rows(&self) -> Option<usize> {
        self.dealer.constraints.labelled_rows()
    }
}
