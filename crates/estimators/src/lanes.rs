use mercer_linalg_utils::simd::{LANES, Lanes};

/// A value for each lane, in a loop that the compiler vectorises.
#[inline(always)]
pub(crate) fn each(value: impl Fn(usize) -> f64) -> Lanes<f64> {
    let mut lanes = Lanes([0.0; LANES]);
    for lane in 0..LANES {
        lanes[lane] = value(lane);
    }
    lanes
}
