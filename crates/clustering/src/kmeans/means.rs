//! The averaging step, from only the rows that changed cluster.

use std::ops::Range;

use mercer_core::RowMajor;
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::products::{add, squared_length};
use mercer_linalg_utils::simd::{prefetch, vectorized};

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
            self.pulls(moves.len(), |i| (moves[i].row, Some(moves[i].from), moves[i].to))
        } else {
            self.masses = Masses::count(labels, weights, self.centers.len());
            self.pulls(labels.len(), |row| (row, None, labels[row]))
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

    /// For each cluster, `Σ ±weight · (row − centre)` over (row, cluster left, cluster joined) entries.
    fn pulls(
        &self,
        count: usize,
        entry: impl Fn(usize) -> (usize, Option<u32>, u32) + Sync,
    ) -> RowMajor {
        let (k, d) = (self.centers.len(), self.centers.width());
        let (Points { rows, weights }, ahead) = (self.points, 256usize.div_ceil(d).min(16));
        let partial_sums = |entries: Range<usize>| {
            let mut pulls = RowMajor::for_sums(k, d);
            vectorized(
                #[inline(always)]
                || {
                    for i in entries {
                        let (row, left, joined) = entry(i);
                        if let Some(left) = left {
                            prefetch(rows, entry((i + ahead).min(count - 1)).0);
                            self.pull(&mut pulls, row, left, -weights.of(row));
                        }
                        self.pull(&mut pulls, row, joined, weights.of(row));
                    }
                },
            );
            pulls
        };
        parallel::reduce_chunks(
            count,
            self.chunk().max(32 * k),
            partial_sums,
            |mut pulls, other| {
                add(pulls.values_mut(), other.values());
                pulls
            },
        )
    }

    #[inline(always)]
    fn pull(&self, pulls: &mut RowMajor, row: usize, cluster: u32, weight: f64) {
        let columns =
            pulls.row_mut(cluster as usize).iter_mut().zip(self.centers.row(cluster as usize));
        self.points
            .rows
            .zip(row, columns, |(pull, center), value| *pull += weight * (value - center));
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
