//! Rows as 16-bit integers, which multiply at twice the rate of `f32`.
//!
//! Each row is counted in a unit of its own, which makes it [`LENGTH`] units long. It is stored in
//! the place of `f32`s: its counts, two to a word, and then the unit.

use bytemuck::cast;

use crate::simd::{Float, LANES, Lanes, vectorized};

/// No count overflows 16 bits and, by the Cauchy–Schwarz inequality, no dot product overflows 32.
const LENGTH: f32 = 32_000.0;

/// Narrower rows gain nothing, and the error of wider ones leaves too much in doubt.
pub(super) const WIDTHS: std::ops::RangeInclusive<usize> = 24..=1 << 14;

/// The words that a row of this width takes.
pub(super) fn words(width: usize) -> usize {
    width.div_ceil(2) + 1
}

/// The counting's share of the error in a squared distance, beside `‖x‖² + ‖z‖²`. Each row moves by
/// half a unit in each coordinate, and the margin covers the product of the moves and the units' rounding.
pub(super) fn error(width: usize) -> f64 {
    1.02 * (width as f64).sqrt() / f64::from(LENGTH)
}

/// Writes the words of a row that has this squared length.
#[inline(always)]
pub(super) fn row<P: Float>(values: &[P], norm: P, out: &mut [P]) {
    let (unit, (pairs, odd)) = (unit(norm, values.len()), values.as_chunks());
    let per_unit = unit.recip();
    out.iter_mut().zip(pairs).for_each(|(out, &[a, b])| *out = word(a, b, per_unit));
    out[pairs.len()..]
        .iter_mut()
        .zip(odd)
        .for_each(|(out, &a)| *out = word(a, P::default(), per_unit));
    out[values.len().div_ceil(2)] = cast(unit);
}

/// The same for a panel, in place.
pub(super) fn panel<P: Float>(columns: &mut [Lanes<P>], norms: &Lanes<P>) {
    vectorized(
        #[inline(always)]
        || {
            let (width, mut units) = (columns.len(), Lanes::<f32>::default());
            units.iter_mut().zip(norms.iter()).for_each(|(slot, &norm)| *slot = unit(norm, width));
            let per_unit = units.map(f32::recip);
            for j in 0..width.div_ceil(2) {
                let (a, b) = (columns[2 * j], columns.get(2 * j + 1).copied().unwrap_or_default());
                for lane in 0..LANES {
                    columns[j][lane] = word(a[lane], b[lane], per_unit[lane]);
                }
            }
            columns[width.div_ceil(2)] = Lanes(units.map(cast));
        },
    );
}

/// It allows for squares that underflowed.
#[inline(always)]
fn unit<P: Float>(norm: P, width: usize) -> f32 {
    (cast::<P, f32>(norm) + width as f32 * f32::MIN_POSITIVE).sqrt() / LENGTH
}

#[inline(always)]
fn word<P: Float>(a: P, b: P, per_unit: f32) -> P {
    // Adding 1.5 · 2²³ rounds to an integer, and leaves it in the low bits.
    let count = |value: P| (cast::<P, f32>(value) * per_unit + 12_582_912.0).to_bits();
    cast(count(a) & 0xffff | count(b) << 16)
}
