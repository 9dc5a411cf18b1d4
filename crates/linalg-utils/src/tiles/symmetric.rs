//! The same inner loop, with columns in the place of rows: `AᵀA`, a strip of `A` at a time.

use std::cell::Cell;
use std::ops::Range;

use faer::{Mat, MatRef};
use mercer_core::RowMajor;

use super::Measure;
use super::measure::REFERENCES_AT_ONCE;
use crate::simd::{Simd, Vector, WithSimd, dispatch};

/// The values in a cache line, and in the widest register.
const LINE: usize = 8;

/// Rows have room for the inner loop to run past their end. An odd number of lines keeps a column
/// from falling into a few sets of the cache.
fn stride_for(width: usize) -> usize {
    (width + REFERENCES_AT_ONCE - 1).next_multiple_of(2 * LINE) + LINE
}

/// The values in the largest strip that is worth keeping.
const MOST_SPARE: usize = 1 << 13;

thread_local! {
    /// The last strip's memory. In a run of tiny fits, allocating it is a large part of each.
    static SPARE: Cell<Vec<f64>> = const { Cell::new(Vec::new()) };
}

/// A few rows, laid out for [`Products::add`].
pub(crate) struct Strip {
    values: Vec<f64>,
    /// Where the first row starts, on a line's boundary.
    start: usize,
    height: usize,
    width: usize,
}

impl Strip {
    pub(crate) fn new(height: usize, width: usize) -> Self {
        let mut values = SPARE.take();
        values.clear();
        values.resize(height * stride_for(width) + LINE, 0.0);
        Self {
            start: values.as_ptr().align_offset(LINE * size_of::<f64>()).min(LINE),
            values,
            height,
            width,
        }
    }

    /// Uses only the first rows.
    pub(crate) fn set_height(&mut self, height: usize) {
        self.height = height;
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[self.start + row * stride_for(self.width)..][..self.width]
    }

    /// The rows, each padded with zeros to a whole number of pairs of registers.
    #[inline(always)]
    pub(crate) fn padded_rows(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.values[self.start..].chunks_exact_mut(stride_for(self.width))
    }

    pub(crate) fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice_with_stride(
            self.padded(),
            self.height,
            self.width,
            stride_for(self.width),
        )
    }

    fn padded(&self) -> &[f64] {
        &self.values[self.start..][..self.height * stride_for(self.width)]
    }
}

impl Drop for Strip {
    fn drop(&mut self) {
        if self.values.capacity() <= MOST_SPARE {
            SPARE.set(std::mem::take(&mut self.values));
        }
    }
}

/// A running `AᵀA`. Only the upper triangle is kept up.
#[derive(Clone, Debug)]
pub(crate) struct Products {
    sums: RowMajor,
    width: usize,
}

impl Products {
    pub(crate) fn new(width: usize) -> Self {
        let stride = if width <= 2 * LINE { 2 * LINE } else { stride_for(width) };
        Self { sums: RowMajor::for_sums(width.next_multiple_of(REFERENCES_AT_ONCE), stride), width }
    }

    /// Adds a strip's products. Between tiles, `meanwhile` gets successive ranges that add up to the
    /// strip's height, so that the next strip can be fetched during the arithmetic.
    pub(crate) fn add(&mut self, strip: &Strip, meanwhile: &dyn Fn(Range<usize>)) {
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
        const N: usize = REFERENCES_AT_ONCE;
        let Self { products, strip, meanwhile } = self;
        let (lanes, d) = (Vector::<f64, S>::WIDTH, products.width);
        let tiles: usize =
            (0..d).step_by(2 * lanes).map(|column| d.min(column + 2 * lanes).div_ceil(N)).sum();
        let (mut done, mut fetched) = (0, 0);
        for column in (0..d).step_by(2 * lanes) {
            for first in (0..d.min(column + 2 * lanes)).step_by(N) {
                done += 1;
                if done * strip.height >= (fetched + 1) * tiles {
                    let due = done * strip.height / tiles;
                    meanwhile(fetched..due);
                    fetched = due;
                }
                let mut sums = [[Vector::splat(simd, 0.0); 2]; N];
                for row in strip.padded().chunks_exact(stride_for(d)) {
                    let (queries, mut references) = (&row[column..][..2 * lanes], [0.0; N]);
                    references.copy_from_slice(&row[first..][..N]);
                    let queries =
                        [Vector::load(simd, queries), Vector::load(simd, &queries[lanes..])];
                    Measure::Dot.accumulate(simd, &mut sums, queries, references);
                }
                for (r, pair) in sums.into_iter().enumerate() {
                    for (v, sum) in pair.into_iter().enumerate() {
                        let slot = &mut products.sums.row_mut(first + r)[column + v * lanes..];
                        (Vector::load(simd, slot) + sum).store(slot);
                    }
                }
            }
        }
    }
}
