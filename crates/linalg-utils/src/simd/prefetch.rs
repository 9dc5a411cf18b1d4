use std::ops::Range;

use faer::MatRef;
use mercer_core::{Matrix, Rows};

use super::SIDE;

/// The bytes in a cache line.
const LINE: usize = 64;

/// Asks for a row to be brought into the cache, so that reading it soon need not wait for memory.
#[inline(always)]
pub fn prefetch(rows: Rows<'_>, row: usize) {
    prefetch_located(rows, &[rows.locate(row)]);
}

/// The same for those of some rows that exist.
#[inline(always)]
pub(crate) fn prefetch_range(rows: Rows<'_>, range: Range<usize>) {
    let end = range.end.min(rows.len());
    for start in (range.start..end).step_by(SIDE) {
        prefetch_located(rows, &rows.locate_several::<SIDE>(start..end)[..SIDE.min(end - start)]);
    }
}

#[inline(always)]
fn prefetch_located(rows: Rows<'_>, located: &[usize]) {
    match rows.matrix() {
        Matrix::F32(view) => prefetch_rows(view, located),
        Matrix::F64(view) => prefetch_rows(view, located),
    }
}

#[inline(always)]
fn prefetch_rows<T>(view: MatRef<'_, T>, rows: &[usize]) {
    let (per_line, width) = (LINE / size_of::<T>(), view.ncols());
    let start = |row: usize| view.as_ptr().wrapping_offset(row as isize * view.row_stride());
    if view.col_stride() == 1 {
        for start in rows.iter().map(|&row| start(row)) {
            let mut column = 0;
            while column < width {
                prefetch_line(start.wrapping_add(column));
                column += per_line;
            }
            prefetch_line(start.wrapping_add(width).wrapping_sub(1));
        }
    } else if view.row_stride() == 1 {
        // A line holds several rows of one column, and the first of them asks for it.
        for &row in rows.iter().filter(|&row| row % per_line == 0) {
            for column in 0..width as isize {
                prefetch_line(start(row).wrapping_offset(column * view.col_stride()));
            }
        }
    }
}

#[inline(always)]
#[allow(unsafe_code, unused_variables, reason = "the hint has no safe or portable form")]
pub(crate) fn prefetch_line<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, whatever the address, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
}
