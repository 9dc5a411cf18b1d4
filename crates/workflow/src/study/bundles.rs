use std::collections::HashMap;

use mercer_core::Result;
use mercer_core::random::stream;
use rand::seq::SliceRandom;

use super::cells::{Cells, pick};
use super::goal::Goal;
use crate::Dataset;

/// A sample keeps this many rows of each class, so that every fold can learn it.
const KEPT_OF_A_CLASS: usize = 5;

/// Rows in sets that are never parted, since they repeat each other. A model that was tested on a
/// copy of a row that it learnt from would seem better than it is.
#[derive(Clone)]
pub(super) struct Bundles(pub(super) Vec<Vec<usize>>);

impl Bundles {
    /// The bundles of some rows, and how many rows repeat the features of an earlier one.
    ///
    /// Where the features allow so few patterns that repeats come by chance, new rows will repeat them
    /// too, and each row is a bundle.
    pub(super) fn of(data: &Dataset<'_>, rows: &[usize]) -> Result<(Self, usize)> {
        let (mut patterns, mut count, mut chance) = (vec![0; rows.len()], 1, 1.0);
        for &column in &data.features {
            let cells = Cells::of(data, column, rows)?;
            chance *= matching_share(&numbered(cells.keys()).0);
            (patterns, count) = numbered(patterns.iter().zip(cells.keys()));
            if count == rows.len() {
                break;
            }
        }
        let are_few = 5 * count < rows.len() || count < 20;
        let by_chance = are_few && 10.0 * chance >= matching_share(&patterns);
        let mut bundles = vec![Vec::new(); if by_chance { rows.len() } else { count }];
        for (i, &row) in rows.iter().enumerate() {
            bundles[if by_chance { i } else { patterns[i] }].push(row);
        }
        Ok((Self(bundles), rows.len() - count))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn select(&self, bundles: &[usize]) -> Self {
        Self(pick(&self.0, bundles))
    }

    /// All their rows, ascending.
    pub(super) fn rows(&self) -> Vec<usize> {
        let mut rows = self.0.concat();
        rows.sort_unstable();
        rows
    }

    /// The class of each bundle's first row; 0 for a quantity.
    pub(super) fn strata(&self, goal: &Goal) -> Vec<usize> {
        self.0.iter().map(|rows| stratum(goal, rows[0])).collect()
    }

    /// About this many of the rows, at random.
    pub(super) fn thinned(&self, most: usize, goal: &Goal, seed: u64) -> Self {
        let mut rows = self.rows();
        rows.shuffle(&mut stream(seed, 1));
        let (mut kept, mut sizes) = (vec![false; goal.y.len()], vec![0; goal.classes.len() + 1]);
        for (place, row) in rows.into_iter().enumerate() {
            sizes[stratum(goal, row)] += 1;
            kept[row] = place < most || sizes[stratum(goal, row)] <= KEPT_OF_A_CLASS;
        }
        let thin = |rows: &Vec<usize>| rows.iter().copied().filter(|&row| kept[row]).collect();
        Self(self.0.iter().map(thin).filter(|rows: &Vec<usize>| !rows.is_empty()).collect())
    }
}

fn stratum(goal: &Goal, row: usize) -> usize {
    if goal.classifies() { goal.y[row] as usize } else { 0 }
}

/// Numbers the different keys as they first come, and counts them.
fn numbered<K: Eq + std::hash::Hash>(keys: impl Iterator<Item = K>) -> (Vec<usize>, usize) {
    let mut numbers = HashMap::new();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    (keys.map(number).collect(), numbers.len())
}

/// The share of the pairs of different rows that have the same number.
fn matching_share(numbers: &[usize]) -> f64 {
    let (mut seen, mut pairs) = (vec![0.0; numbers.len()], 0.0);
    for &number in numbers {
        pairs += seen[number];
        seen[number] += 1.0;
    }
    2.0 * pairs / (numbers.len() as f64 * (numbers.len() as f64 - 1.0)).max(1.0)
}
