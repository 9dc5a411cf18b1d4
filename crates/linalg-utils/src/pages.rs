//! Huge pages for large arrays: faulting in small ones can take longer than filling them.

use mercer_core::Real;

/// Zeros, in huge pages if there are many.
pub fn zeros<T: Real>(len: usize) -> Vec<T> {
    let values = vec![T::rounded(0.0); len];
    prefer_huge_pages(&values);
    values
}

/// Asks for huge pages for the part of a vector's capacity that has not been written yet. It is only
/// a hint, for Linux, and only from 4 MB up, which is sure to cover one.
#[allow(unsafe_code, unused_variables, reason = "the hint has no safe or portable form")]
pub fn prefer_huge_pages<T>(values: &Vec<T>) {
    let bytes = values.capacity() * size_of::<T>();
    #[cfg(target_os = "linux")]
    if bytes >= 4 << 20 {
        // SAFETY: this advice changes no byte and no permission, whatever the range.
        unsafe {
            // Whole pages, so that the mapping stays in one piece and can grow without a copy.
            let before = values.as_ptr().addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let start = values.as_ptr().wrapping_byte_sub(before);
            libc::madvise(start.cast_mut().cast(), before + bytes, libc::MADV_HUGEPAGE);
        }
    }
}
