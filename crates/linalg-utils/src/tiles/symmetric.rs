//! The same inner loop, with columns in the place of rows: `AᵀA`, a strip of `A` at a time.

use std::ops::Range;

use faer::Mat;
use mercer_core::RowMajor;

use super::Strip;
use super::measure::REFERENCES_AT_ONCE;
use crate::simd::{SIDE, Simd, Vector, WithSimd, accumulate_products, dispatch};

/// A running `AᵀA`. Only the upper triangle is kept up.
#[derive(Clone, Debug)]
pub(crate) struct Products {
    sums: RowMajor,
    width: usize,
}

impl Products {
    pub(crate) fn new(width: usize) -> Self {
        let stride = width.next_multiple_of(SIDE) | SIDE;
        Self { sums: RowMajor::for_sums(width + SIDE, stride), width }
    }

    /// Adds a strip's products, less those of one more row, if it has any values. Between tiles,
    /// `meanwhile` gets successive ranges that add up to the strip's height, so that the next strip
    /// can be fetched during the arithmetic.
    pub(crate) fn add(
        &mut self,
        strip: &mut Strip,
        less: &[f64],
        meanwhile: &dyn Fn(Range<usize>),
    ) {
        let extra = strip.row_mut(strip.height());
        extra.fill(0.0);
        extra[..less.len()].copy_from_slice(less);
        dispatch(Add { products: self, strip, meanwhile });
    }

    /// Adds other products, and `weight · v vᵀ`.
    pub(crate) fn merge(&mut self, other: &Self, weight: f64, v: &[f64]) {
        for (i, (sums, others)) in
            self.sums.iter_mut().zip(other.sums.iter()).take(self.width).enumerate()
        {
            let factor = weight * v[i];
            for ((sum, other), v) in sums[i..].iter_mut().zip(&others[i..]).zip(&v[i..]) {
                *sum += other + factor * v;
            }
        }
    }

    pub(crate) fn matrix(&self) -> Mat<f64> {
        // Adding zero turns the −0 of an empty sum into 0.
        Mat::from_fn(self.width, self.width, |i, j| self.sums.row(i.min(j))[i.max(j)] + 0.0)
    }
}

struct Add<'a> {
    products: &'a mut Products,
    strip: &'a Strip,
    meanwhile: &'a dyn Fn(Range<usize>),
}

impl WithSimd for Add<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // AVX-512 has the registers for a taller tile, which also never straddles the diagonal.
        if Vector::<f64, S>::WIDTH == SIDE {
            self.run::<S, SIDE>(simd);
        } else {
            self.run::<S, REFERENCES_AT_ONCE>(simd);
        }
    }
}

impl Add<'_> {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(mut self, simd: S) {
        let (lanes, d, height) =
            (Vector::<f64, S>::WIDTH, self.products.width, self.strip.height());
        let tiles: usize =
            (0..d).step_by(2 * lanes).map(|column| d.min(column + 2 * lanes).div_ceil(N)).sum();
        let (mut done, mut fetched) = (0, 0);
        for column in (0..d).step_by(2 * lanes) {
            for first in (0..d.min(column + 2 * lanes)).step_by(N) {
                done += 1;
                if done * height >= (fetched + 1) * tiles {
                    let due = done * height / tiles;
                    (self.meanwhile)(fetched..due);
                    fetched = due;
                }
                if column + lanes >= d {
                    self.tile::<S, N, 1>(simd, first, column);
                } else if first >= column + lanes {
                    self.tile::<S, N, 1>(simd, first, column + lanes);
                } else {
                    self.tile::<S, N, 2>(simd, first, column);
                }
            }
        }
    }

    /// `N` rows of the products, by `M` registers.
    #[inline(always)]
    fn tile<S: Simd, const N: usize, const M: usize>(
        &mut self,
        simd: S,
        first: usize,
        column: usize,
    ) {
        let (lanes, stride) = (Vector::<f64, S>::WIDTH, self.strip.stride());

        let mut sums = [[Vector::splat(simd, 0.0); M]; N];
        let (queries, less) = operands::<S, N, M>(simd, self.strip.excess(), column, first);
        accumulate_products(simd, &mut sums, queries, less.map(|value| -value));
        for row in self.strip.padded().chunks_exact(stride) {
            let (queries, references) = operands::<S, N, M>(simd, row, column, first);
            accumulate_products(simd, &mut sums, queries, references);
        }
        for (r, registers) in sums.into_iter().enumerate() {
            for (v, sum) in registers.into_iter().enumerate() {
                let slot = &mut self.products.sums.row_mut(first + r)[column + v * lanes..];
                (Vector::load(simd, slot) + sum).store(slot);
            }
        }
    }
}

#[inline(always)]
fn operands<S: Simd, const N: usize, const M: usize>(
    simd: S,
    row: &[f64],
    column: usize,
    first: usize,
) -> ([Vector<f64, S>; M], [f64; N]) {
    let (lanes, mut references) = (Vector::<f64, S>::WIDTH, [0.0; N]);
    references.copy_from_slice(&row[first..][..N]);
    let (values, mut queries) = (&row[column..][..M * lanes], [Vector::splat(simd, 0.0); M]);
    for (v, query) in queries.iter_mut().enumerate() {
        *query = Vector::load(simd, &values[v * lanes..]);
    }
    (queries, references)
}
