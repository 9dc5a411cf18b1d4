//! Moments and neighbours of points that lie a billion from zero, where the shortcuts
//! `E[x²] − E[x]²` and `‖x‖² − 2x·z + ‖z‖²` have no digits left.

use mercer_linalg_utils::faer::{Mat, mat};
use mercer_linalg_utils::{Context, DataSummary, NeighborSearch, Result};

const FAR: f64 = 1e9;

fn main() -> Result<()> {
    // A grid of 100 by 100, so each column's variance is (100² − 1) / 12 = 833.25.
    let x = Mat::from_fn(10_000, 2, |i, j| FAR + [i / 100, i % 100][j] as f64);

    let shortcut = x.col(0).squared_norm_l2() / 1e4 - (x.col(0).sum() / 1e4).powi(2);
    println!("variance by the shortcut: {shortcut:.6}");

    // Pieces can be summarised apart, even on different machines, and merged.
    let (top, bottom) = x.split_at_row(3000);
    let [top, bottom] = [top, bottom].map(|piece| DataSummary::of(piece, Context::default()));
    println!("variance from two pieces: {:.6}", top?.merge(bottom?)?.moments().variances()[0]);

    let (search, query) = (NeighborSearch::new((&x).into()), mat![[FAR + 12.25, FAR + 34.0]]);
    for neighbor in &search.nearest((&query).into(), 2)[0] {
        println!("row {} is {} from the query", neighbor.row, neighbor.squared_distance.sqrt());
    }
    Ok(())
}
