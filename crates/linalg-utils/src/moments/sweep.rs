//! One reading of a block of rows, which writes their deviations and sums them.

use std::ops::Range;

use faer::MatRef;
use mercer_core::{Matrix, Real, Rows};

use crate::simd::{Band, SIDE, Simd, Vector, WithSimd, dispatch};
use crate::tiles::Strip;

/// A block of the rows of several matrices, side by side.
pub(super) struct Sweep<'a> {
    parts: &'a [Rows<'a>],
    block: Range<usize>,
    /// For each row, its share of the weight and the root of its weight. Empty if all weigh 1.
    factors: Vec<(f64, f64)>,
    /// 1 over the total weight.
    unit: f64,
}

/// What is known of [`SIDE`] columns.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Columns {
    origin: [f64; SIDE],
    offset: [f64; SIDE],
    means: [f64; SIDE],
    squares: [f64; SIDE],
}

impl<'a> Sweep<'a> {
    pub(super) fn new(
        parts: &'a [Rows<'a>],
        block: Range<usize>,
        weights: Option<&[f64]>,
        total: f64,
    ) -> Self {
        let unit = if total.is_normal() { total.recip() } else { 0.0 };
        let factors = weights.unwrap_or_default().iter().map(|w| (w * unit, w.sqrt())).collect();
        Self { parts, block, factors, unit }
    }

    /// Writes `√w (x − origin − offset)` for each row, and gives the weighted mean of the deviations
    /// and the sum of squares, column by column. An empty offset is zero.
    pub(super) fn run(
        &self,
        origin: &[f64],
        offset: &[f64],
        strip: &mut Strip,
    ) -> (Vec<f64>, Vec<f64>) {
        let (mut means, mut squares) =
            (Vec::with_capacity(origin.len()), Vec::with_capacity(origin.len()));
        let mut columns = Vec::new();
        for &rows in self.parts {
            let (first, width) = (means.len(), rows.width());
            columns.clear();
            columns.resize(width.div_ceil(SIDE), Columns::default());
            for (j, &origin) in origin[first..][..width].iter().enumerate() {
                columns[j / SIDE].origin[j % SIDE] = origin;
                columns[j / SIDE].offset[j % SIDE] = offset.get(first + j).copied().unwrap_or(0.0);
            }
            let (sweep, sums) = (self, &mut columns[..]);
            match rows.matrix() {
                Matrix::F32(view) => dispatch(Part { sweep, rows, view, first, sums, strip }),
                Matrix::F64(view) => dispatch(Part { sweep, rows, view, first, sums, strip }),
            }
            for (group, columns) in columns.iter().enumerate() {
                means.extend(&columns.means[..SIDE.min(width - group * SIDE)]);
                squares.extend(&columns.squares[..SIDE.min(width - group * SIDE)]);
            }
        }
        (means, squares)
    }
}

/// The sweep of one matrix, whose columns start at `first` in the strip. It writes zeros up to a
/// whole number of squares.
struct Part<'a, T> {
    sweep: &'a Sweep<'a>,
    rows: Rows<'a>,
    view: MatRef<'a, T>,
    first: usize,
    sums: &'a mut [Columns],
    strip: &'a mut Strip,
}

impl<T: Real> WithSimd for Part<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { sweep: Sweep { block, factors, unit, .. }, rows, view, first, sums, strip } =
            self;
        for top in (0..block.len()).step_by(SIDE) {
            let band = Band::new(view, &rows.locate_several(block.start + top..block.end));
            let mut scales = [(0.0, 0.0); SIDE];
            for (scale, row) in scales.iter_mut().zip(top..block.len()) {
                *scale = factors.get(row).copied().unwrap_or((*unit, 1.0));
            }
            let out = strip.band_mut(top, first, sums.len());
            for (group, sums) in sums.iter_mut().enumerate() {
                let square = band.square(simd, group * SIDE);
                for lane in (0..SIDE).step_by(Vector::<f64, S>::WIDTH) {
                    let origin = Vector::load(simd, &sums.origin[lane..]);
                    let offset = Vector::load(simd, &sums.offset[lane..]);
                    let (mut mean, mut squares) =
                        (Vector::splat(simd, 0.0), Vector::splat(simd, 0.0));
                    for i in 0..SIDE {
                        let deviation = Vector::load(simd, &square[i][lane..]) - origin - offset;
                        mean = deviation.mul_add(Vector::splat(simd, scales[i].0), mean);
                        let scaled = deviation * Vector::splat(simd, scales[i].1);
                        squares = scaled.mul_add(scaled, squares);
                        scaled.store(&mut out[i][group][lane..]);
                    }
                    (mean + Vector::load(simd, &sums.means[lane..])).store(&mut sums.means[lane..]);
                    (squares + Vector::load(simd, &sums.squares[lane..]))
                        .store(&mut sums.squares[lane..]);
                }
            }
        }
    }
}
