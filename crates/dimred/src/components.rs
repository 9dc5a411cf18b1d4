//! The conventions that all components follow.

/// Makes the largest entry positive.
pub(crate) fn orient(direction: &mut [f64]) {
    if points_backwards(direction) {
        reverse(direction);
    }
}

/// Whether the largest entry is negative. Of those equal but for rounding, the first counts.
pub(crate) fn points_backwards(direction: &[f64]) -> bool {
    let largest = direction.iter().fold(0.0, |largest, value| value.abs().max(largest));
    let first = direction.iter().find(|value| value.abs() >= largest * (1.0 - 1e-7));
    first.is_some_and(|&value| value < 0.0)
}

/// Changes every sign, but makes no negative zero.
pub(crate) fn reverse(direction: &mut [f64]) {
    direction.iter_mut().for_each(|value| *value = 0.0 - *value);
}

/// Each variance over the total; 0 if there is none.
pub(crate) fn shares(variances: &[f64], total: f64) -> Vec<f64> {
    variances.iter().map(|variance| if total > 0.0 { variance / total } else { 0.0 }).collect()
}
