use std::ops::Range;

use mercer_core::{Result, RowMajor, check};
use mercer_linalg_utils::products::{add, squared_length};
use mercer_linalg_utils::simd::vectorized;
use mercer_linalg_utils::{NearestCenter, parallel};

use crate::kmeans::Points;

/// What some rows add up to, once each is given to its nearest centre.
pub(super) struct Tally {
    /// For each cluster, `Σ weight · (row − centre)`, which keeps its digits far from the origin.
    pub(super) pulls: RowMajor,
    pub(super) masses: Vec<f64>,
    pub(super) inertia: f64,
}

impl Tally {
    pub(super) fn empty(centers: &RowMajor) -> Self {
        let pulls = RowMajor::for_sums(centers.len(), centers.width());
        Self { pulls, masses: vec![0.0; centers.len()], inertia: 0.0 }
    }

    /// An unusable value shows in the inertia, and is an error.
    pub(super) fn of(Points { rows, weights }: Points<'_>, centers: &RowMajor) -> Result<Self> {
        let (nearest, k, d) = (NearestCenter::new(centers.rows()), centers.len(), centers.width());
        let task = |range: Range<usize>| {
            let (mut tally, mut squares) = (Self::empty(centers), vec![0.0; d]);
            let found = nearest.find(rows, range.clone());
            vectorized(
                #[inline(always)]
                || {
                    for (row, label) in range.zip(found.labels) {
                        let (cluster, weight) = (label as usize, weights.of(row));
                        let sums = tally.pulls.row_mut(cluster).iter_mut().zip(&mut squares);
                        rows.zip(
                            row,
                            sums.zip(centers.row(cluster)),
                            |((pull, square), center), value| {
                                let deviation = value - center;
                                *pull += weight * deviation;
                                *square += weight * deviation * deviation;
                            },
                        );
                        tally.masses[cluster] += weight;
                    }
                },
            );
            Self { inertia: squares.iter().sum(), ..tally }
        };
        // A batch is cut finely enough to share the threads evenly with the drawing of the next.
        let least = parallel::chunk_for(2 * (k + 32) * (d + 8)).max(256);
        let chunk = least.max(2048.min(rows.len() / 16)).next_power_of_two();
        let tally = parallel::reduce_chunks(rows.len(), chunk, task, |a, b| a.merge(&b));
        check::no_overflow("the inertia", &[tally.inertia]).map(|()| tally)
    }

    /// How much of the inertia moving each centre to the mean of its rows would remove.
    pub(super) fn gain_from_averaging(&self) -> f64 {
        let gain = |(pull, &mass): (&[f64], &f64)| {
            mass * squared_length(&Vec::from_iter(pull.iter().map(|pull| pull / mass)))
        };
        self.pulls.iter().zip(&self.masses).filter(|(_, mass)| **mass > 0.0).map(gain).sum()
    }

    pub(super) fn merge(mut self, other: &Self) -> Self {
        add(self.pulls.values_mut(), other.pulls.values());
        add(&mut self.masses, &other.masses);
        Self { inertia: self.inertia + other.inertia, ..self }
    }
}
