//! Turns rows of any type and strides into a panel: one [`Lanes`] per column.

use std::ops::Range;

use faer::MatRef;
use mercer_core::{Matrix, Real, Rows};

use super::Frame;
use crate::simd::{Float, LANES, Lanes, Simd, Vector, WithSimd, dispatch};

/// Packs the first [`LANES`] of some rows, in a frame, followed by their squared lengths.
pub(crate) fn panel<P: Float>(
    rows: Rows<'_>,
    range: Range<usize>,
    frame: &Frame,
    out: &mut [Lanes<P>],
) {
    let located = std::array::from_fn(|lane| rows.locate((range.start + lane).min(range.end - 1)));
    match rows.matrix() {
        Matrix::F32(view) => dispatch(Pack { view, located, frame, out }),
        Matrix::F64(view) => dispatch(Pack { view, located, frame, out }),
    }
}

struct Pack<'a, T, P> {
    view: MatRef<'a, T>,
    located: [usize; LANES],
    frame: &'a Frame,
    out: &'a mut [Lanes<P>],
}

impl<T: Real, P: Float> WithSimd for Pack<'_, T, P> {
    type Output = ();

    #[inline(always)]
    #[allow(unsafe_code, reason = "a bounds check per value would double the cost of packing")]
    fn with_simd<S: Simd>(self, simd: S) {
        const WIDEST: usize = 8;
        let Self { view, located, frame, out } = self;
        assert!(located.iter().all(|&row| row < view.nrows()), "a picked row does not exist");
        let (columns, norms) = out.split_at_mut(view.ncols());
        let scale = Vector::splat(simd, frame.scale);
        // Few enough rows at a time for their addresses to stay in registers.
        for group in (0..LANES).step_by(WIDEST) {
            let starts: [_; WIDEST] = std::array::from_fn(|r| view.ptr_at(located[group + r], 0));
            for (j, (column, &origin)) in columns.iter_mut().zip(&frame.origin).enumerate() {
                let mut gathered = [T::rounded(0.0); WIDEST];
                for (value, start) in gathered.iter_mut().zip(starts) {
                    // A volatile read keeps the compiler from the far slower gather instructions.
                    // SAFETY: the row was checked above, and `j` is below the number of columns.
                    *value =
                        unsafe { start.offset(j as isize * view.col_stride()).read_volatile() };
                }
                let mut values = [0.0; WIDEST];
                for (value, gathered) in values.iter_mut().zip(gathered) {
                    *value = gathered.into();
                }
                for part in values.chunks_exact_mut(Vector::<f64, S>::WIDTH) {
                    ((Vector::load(simd, part) - Vector::splat(simd, origin)) * scale).store(part);
                }
                for (slot, value) in column[group..].iter_mut().zip(values) {
                    *slot = P::rounded(value);
                }
            }
        }
        let width = Vector::<P, S>::WIDTH;
        for lane in (0..LANES).step_by(2 * width) {
            let mut sums = [Vector::splat(simd, P::default()); 2];
            for column in &*columns {
                for (v, sum) in sums.iter_mut().enumerate() {
                    let values = Vector::load(simd, &column[lane + v * width..]);
                    *sum = values.mul_add(values, *sum);
                }
            }
            sums[0].store(&mut norms[0][lane..]);
            sums[1].store(&mut norms[0][lane + width..]);
        }
    }
}
