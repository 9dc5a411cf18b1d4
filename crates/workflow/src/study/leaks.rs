//! Columns that give the target away.

use mercer_core::Result;
use mercer_core::random::stream;
use mercer_tables::Column;
use rand::seq::SliceRandom;

use super::bundles::Bundles;
use super::cells::{Cells, pick};
use super::goal::Goal;
use crate::Dataset;

/// How a column stands to the target.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leak {
    None,
    /// It predicts the target almost perfectly, as an honest measurement may.
    Suspect,
    /// It is the target under other names or on another scale.
    Copy,
}

/// Sorts the rows by each column in turn, and predicts each row's target by the one before it.
pub(super) fn find(
    data: &Dataset<'_>,
    goal: &Goal,
    bundles: &Bundles,
    seed: u64,
) -> Result<Vec<Leak>> {
    let rows = Bundles(bundles.0.iter().map(|rows| vec![rows[0]]).collect()).rows();
    let y = pick(&goal.y, &rows);
    // Rows that tie must come in a random order, since files are often sorted by their target.
    let mut shuffled = Vec::from_iter(0..rows.len());
    shuffled.shuffle(&mut stream(seed, 2));
    let loss = |order: &[usize]| -> f64 {
        order.windows(2).map(|pair| goal.loss(rows[pair[1]], y[pair[0]])).sum()
    };
    let mut sorted = shuffled.clone();
    sorted.sort_by(|&a, &b| y[a].total_cmp(&y[b]));
    let least = loss(&sorted);
    let room = loss(&shuffled) - least;
    if rows.len() < 20 || room < 8.0 {
        return Ok(vec![Leak::None; data.features.len()]);
    }
    let allowed = least + room * if goal.classifies() { 0.05 } else { 0.02 };

    let leak = |&column: &Column<'_>| {
        let cells = Cells::of(data, column, &rows)?;
        let (keys, mut order) = (Vec::from_iter(cells.keys()), shuffled.clone());
        order.sort_by(|&a, &b| cells.values[a].total_cmp(&cells.values[b]));
        let steps = || order.windows(2).map(|pair| (pair[0], pair[1]));
        let in_step = steps().all(|(a, b)| (keys[a] == keys[b]) == (y[a] == y[b]));
        let is_copy = match goal.classifies() {
            true => loss(&order) == least,
            false => steps().all(|(a, b)| y[a] <= y[b]) || steps().all(|(a, b)| y[a] >= y[b]),
        };
        Ok(match loss(&order) {
            _ if in_step && is_copy => Leak::Copy,
            loss if loss <= allowed => Leak::Suspect,
            _ => Leak::None,
        })
    };
    data.features.iter().map(leak).collect()
}
