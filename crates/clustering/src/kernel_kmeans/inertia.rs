//! The inertia from terms that are all positive.
//!
//! The quick formulas take the means' squared lengths from the rows'. Where a few rows have nearly all
//! the weight, the rounding in their share is more than all that the other rows add.

use mercer_core::{Result, RowMajor, Transform, Weights};
use mercer_kernels::NystroemModel;
use mercer_linalg_utils::products::squared_length;
use mercer_linalg_utils::{Moments, parallel};

use super::partition::{Features, distance};

/// The rows that are taken at a time.
const BLOCK: usize = 256;

/// The most error in a kernel's value, as a share of the squared lengths.
const KERNEL_ERROR: f64 = 1e-11;

impl Features<'_> {
    /// Whether an inertia is so small beside the features' lengths that rounding shows in it.
    pub(super) fn blurs(&self, inertia: f64) -> bool {
        inertia < 1e-7 * self.total_norm()
    }

    /// A cluster's inertia about its mean: `Σᵢ Σⱼ wᵢ wⱼ ‖φ(xᵢ) − φ(xⱼ)‖² / 2W`.
    pub(super) fn inertia_from_pairs(&self, members: &[usize]) -> Result<f64> {
        let Self { space, rows, weights, norms } = self;
        let mass: f64 = members.iter().map(|&row| weights.of(row)).sum();
        let between = |a: usize, product: f64, b: usize| {
            let found = distance(norms[a], product, norms[b]);
            let copies =
                found <= KERNEL_ERROR * (norms[a] + norms[b]) && rows.row(a) == rows.row(b);
            if copies { 0.0 } else { found }
        };
        let strip = |some: &[usize]| {
            let mut sum = 0.0;
            for others in members.chunks(BLOCK) {
                let products = space.matrix(rows.pick(some), rows.pick(others))?;
                for (column, &b) in products.col_iter().zip(others) {
                    let term =
                        |(&product, &a): (&f64, &usize)| weights.of(a) * between(a, product, b);
                    sum += weights.of(b) / mass * column.iter().zip(some).map(term).sum::<f64>();
                }
            }
            Ok(sum / 2.0)
        };
        parallel::map_chunks(members.len(), BLOCK, |some| strip(&members[some])).into_iter().sum()
    }

    /// A cluster's inertia about its mean's projection on the landmarks: the scatter within their
    /// span, and what each row has outside it.
    pub(super) fn inertia_on_landmarks(
        &self,
        map: &NystroemModel,
        members: &[usize],
    ) -> Result<f64> {
        let block = |some: &[usize]| -> Result<(Moments, f64)> {
            let mapped = RowMajor::copy_of((&map.transform(self.rows.pick(some))?).into());
            let weights = Vec::from_iter(some.iter().map(|&row| self.weights.of(row)));
            let outside = |(&row, inside): (&usize, &[f64])| {
                let rest = self.norms[row] - squared_length(inside);
                if rest > KERNEL_ERROR * self.norms[row] {
                    self.weights.of(row) * rest
                } else {
                    0.0
                }
            };
            let moments = Moments::of(mapped.rows(), Weights(Some(&weights)));
            Ok((moments, some.iter().zip(mapped.iter()).map(outside).sum()))
        };
        let (moments, outside) = parallel::reduce_chunks(
            members.len(),
            BLOCK,
            |some| block(&members[some]),
            |a, b| {
                let (a, b) = (a?, b?);
                Ok((a.0.merge(b.0), a.1 + b.1))
            },
        )?;
        Ok(moments.total_variance() * moments.weight() + outside)
    }
}
