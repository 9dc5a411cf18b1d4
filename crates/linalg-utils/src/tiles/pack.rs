//! Turns rows of any type and strides into a panel: one [`Lanes`] per column.

use std::ops::Range;

use faer::MatRef;
use mercer_core::{Matrix, Real, Rows};

use super::Frame;
use crate::simd::{Band, Float, LANES, Lanes, SIDE, Simd, Vector, WithSimd, dispatch, transpose};

/// Packs the first [`LANES`] of some rows, in a frame, followed by their squared lengths.
pub(crate) fn panel<P: Float>(
    rows: Rows<'_>,
    range: Range<usize>,
    frame: &Frame,
    out: &mut [Lanes<P>],
) {
    let located = &rows.locate_several(range);
    match rows.matrix() {
        Matrix::F32(view) => dispatch(Pack { view, located, frame, out }),
        Matrix::F64(view) => dispatch(Pack { view, located, frame, out }),
    }
}

struct Pack<'a, T, P> {
    view: MatRef<'a, T>,
    located: &'a [usize; LANES],
    frame: &'a Frame,
    out: &'a mut [Lanes<P>],
}

impl<T: Real, P: Float> WithSimd for Pack<'_, T, P> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { view, located, frame, out } = self;
        let (columns, norms) = out.split_at_mut(view.ncols());
        let (origins, _) = frame.origin.as_chunks::<SIDE>();
        for (group, rows) in located.as_chunks().0.iter().enumerate() {
            let (band, lanes, mut done) =
                (Band::new(view, rows), group * SIDE..(group + 1) * SIDE, 0);
            while let Some(square) = band.across(done) {
                let mut framed = [[P::default(); SIDE]; SIDE];
                for (framed, row) in framed.iter_mut().zip(square) {
                    *framed = in_frame(simd, row, &origins[done / SIDE], frame.scale);
                }
                for (column, values) in
                    columns[done..][..SIDE].iter_mut().zip(transpose(simd, framed))
                {
                    column[lanes.clone()].copy_from_slice(&values);
                }
                done += SIDE;
            }
            for (j, column) in columns.iter_mut().enumerate().skip(done) {
                let values = in_frame(simd, band.down(j), &[frame.origin[j]; SIDE], frame.scale);
                column[lanes.clone()].copy_from_slice(&values);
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

#[inline(always)]
fn in_frame<P: Float, S: Simd>(
    simd: S,
    mut values: [f64; SIDE],
    origin: &[f64; SIDE],
    scale: f64,
) -> [P; SIDE] {
    for lane in (0..SIDE).step_by(Vector::<f64, S>::WIDTH) {
        let moved = Vector::load(simd, &values[lane..]) - Vector::load(simd, &origin[lane..]);
        (moved * Vector::splat(simd, scale)).store(&mut values[lane..]);
    }
    let mut rounded = [P::default(); SIDE];
    for (rounded, value) in rounded.iter_mut().zip(values) {
        *rounded = P::rounded(value);
    }
    rounded
}
