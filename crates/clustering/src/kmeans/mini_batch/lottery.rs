use mercer_core::random::Rng;
use mercer_core::{Error, Result, RowMajor, Rows};
use mercer_linalg_utils::simd::prefetch;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use crate::kmeans::Points;

/// Draws rows with replacement, each as often as its weight says.
pub(super) struct Lottery<'a> {
    rows: Rows<'a>,
    chances: Option<WeightedIndex<f64>>,
}

impl<'a> Lottery<'a> {
    pub(super) fn new(Points { rows, weights }: Points<'a>) -> Result<Self> {
        let chances = weights.0.map(WeightedIndex::new).transpose();
        Ok(Self { rows, chances: chances.map_err(|_| Error::Overflow("a weight"))? })
    }

    /// The rows' numbers, and a copy of them.
    pub(super) fn draw(&self, count: usize, rng: &mut Rng) -> (Vec<usize>, RowMajor) {
        let one = |_| match &self.chances {
            Some(chances) => rng.sample(chances),
            None => rng.random_range(0..self.rows.len()),
        };
        let drawn = Vec::from_iter((0..count).map(one).inspect(|&row| prefetch(self.rows, row)));
        let copy = RowMajor::copy_of(self.rows.pick(&drawn));
        (drawn, copy)
    }
}
