//! Turning a square of values over its diagonal, in registers.

use super::{Float, Simd};

/// The side of a [`Square`]: the `f64`s in a cache line, and in the widest register.
pub(crate) const SIDE: usize = 8;

pub(crate) type Square<P> = [[P; SIDE]; SIDE];

/// The square whose rows are this one's columns.
#[inline(always)]
#[allow(unused_variables, reason = "only x86 has a way of its own")]
pub(crate) fn transpose<P: Float, S: Simd>(simd: S, square: Square<P>) -> Square<P> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx) = x86::avx2_of(simd) {
        use bytemuck::cast;
        return match size_of::<P>() {
            4 => cast(x86::transpose_singles(avx, cast(square))),
            _ => cast(x86::transpose_doubles(avx, cast(square))),
        };
    }
    std::array::from_fn(|j| std::array::from_fn(|i| square[i][j]))
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256, __m256d};

    use pulp::Simd;
    use pulp::x86::{V3, V4};

    /// AVX2, if the instruction set includes it. The compiler settles this.
    #[inline(always)]
    pub(super) fn avx2_of(simd: impl Simd) -> Option<V3> {
        let any: &dyn std::any::Any = &simd;
        any.downcast_ref::<V4>().map(|wider| &**wider).or(any.downcast_ref()).copied()
    }

    /// Interleaves single values, then pairs, then halves.
    #[inline(always)]
    pub(super) fn transpose_singles(V3 { avx, .. }: V3, rows: [__m256; 8]) -> [__m256; 8] {
        let (mut ones, mut pairs, mut out) = (rows, rows, rows);
        for i in [0, 2, 4, 6] {
            ones[i] = avx._mm256_unpacklo_ps(rows[i], rows[i + 1]);
            ones[i + 1] = avx._mm256_unpackhi_ps(rows[i], rows[i + 1]);
        }
        for (from, to) in [(0, 0), (1, 2), (4, 4), (5, 6)] {
            pairs[to] = avx._mm256_shuffle_ps::<0x44>(ones[from], ones[from + 2]);
            pairs[to + 1] = avx._mm256_shuffle_ps::<0xee>(ones[from], ones[from + 2]);
        }
        for i in 0..4 {
            out[i] = avx._mm256_permute2f128_ps::<0x20>(pairs[i], pairs[i + 4]);
            out[i + 4] = avx._mm256_permute2f128_ps::<0x31>(pairs[i], pairs[i + 4]);
        }
        out
    }

    /// The same for each quarter of the square, whose rows take two registers.
    #[inline(always)]
    pub(super) fn transpose_doubles(
        V3 { avx, .. }: V3,
        rows: [[__m256d; 2]; 8],
    ) -> [[__m256d; 2]; 8] {
        let mut out = rows;
        for (down, across) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (from, to) = (&rows[4 * down..], &mut out[4 * across..]);
            let (a, b, c, d) = (from[0][across], from[1][across], from[2][across], from[3][across]);
            let even = (avx._mm256_unpacklo_pd(a, b), avx._mm256_unpacklo_pd(c, d));
            let odd = (avx._mm256_unpackhi_pd(a, b), avx._mm256_unpackhi_pd(c, d));
            for (i, (upper, lower)) in [(0, even), (1, odd)] {
                to[i][down] = avx._mm256_permute2f128_pd::<0x20>(upper, lower);
                to[i + 2][down] = avx._mm256_permute2f128_pd::<0x31>(upper, lower);
            }
        }
        out
    }
}
