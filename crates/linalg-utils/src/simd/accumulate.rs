//! The step of every inner loop: a few values against a few registers.

use super::{Float, Simd, Vector};

/// Adds a term to a sum, `term(sum, x, z)`, lane by lane.
pub(crate) trait Term<P: Float, S: Simd>:
    Fn(Vector<P, S>, Vector<P, S>, Vector<P, S>) -> Vector<P, S> + Copy
{
}

impl<P: Float, S: Simd, F> Term<P, S> for F where
    F: Fn(Vector<P, S>, Vector<P, S>, Vector<P, S>) -> Vector<P, S> + Copy
{
}

/// Adds a term for every pair of one of the values and one of the registers.
#[inline(always)]
pub(crate) fn accumulate<P: Float, S: Simd, const N: usize, const M: usize>(
    simd: S,
    term: impl Term<P, S>,
    sums: &mut [[Vector<P, S>; M]; N],
    registers: [Vector<P, S>; M],
    values: [P; N],
) {
    for (sums, &z) in sums.iter_mut().zip(&values) {
        let z = Vector::splat(simd, z);
        for (sum, &x) in sums.iter_mut().zip(&registers) {
            *sum = term(*sum, x, z);
        }
    }
}

/// The same with products for terms.
#[inline(always)]
pub(crate) fn accumulate_products<P: Float, S: Simd, const N: usize, const M: usize>(
    simd: S,
    sums: &mut [[Vector<P, S>; M]; N],
    registers: [Vector<P, S>; M],
    values: [P; N],
) {
    accumulate(
        simd,
        #[inline(always)]
        |sum, x, z| x.mul_add(z, sum),
        sums,
        registers,
        values,
    );
}
