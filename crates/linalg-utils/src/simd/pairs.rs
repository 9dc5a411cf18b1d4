//! Dot products of 16-bit integers, two to a lane. Registers carry them as the bits of floats.

use pulp::Arch;

use super::dispatch::chosen;
use super::{Float, Simd, Term, Vector};

/// A loop that needs `add(sum, a, b)`: the `i32`s of `sum`, plus the products of the `i16`s of `a`
/// and `b` in the same lane.
pub(crate) trait WithPairs<P: Float> {
    fn with_pairs<S: Simd>(self, simd: S, add: impl Term<P, S>);
}

/// Whether [`dispatch_pairs`] multiplies faster than `f32` does on this thread.
pub(crate) fn pairs_are_quick() -> bool {
    match chosen() {
        #[cfg(target_arch = "x86_64")]
        Arch::V4(_) => x86::Vnni::is_available(),
        #[cfg(target_arch = "x86_64")]
        Arch::V3(_) => true,
        _ => false,
    }
}

pub(crate) fn dispatch_pairs<P: Float>(op: impl WithPairs<P>) {
    match chosen() {
        #[cfg(target_arch = "x86_64")]
        Arch::V4(simd) if let Some(vnni) = x86::Vnni::try_new() => x86::fused(simd, vnni, op),
        #[cfg(target_arch = "x86_64")]
        Arch::V3(simd) => x86::unfused(simd, op),
        _ => op.with_pairs(pulp::Scalar::new(), |sum, a, b| {
            let [a, b] = [a, b].map(|pair| pair.cast::<[i16; 2]>().map(i32::from));
            sum.recast(sum.cast::<i32>().wrapping_add(a[0] * b[0]).wrapping_add(a[1] * b[1]))
        }),
    }
}

impl<P: Float, S: Simd> Vector<P, S> {
    /// Turns sums of pairs into `f32`s.
    #[inline(always)]
    pub(crate) fn counted(mut self) -> Self {
        for bits in self.bits::<i32>() {
            *bits = (*bits as f32).to_bits().cast_signed();
        }
        self
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "pulp lacks the fused instruction")]
mod x86 {
    use std::arch::asm;
    use std::arch::x86_64::__m512i;

    use pulp::x86::{V3, V4};

    use super::{Float, WithPairs};

    pulp::simd_type! {
        pub(super) struct Vnni {
            vnni: "avx512vnni",
            bytes: "avx512bw",
            doubles: "avx512dq",
            lengths: "avx512vl",
        }
    }

    pub(super) fn fused<P: Float>(simd: V4, vnni: Vnni, op: impl WithPairs<P>) {
        vnni.vectorize(
            #[inline(always)]
            || {
                op.with_pairs(
                    simd,
                    #[inline(always)]
                    |sum, a, b| {
                        // SAFETY: `vnni` is proof that the processor has the instruction.
                        sum.recast(unsafe { multiply_add(sum.cast(), a.cast(), b.cast()) })
                    },
                )
            },
        );
    }

    /// The compiler splits the intrinsic for this instruction in two, which costs a third of the speed.
    #[inline]
    #[target_feature(enable = "avx512vnni")]
    fn multiply_add(mut sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: it touches only these registers.
        unsafe {
            asm!("vpdpwssd {}, {}, {}", inout(zmm_reg) sum, in(zmm_reg) a, in(zmm_reg) b, options(pure, nomem, nostack, preserves_flags));
        }
        sum
    }

    pub(super) fn unfused<P: Float>(simd: V3, op: impl WithPairs<P>) {
        simd.vectorize(
            #[inline(always)]
            || {
                op.with_pairs(
                    simd,
                    #[inline(always)]
                    |sum, a, b| {
                        let products =
                            simd.multiply_wrapping_add_adjacent_i16x16(a.cast(), b.cast());
                        sum.recast(simd.wrapping_add_i32x8(sum.cast(), products))
                    },
                )
            },
        );
    }
}
