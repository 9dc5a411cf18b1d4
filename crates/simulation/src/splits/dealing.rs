//! Dealing rows into folds at random, keeping class shares and groups.

use mercer_core::random::Rng;
use mercer_core::{Classes, Result, check};
use rand::seq::SliceRandom;

use super::enough;

/// A class or group for each row of a data set, or why its labels are unusable.
#[derive(Clone, Debug)]
pub(super) struct Labels(Result<Vec<u32>>);

impl Labels {
    pub(super) fn new<L: PartialOrd + Clone>(labels: &[L]) -> Self {
        Self(Classes::of(labels).map(|classes| classes.codes))
    }

    pub(super) fn len(&self) -> Option<usize> {
        self.0.as_ref().ok().map(Vec::len)
    }

    /// Those of some rows, numbered afresh.
    pub(super) fn of(&self, rows: &[usize]) -> Result<Classes<u32>> {
        let codes = self.0.as_ref().map_err(Clone::clone)?;
        let needed = rows.iter().max().map_or(0, |&row| row.saturating_add(1));
        check::length("classes or groups", needed.max(codes.len()), codes.len())?;
        Classes::of(&crate::learner::pick(codes, rows))
    }

    pub(super) fn codes(&self) -> Option<Vec<u32>> {
        self.0.clone().ok()
    }
}

/// The sizes that the folds should have.
#[derive(Clone, Copy)]
pub(super) enum Sizes {
    Equal(usize),
    /// Fold 0 gets this share, and fold 1 the rest.
    Share(f64),
}

impl Sizes {
    fn folds(self) -> usize {
        if let Self::Equal(folds) = self { folds } else { 2 }
    }

    fn share(self, fold: usize) -> f64 {
        match self {
            Self::Equal(folds) => 1.0 / folds as f64,
            Self::Share(share) => [share, 1.0 - share][fold],
        }
    }

    /// The fold of each place in a queue of `n`, such that any stretch of it is shared out evenly.
    fn fold_at(self, place: usize, n: usize) -> usize {
        match self {
            Self::Equal(folds) => place % folds,
            Self::Share(share) => {
                let wanted = ((share * n as f64).round() as usize).clamp(1, n - 1);
                let given_before = |place: usize| (place * wanted + n / 2) / n;
                usize::from(given_before(place + 1) == given_before(place))
            }
        }
    }
}

/// What a random split must keep.
#[derive(Clone, Debug, Default)]
pub(super) struct Constraints {
    pub strata: Option<Labels>,
    pub groups: Option<Labels>,
}

impl Constraints {
    pub(super) fn labelled_rows(&self) -> Option<usize> {
        [&self.strata, &self.groups].into_iter().flatten().find_map(Labels::len)
    }

    /// The fold of each of `rows`. No fold is empty.
    pub(super) fn deal(&self, rows: &[usize], sizes: Sizes, rng: &mut Rng) -> Result<Vec<usize>> {
        enough("rows", rows.len(), sizes.folds())?;
        let strata = match &self.strata {
            Some(strata) => strata.of(rows)?,
            None => Classes { names: vec![0], codes: vec![0; rows.len()] },
        };
        if let Some(groups) = &self.groups {
            let given = groups.len().unwrap_or_default();
            check::length("groups", self.labelled_rows().unwrap_or(given), given)?;
            return deal_groups(&groups.of(rows)?, &strata, sizes, rng);
        }
        let mut queue = Vec::from_iter(0..rows.len());
        queue.shuffle(rng);
        // In a fixed order, the same classes would be rounded up, and the same never tested.
        let mut turns = Vec::from_iter(0..strata.names.len());
        turns.shuffle(rng);
        queue.sort_by_key(|&row| turns[strata.codes[row] as usize]);
        let mut folds = vec![0; rows.len()];
        for (place, row) in queue.into_iter().enumerate() {
            folds[row] = sizes.fold_at(place, rows.len());
        }
        Ok(folds)
    }
}

/// Gives each group, in a random order, to the fold that is furthest from its share of that group's
/// classes; of equals, to the emptiest.
fn deal_groups(
    groups: &Classes<u32>,
    strata: &Classes<u32>,
    sizes: Sizes,
    rng: &mut Rng,
) -> Result<Vec<usize>> {
    let (k, classes) = (sizes.folds(), strata.names.len());
    enough("groups", groups.names.len(), k)?;
    check::memory("the folds' class counts", k, classes)?;
    let mut members = vec![Vec::new(); groups.names.len()];
    let mut totals = vec![0.0; classes];
    for (row, (&group, &class)) in groups.codes.iter().zip(&strata.codes).enumerate() {
        members[group as usize].push((class as usize, row));
        totals[class as usize] += 1.0;
    }
    members.shuffle(rng);

    let (mut held, mut filled) = (vec![vec![0.0; classes]; k], vec![0; k]);
    let (mut folds, mut empty) = (vec![0; groups.codes.len()], k);
    for (left, mut group) in (1..=members.len()).rev().zip(members) {
        group.sort_unstable();
        let counts: Vec<(usize, f64)> =
            group.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.len() as f64)).collect();
        // The rise in Pearson's statistic for the table of folds against classes.
        let strain = |fold: usize| {
            let rise = |&(class, count): &(usize, f64)| {
                count * (2.0 * held[fold][class] + count) / totals[class]
            };
            counts.iter().map(rise).sum::<f64>() / sizes.share(fold)
        };
        let open = (0..k).filter(|&fold| left > empty || filled[fold] == 0);
        let ranked = open.map(|fold| (strain(fold), filled[fold], fold));
        let fold = match sizes {
            // Among equals no fold can beat an empty one, so leaving one group out needs no search.
            Sizes::Equal(_) if empty > 0 => k - empty,
            _ => ranked
                .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
                .map_or(0, |best| best.2),
        };
        empty -= usize::from(filled[fold] == 0);
        filled[fold] += group.len();
        counts.iter().for_each(|&(class, count)| held[fold][class] += count);
        group.iter().for_each(|&(_, row)| folds[row] = fold);
    }
    Ok(folds)
}
