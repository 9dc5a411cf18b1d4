//! The averaging step, from only the rows that changed cluster.

use std::ops::Range;

use mercer_core::RowMajor;
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::products::add;
use mercer_linalg_utils::simd::vectorized;
use mercer_linalg_utils::tiles::squared_length;

use super::Points;
use crate::moves::{Masses, Move};

pub(super) struct Means<'a> {
    pub(super) points: Points<'a>,
    pub(super) centers: RowMajor,
    masses: Masses,
    fresh: bool,
}

impl<'a> Means<'a> {
    pub(super) fn new(points: Points<'a>, centers: RowMajor) -> Self {
        Self { points, centers, masses: Masses::count(&[], points.weights, 0), fresh: false }
    }

    /// Whether the last update read every row.
    pub(super) fn are_fresh(&self) -> bool {
        self.fresh
    }

    /// Moves each centre to the mean of its rows, and gives the distances moved.
    ///
    /// A cluster's deviations from its mean add up to zero, so only the moves pull on it. Summing
    /// deviations, not rows, also keeps every digit when the data lies far from the origin.
    pub(super) fn update(&mut self, labels: &[u32], moves: Option<&[Move]>) -> Vec<f64> {
        let weights = self.points.weights;
        let few = |moves: &&[Move]| (1..labels.len() / 4).contains(&moves.len());
        let moves = moves.filter(few).filter(|moves| self.masses.follow(moves, weights));
        self.fresh = moves.is_none();
        let pulls = if let Some(moves) = moves {
            self.pulls(2 * moves.len(), |i| match moves[i / 2] {
                Move { row, from, .. } if i % 2 == 0 => (row, from, -weights.of(row)),
                Move { row, to, .. } => (row, to, weights.of(row)),
            })
        } else {
            self.masses = Masses::count(labels, weights, self.centers.len());
            self.pulls(labels.len(), |row| (row, labels[row], weights.of(row)))
        };
        let mut shift = vec![0.0; self.centers.width()];
        let clusters = self.centers.iter_mut().zip(pulls.iter()).zip(&self.masses.now);
        let shifts = clusters.map(|((center, pull), mass)| {
            for ((center, pull), shift) in center.iter_mut().zip(pull).zip(&mut shift) {
                let mean = *center + pull / mass;
                (*shift, *center) = (mean - *center, mean);
            }
            squared_length(&shift).sqrt()
        });
        shifts.collect()
    }

    /// For each cluster, `Σ weight · (row − centre)` over the (row, cluster, weight) entries.
    fn pulls(&self, entries: usize, entry: impl Fn(usize) -> (usize, u32, f64) + Sync) -> RowMajor {
        let (k, d) = (self.centers.len(), self.centers.width());
        let partial_sums = |entries: Range<usize>| {
            let mut pulls = RowMajor::zeros(k, d);
            vectorized(
                #[inline(always)]
                || {
                    for i in entries {
                        let (row, cluster, weight) = entry(i);
                        let center = self.centers.row(cluster as usize);
                        let columns = pulls.row_mut(cluster as usize).iter_mut().zip(center);
                        self.points.rows.zip(row, columns, |(pull, center), value| {
                            *pull += weight * (value - center);
                        });
                    }
                },
            );
            pulls
        };
        parallel::reduce_chunks(
            entries,
            self.chunk().max(32 * k),
            partial_sums,
            |mut pulls, other| {
                add(pulls.values_mut(), other.values());
                pulls
            },
        )
    }

    /// The squared distance from each of some rows to its centre.
    pub(super) fn distances(&self, labels: &[u32], range: Range<usize>) -> Vec<f64> {
        let (mut distances, mut deviation) =
            (vec![0.0; range.len()], vec![0.0; self.centers.width()]);
        vectorized(
            #[inline(always)]
            || {
                for (row, distance) in range.zip(&mut distances) {
                    let columns = deviation.iter_mut().zip(self.centers.row(labels[row] as usize));
                    self.points
                        .rows
                        .zip(row, columns, |(slot, center), value| *slot = value - center);
                    *distance = squared_length(&deviation);
                }
            },
        );
        distances
    }

    pub(super) fn inertia(&self, labels: &[u32]) -> f64 {
        let partial_sum = |range: Range<usize>| -> f64 {
            let distances = self.distances(labels, range.clone());
            range.zip(distances).map(|(row, distance)| self.points.weights.of(row) * distance).sum()
        };
        parallel::reduce_chunks(labels.len(), self.chunk(), partial_sum, |a, b| a + b)
    }

    fn chunk(&self) -> usize {
        parallel::chunk_for(8 * self.centers.width() + 128)
    }
}
