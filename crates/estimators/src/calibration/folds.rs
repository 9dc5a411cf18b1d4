//! Dealing rows into folds, alike for a weighted row and for its copies.

use std::cmp::Ordering;

use mercer_core::{Rows, Sample, random};
use rand::seq::SliceRandom;

/// A row with this much of its class is a value that recurs, and no fit should go without it.
const COMMON: f64 = 0.1;

/// The part of a row's weight, and of its copies', that one fold holds out.
pub(super) struct Share {
    pub(super) row: usize,
    pub(super) fold: usize,
    pub(super) weight: f64,
}

/// All the rows with the same values and label.
struct Copies {
    row: usize,
    weight: f64,
    /// Whether the same values also come with another label.
    disputed: bool,
}

/// The shares, with those of one row together, or else a class that one fold would hold all of.
pub(super) fn deal(
    sample: &Sample<'_>,
    codes: &[u32],
    classes: usize,
    folds: usize,
    seed: u64,
) -> Result<Vec<Share>, usize> {
    let (mut shares, mut rng) = (Vec::new(), random::stream(seed, 0));
    for (class, mut members) in distinct(sample, codes, classes).into_iter().enumerate() {
        members.shuffle(&mut rng);
        let (total, first) = (members.iter().map(|it| it.weight).sum::<f64>(), shares.len());
        for Copies { row, weight, disputed } in members {
            let recurs = disputed || weight >= COMMON * total;
            let parts = if recurs { (weight as usize).clamp(1, folds) } else { 1 };
            for _ in 0..parts {
                let fold = shares.len() % folds;
                shares.push(Share { row, fold, weight: weight / parts as f64 });
            }
        }
        if shares.len() - first < 2 {
            return Err(class);
        }
    }
    shares.sort_by_key(|share| share.row);
    Ok(shares)
}

/// Each class's distinct rows, in the order of their values.
fn distinct(sample: &Sample<'_>, codes: &[u32], classes: usize) -> Vec<Vec<Copies>> {
    let (x, mut members) = (sample.rows(), Vec::from_iter((0..classes).map(|_| Vec::new())));
    let mut order = Vec::from_iter(0..x.len());
    order.sort_by(|&a, &b| compare(x, a, b).then(codes[a].cmp(&codes[b])));
    for alike in order.chunk_by(|&a, &b| compare(x, a, b).is_eq()) {
        for copies in alike.chunk_by(|&a, &b| codes[a] == codes[b]) {
            members[codes[copies[0]] as usize].push(Copies {
                row: copies[0],
                weight: copies.iter().map(|&row| sample.weights().of(row)).sum(),
                disputed: copies.len() < alike.len(),
            });
        }
    }
    members
}

fn compare(x: Rows<'_>, a: usize, b: usize) -> Ordering {
    let mut orders = (0..x.width()).filter_map(|j| x.value(a, j).partial_cmp(&x.value(b, j)));
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}
