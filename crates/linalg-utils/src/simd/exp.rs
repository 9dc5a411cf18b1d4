use std::f64::consts::{LN_2, LOG2_E};

use super::{LANES, Lanes, Simd, Vector, WithSimd, dispatch};

/// Replaces each value `v`, which must not be NaN, by `exp(factor * v)`.
///
/// The relative error is about `2 + |factor * v|` roundings, no more than rounding the product
/// causes. Results under 2e-308 become 0, and those over 1e308 become infinite.
pub fn exp_scaled(values: &mut [Lanes<f64>], factor: f64) {
    dispatch(Exp { values, to_base_two: (factor * LOG2_E).clamp(f64::MIN, f64::MAX) });
}

/// 2ʳ on [−½, ½], interpolated at Chebyshev nodes to 2e-17, and exact at 0. Lowest power first.
const POWER_OF_TWO: [f64; 12] = [
    1.0,
    LN_2,
    0.24022650695910097,
    0.0555041086648216,
    0.009618129107606888,
    0.0013333558146416936,
    0.0001540353044173605,
    1.525273382983612e-5,
    1.321544258792169e-6,
    1.0178062445845774e-7,
    7.072585949269223e-9,
    4.4549605981865186e-10,
];

/// Adding this rounds to an integer, and leaves that integer's biased exponent in the low bits.
const ROUNDER: f64 = ((3u64 << 51) + 1023) as f64;

struct Exp<'a> {
    values: &'a mut [Lanes<f64>],
    to_base_two: f64,
}

impl WithSimd for Exp<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // Several polynomials advance together, to hide the latency of each one's chain.
        const TOGETHER: usize = 4;
        let width = Vector::<f64, S>::WIDTH;
        let to_base_two = Vector::splat(simd, self.to_base_two);
        let rounder = Vector::splat(simd, ROUNDER);
        let (lowest, highest) = (Vector::splat(simd, -1023.0), Vector::splat(simd, 1024.0));
        for lanes in self.values {
            for group in (0..LANES).step_by(TOGETHER * width) {
                let (mut rounded, mut rest) = ([rounder; TOGETHER], [rounder; TOGETHER]);
                for v in 0..TOGETHER {
                    let power = Vector::load(simd, &lanes[group + v * width..]) * to_base_two;
                    let power = power.max(lowest).min(highest);
                    rounded[v] = power + rounder;
                    rest[v] = power - (rounded[v] - rounder);
                }
                let mut sums = [Vector::splat(simd, POWER_OF_TWO[11]); TOGETHER];
                for &coefficient in POWER_OF_TWO[..11].iter().rev() {
                    for v in 0..TOGETHER {
                        sums[v] = sums[v].mul_add(rest[v], Vector::splat(simd, coefficient));
                    }
                }
                for v in 0..TOGETHER {
                    let result = sums[v] * rounded[v].shift_into_exponent();
                    result.store(&mut lanes[group + v * width..]);
                }
            }
        }
    }
}
