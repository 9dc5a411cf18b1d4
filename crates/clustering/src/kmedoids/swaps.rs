//! Medoids, with what it takes to price every swap of one candidate in a single pass.
//!
//! Adding a candidate gains whatever it is nearer than a row's own medoid. Removing a medoid then
//! costs only its own rows: each goes to the candidate or to its second medoid.

use std::ops::Range;

use mercer_core::{Result, RowMajor, Weights};
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::simd::{LANES, Lanes, Simd, Vector, WithSimd, dispatch};

use crate::metric::Dissimilarities;
use crate::seeding::Geometry;

pub(super) struct Space<'a> {
    dissimilarities: Dissimilarities<'a>,
    weights: Weights<'a>,
    all: Vec<usize>,
}

impl<'a> Space<'a> {
    pub(super) fn new(dissimilarities: Dissimilarities<'a>, weights: Weights<'a>) -> Self {
        Self { all: Vec::from_iter(0..dissimilarities.len()), dissimilarities, weights }
    }
}

impl Geometry for Space<'_> {
    fn len(&self) -> usize {
        self.all.len()
    }

    fn weights(&self) -> Weights<'_> {
        self.weights
    }

    fn distances(&self, seeds: &[usize], out: &mut [&mut [f64]]) -> Result<()> {
        self.dissimilarities.store(&self.all, seeds, out);
        Ok(())
    }
}

/// A row's two nearest medoids, by their place in the list, and their dissimilarities.
#[derive(Clone, Copy)]
struct TwoNearest {
    first: (usize, f64),
    second: (usize, f64),
    weight: f64,
}

impl TwoNearest {
    const NONE: (usize, f64) = (usize::MAX, f64::INFINITY);

    fn offer(&mut self, medoid: (usize, f64)) {
        if medoid.1 < self.first.1 || self.first.0 == Self::NONE.0 {
            (self.first, self.second) = (medoid, self.first);
        } else if medoid.1 < self.second.1 {
            self.second = medoid;
        }
    }
}

pub(super) struct Medoids<'a> {
    space: &'a Space<'a>,
    pub(super) rows: Vec<usize>,
    nearest: Vec<TwoNearest>,
}

impl<'a> Medoids<'a> {
    pub(super) fn new(space: &'a Space<'a>, rows: Vec<usize>) -> Self {
        let unknown = |&row: &usize| TwoNearest {
            first: TwoNearest::NONE,
            second: TwoNearest::NONE,
            weight: space.weights.of(row),
        };
        let mut medoids = Self { space, rows, nearest: space.all.iter().map(unknown).collect() };
        medoids.rescan(&space.all);
        medoids
    }

    pub(super) fn len(&self) -> usize {
        self.nearest.len()
    }

    pub(super) fn inertia(&self) -> f64 {
        self.nearest.iter().map(|row| row.weight * row.first.1).sum()
    }

    /// Makes the best swap of one of the candidates, if it gains more than rounding could feign.
    pub(super) fn swap_best_of(&mut self, candidates: Range<usize>) -> bool {
        let chunk = parallel::chunk_for(self.len() * self.space.dissimilarities.cost())
            .next_multiple_of(LANES);
        let best_among = |some: Range<usize>| {
            let panels =
                some.clone().step_by(LANES).map(|start| start..some.end.min(start + LANES));
            panels
                .map(|panel| {
                    self.best_in(candidates.start + panel.start..candidates.start + panel.end)
                })
                .fold((0.0, 0, 0), better)
        };
        let (change, candidate, medoid) =
            parallel::reduce_chunks(candidates.len(), chunk, best_among, better);
        let gains = change < -1e-12 * self.inertia();
        if gains {
            self.swap(medoid, candidate);
        }
        gains
    }

    /// The least change in the inertia, with its candidate and the place of the medoid to replace.
    fn best_in(&self, panel: Range<usize>) -> (f64, usize, usize) {
        let (mut added, mut removed) = (Lanes::default(), vec![Lanes::default(); self.rows.len()]);
        self.space.dissimilarities.tiles(panel.clone(), &mut |first, tile| {
            dispatch(Price {
                tile,
                nearest: &self.nearest[first..],
                added: &mut added,
                removed: &mut removed,
            });
        });
        let swaps = panel.enumerate().flat_map(|(lane, candidate)| {
            removed
                .iter()
                .enumerate()
                .map(move |(medoid, removed)| (added[lane] + removed[lane], candidate, medoid))
        });
        swaps.fold((0.0, 0, 0), better)
    }

    fn swap(&mut self, medoid: usize, candidate: usize) {
        self.rows[medoid] = candidate;
        let (mut distances, mut bereft) = (vec![0.0; self.len()], Vec::new());
        self.space.dissimilarities.store(&self.space.all, &[candidate], &mut [&mut distances]);
        for (row, (nearest, distance)) in self.nearest.iter_mut().zip(distances).enumerate() {
            if nearest.first.0 == medoid || nearest.second.0 == medoid {
                bereft.push(row);
            } else {
                nearest.offer((medoid, distance));
            }
        }
        self.rescan(&bereft);
    }

    fn rescan(&mut self, rows: &[usize]) {
        for rows in rows.chunks(((1 << 18) / self.rows.len()).max(LANES)) {
            let mut distances = RowMajor::zeros(self.rows.len(), rows.len());
            self.space.dissimilarities.store(
                rows,
                &self.rows,
                &mut distances.iter_mut().collect::<Vec<_>>(),
            );
            for (i, &row) in rows.iter().enumerate() {
                let nearest = &mut self.nearest[row];
                (nearest.first, nearest.second) = (TwoNearest::NONE, TwoNearest::NONE);
                distances
                    .iter()
                    .enumerate()
                    .for_each(|(medoid, distances)| nearest.offer((medoid, distances[i])));
            }
        }
    }
}

fn better(a: (f64, usize, usize), b: (f64, usize, usize)) -> (f64, usize, usize) {
    if b.0 < a.0 { b } else { a }
}

/// Adds a tile's rows to each candidate's change from being added, and from each removal.
struct Price<'a> {
    tile: &'a [Lanes<f64>],
    nearest: &'a [TwoNearest],
    added: &'a mut Lanes<f64>,
    removed: &'a mut [Lanes<f64>],
}

impl WithSimd for Price<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (zero, mut added) = (Vector::splat(simd, 0.0), *self.added);
        for (distances, row) in self.tile.iter().zip(self.nearest) {
            let (first, weight) =
                (Vector::splat(simd, row.first.1), Vector::splat(simd, row.weight));
            let (fallback, removed) =
                (Vector::splat(simd, row.second.1 - row.first.1), &mut self.removed[row.first.0]);
            for lane in (0..LANES).step_by(Vector::<f64, S>::WIDTH) {
                let excess = Vector::load(simd, &distances[lane..]) - first;
                excess
                    .min(zero)
                    .mul_add(weight, Vector::load(simd, &added[lane..]))
                    .store(&mut added[lane..]);
                excess
                    .max(zero)
                    .min(fallback)
                    .mul_add(weight, Vector::load(simd, &removed[lane..]))
                    .store(&mut removed[lane..]);
            }
        }
        *self.added = added;
    }
}
