/// The position of the greatest of `count` values; of equals, the first.
pub(crate) fn first_greatest(count: usize, value: impl Fn(usize) -> f64) -> usize {
    (0..count).fold(0, |best, next| if value(next) > value(best) { next } else { best })
}
