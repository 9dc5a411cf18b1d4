//! A whole path of penalties from one factorisation, with exact leave-one-out errors.

use std::ops::Range;

use faer::{Mat, MatRef};
use mercer_core::{Error, Result};

use super::{Design, Line, Penalty};
use crate::products::{add, dot, project};
use crate::simd::vectorized;
use crate::{dense, parallel};

/// One target's fit at one penalty.
#[derive(Clone, Debug)]
pub struct PathPoint {
    /// The fitted function.
    pub line: Line,
    /// The weighted mean squared error of predicting each row from all the others. It is infinite
    /// where some row's prediction would be undetermined.
    pub error: f64,
}

/// `(G + λP)⁻¹ = Bᵀ diag(gains) B` for every `λ` at once.
///
/// Whitening by the factor at a middling `λ₀` turns `G` and `λ₀P` into matrices that add up to the
/// identity, so one set of eigenvectors serves both. Unlike an eigendecomposition of `G`, this
/// keeps the digits of small columns beside large ones, and takes any penalty matrix.
pub(super) struct Pencil {
    pub(super) basis: Mat<f64>,
    /// A row for each row of the basis, and a column for each `λ`.
    pub(super) gains: Mat<f64>,
}

impl Pencil {
    pub(super) fn new(
        design: &Design<'_>,
        matrix: Option<MatRef<'_, f64>>,
        lambdas: &[f64],
    ) -> Result<Self> {
        let positive = || lambdas.iter().copied().filter(|&lambda| lambda > 0.0);
        let ends = positive().reduce(f64::min).zip(positive().reduce(f64::max));
        let middle = Penalty {
            lambda: ends.map_or(0.0, |(least, most)| least.sqrt() * most.sqrt()),
            matrix,
        };
        let whitening = design.factor(middle).whitening();
        let shaped = match matrix {
            Some(matrix) => dense::product(whitening.as_ref(), matrix.transpose()),
            None => whitening.clone(),
        } * middle.lambda.sqrt();
        let shares =
            dense::symmetric_eigen(dense::product(shaped.as_ref(), shaped.transpose()).as_ref())?;
        let gain = |direction: usize, index: usize| {
            let share = shares.values[direction].clamp(0.0, 1.0);
            let ratio = if lambdas[index] > 0.0 { lambdas[index] / middle.lambda } else { 0.0 };
            // Where the data has no share, it has no pull either.
            let of_data = if share < 1.0 - 1e-13 { 1.0 - share } else { 0.0 };
            Some(of_data + ratio * share)
                .filter(|&stiffness| stiffness > 0.0)
                .map_or(0.0, f64::recip)
        };
        Ok(Self {
            gains: Mat::from_fn(whitening.nrows(), lambdas.len(), gain),
            basis: dense::product(shares.vectors.transpose(), whitening.as_ref()),
        })
    }

    /// The solutions for a right-hand side, in the basis: a column for each `λ`.
    pub(super) fn coordinates(&self, right: &[f64]) -> Mat<f64> {
        let along = dense::times(self.basis.as_ref(), right);
        Mat::from_fn(along.len(), self.gains.ncols(), |i, index| along[i] * self.gains[(i, index)])
    }
}

impl Design<'_> {
    /// For each target, its fit and error at each `λ`. Leaving row `i` out divides its residual by
    /// `1 − hᵢ`, where `hᵢ` is its leverage.
    pub fn path(
        &self,
        matrix: Option<MatRef<'_, f64>>,
        lambdas: &[f64],
    ) -> Result<Vec<Vec<PathPoint>>> {
        if self.summary.is_some() {
            return Err(Error::NeedsRows("choosing among several lambdas by leave-one-out"));
        }
        let (d, pencil) = (self.rows.width(), Pencil::new(self, matrix, lambdas)?);
        let targets = 0..self.targets.width();
        let coordinates: Vec<Mat<f64>> =
            targets.map(|t| pencil.coordinates(&self.gram.col_as_slice(d + t)[..d])).collect();
        let center: Vec<f64> = (0..self.gram.nrows()).map(|j| self.centers[j].0).collect();
        let of_intercept = if self.intercept { self.weight().recip() } else { 0.0 };

        let block = |range: Range<usize>| {
            let (picked, mut squares) = (Vec::from_iter(range), Vec::new());
            let mut rows = project(self.rows.pick(&picked), &center[..d], pencil.basis.as_ref());
            let fits: Vec<Mat<f64>> =
                coordinates.iter().map(|c| dense::product(rows.as_ref(), c.as_ref())).collect();
            (0..rows.ncols()).for_each(|j| {
                rows.col_as_slice_mut(j).iter_mut().for_each(|value| *value *= *value)
            });
            let leverages = dense::product(rows.as_ref(), pencil.gains.as_ref());
            let weights: Vec<f64> = picked.iter().map(|&row| self.weights.of(row)).collect();
            for (t, fits) in fits.iter().enumerate() {
                let y: Vec<f64> =
                    picked.iter().map(|&row| self.targets.value(row, t) - center[d + t]).collect();
                let mut errors = vec![0.0; y.len()];
                squares.extend((0..lambdas.len()).map(|index| {
                    let (fits, leverages) =
                        (fits.col_as_slice(index), leverages.col_as_slice(index));
                    vectorized(
                        #[inline(always)]
                        || {
                            let rows = y.iter().zip(&weights).zip(fits.iter().zip(leverages));
                            for (error, ((y, weight), (fit, leverage))) in
                                errors.iter_mut().zip(rows)
                            {
                                let free = 1.0 - weight * (of_intercept + leverage);
                                let square = ((y - fit) / free).powi(2);
                                *error = if free > 1e-12 { square } else { f64::INFINITY };
                            }
                            dot(&errors, &weights)
                        },
                    )
                }));
            }
            squares
        };
        let squares = parallel::reduce_chunks(self.rows.len(), 512, block, |mut sums, other| {
            add(&mut sums, &other);
            sums
        });

        let path = |(target, squares): (usize, &[f64])| {
            let coefficients =
                dense::product(pencil.basis.transpose(), coordinates[target].as_ref());
            let point = |index| {
                Ok(PathPoint {
                    line: self.line(target, coefficients.col_as_slice(index))?,
                    error: squares[index] / self.weight(),
                })
            };
            (0..lambdas.len()).map(point).collect()
        };
        squares.chunks(lambdas.len().max(1)).enumerate().map(path).collect()
    }
}
