//! Ways to part rows into those to learn from and those to test on.

mod dealing;
mod ordered;
mod random;

use std::ops::Range;

use mercer_core::random::Rng;
use mercer_core::{Fit, Result, Rows, check};
pub use ordered::{ForwardInTime, LeaveOneGroupOut, LeaveOneOut};
use rand::seq::SliceRandom;
pub use random::{KFold, TrainTest};

use crate::Replicates;
use crate::learner::{check_data, fit_on};

/// Rows to learn from, and other rows to test on. Neither list is empty, and both keep the rows' order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The rows to learn from.
    pub train: Vec<usize>,
    /// The rows to test on.
    pub test: Vec<usize>,
}

/// A way to split rows.
pub trait Splitter: Sync {
    /// Splits some rows of a data set, such as the training rows of an outer split. Classes and
    /// groups are those of the whole data set.
    fn splits_of(&self, rows: &[usize]) -> Result<Splits>;

    /// The number of rows that it has classes or groups for, if it has any.
    fn labelled_rows(&self) -> Option<usize> {
        None
    }

    /// Splits all the rows of a data set of this length.
    fn splits(&self, rows: usize) -> Result<Splits> {
        check::length("classes or groups", rows, self.labelled_rows().unwrap_or(rows))?;
        check::memory("the splits", rows, 4)?;
        self.splits_of(&Vec::from_iter(0..rows))
    }
}

impl<S: Splitter + ?Sized> Splitter for &S {
    fn splits_of(&self, rows: &[usize]) -> Result<Splits> {
        (**self).splits_of(rows)
    }

    fn labelled_rows(&self) -> Option<usize> {
        (**self).labelled_rows()
    }
}

/// A list of [`Split`]s. Each is made when it is needed, so even leave-one-out takes linear memory.
#[derive(Clone, Debug)]
pub struct Splits {
    rows: Vec<usize>,
    /// For each repetition, the fold of each of `rows`.
    rounds: Vec<Vec<usize>>,
    /// The folds that take a turn as the test.
    tested: Range<usize>,
    /// Whether to learn from earlier folds alone.
    past_only: bool,
    /// The class of each row of the whole data set, if stratified.
    strata: Option<Vec<u32>>,
}

impl Splits {
    fn new(rows: &[usize], rounds: Vec<Vec<usize>>, tested: Range<usize>) -> Self {
        Self { rows: rows.to_vec(), rounds, tested, past_only: false, strata: None }
    }

    /// The number of splits, at least 1.
    #[allow(clippy::len_without_is_empty, reason = "there is always one")]
    pub fn len(&self) -> usize {
        self.rounds.len() * self.tested.len()
    }

    /// One split. Naming one that does not exist panics, as indexing does.
    pub fn get(&self, index: usize) -> Split {
        let folds = &self.rounds[index / self.tested.len()];
        let tested = self.tested.start + index % self.tested.len();
        let mut split = Split { train: Vec::with_capacity(self.rows.len()), test: Vec::new() };
        for (&row, &fold) in self.rows.iter().zip(folds) {
            if fold == tested {
                split.test.push(row);
            } else if fold < tested || !self.past_only {
                split.train.push(row);
            }
        }
        split
    }

    /// The splits in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Split> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Works every split, in parallel.
    pub fn run<T: Send>(&self, work: impl Fn(&Split) -> Result<T> + Sync) -> Result<Replicates<T>> {
        Replicates::run(self.len(), |index| work(&self.get(index)))
    }

    /// Fits an estimator to each split's training rows, and keeps something of each model.
    pub fn refit<'a, Y: Clone + Sync, E: Fit<[Y]> + Sync, T: Send>(
        &self,
        estimator: &E,
        x: impl Into<Rows<'a>>,
        y: &[Y],
        keep: impl Fn(E::Model) -> Result<T> + Sync,
    ) -> Result<Replicates<T>> {
        let x = x.into();
        check_data(x, y)?;
        let needed = self.rows.iter().max().map_or(0, |&row| row.saturating_add(1));
        check::length("rows", needed.max(x.len()), x.len())?;
        self.run(|split| keep(fit_on(estimator, x, y, &split.train)?))
    }

    /// The test rows of all the splits over their training rows.
    pub(crate) fn test_ratio(&self) -> f64 {
        let (mut test, mut train) = (0, 0);
        for &fold in self.rounds.iter().flatten() {
            let tested = usize::from(self.tested.contains(&fold));
            let later = self.tested.end.saturating_sub(fold + 1);
            test += tested;
            train += if self.past_only { later } else { self.tested.len() - tested };
        }
        test as f64 / train as f64
    }

    /// Some rows in a random order whose every beginning keeps the class shares, if stratified.
    pub(crate) fn in_fair_order(&self, mut rows: Vec<usize>, rng: &mut Rng) -> Vec<usize> {
        rows.shuffle(rng);
        let Some(strata) = &self.strata else { return rows };
        rows.sort_by_key(|&row| strata[row]);
        let mut spread = Vec::with_capacity(rows.len());
        for class in rows.chunk_by(|&a, &b| strata[a] == strata[b]) {
            let place = |rank: usize| rank as f64 / class.len() as f64;
            spread.extend(class.iter().enumerate().map(|(rank, &row)| (place(rank), row)));
        }
        spread.sort_by(|a, b| a.0.total_cmp(&b.0));
        spread.into_iter().map(|(_, row)| row).collect()
    }
}

/// There must be a unit, a row or a group, for each part.
fn enough(units: &str, count: usize, parts: usize) -> Result<()> {
    let requirement = format_args!("at most the number of {units}, {count}");
    check::require(parts <= count, "the number of parts to split into", parts, requirement)
}
