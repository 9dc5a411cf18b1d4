//! The splitters that leave nothing to chance.

use mercer_core::{Result, check};

use super::dealing::Labels;
use super::{Splits, Splitter, enough};

/// Tests on each row in turn.
#[derive(Clone, Copy, Debug)]
pub struct LeaveOneOut;

impl Splitter for LeaveOneOut {
    fn splits_of(&self, rows: &[usize]) -> Result<Splits> {
        enough("rows", rows.len(), 2)?;
        Ok(Splits::new(rows, vec![Vec::from_iter(0..rows.len())], 0..rows.len()))
    }
}

/// Tests on each group in turn, in sorted order. It also serves for folds of your own choosing.
#[derive(Clone, Debug)]
pub struct LeaveOneGroupOut(Labels);

impl LeaveOneGroupOut {
    /// With a group for each row.
    pub fn new<G: PartialOrd + Clone>(groups: &[G]) -> Self {
        Self(Labels::new(groups))
    }
}

impl Splitter for LeaveOneGroupOut {
    fn splits_of(&self, rows: &[usize]) -> Result<Splits> {
        let groups = self.0.of(rows)?;
        enough("groups", groups.names.len(), 2)?;
        let folds = groups.codes.into_iter().map(|group| group as usize).collect();
        Ok(Splits::new(rows, vec![folds], 0..groups.names.len()))
    }

    fn labelled_rows(&self) -> Option<usize> {
        self.0.len()
    }
}

/// For rows in time order: cuts them into `k + 1` stretches, and tests on each but the first after
/// learning from all before it. The first takes the rows that are left over.
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// let splits = ForwardInTime::new(2).splits(7)?;
/// assert_eq!(splits.get(0), Split { train: vec![0, 1, 2], test: vec![3, 4] });
/// assert_eq!(splits.get(1), Split { train: vec![0, 1, 2, 3, 4], test: vec![5, 6] });
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ForwardInTime {
    k: usize,
}

impl ForwardInTime {
    /// With this many splits.
    pub fn new(k: usize) -> Self {
        Self { k }
    }
}

impl Splitter for ForwardInTime {
    fn splits_of(&self, rows: &[usize]) -> Result<Splits> {
        let (n, k) = (rows.len(), self.k);
        check::at_least("the number of folds", k, 1)?;
        enough("rows", n, k.saturating_add(1))?;
        let stretch = n / (k + 1);
        let folds = (0..n).rev().map(|later| k.saturating_sub(later / stretch)).collect();
        Ok(Splits { past_only: true, ..Splits::new(rows, vec![folds], 1..k + 1) })
    }
}
