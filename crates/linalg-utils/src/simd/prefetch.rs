use faer::MatRef;
use mercer_core::{Matrix, Rows};

/// Asks for a row to be brought into the cache, so that reading it soon need not wait for memory.
#[inline(always)]
pub fn prefetch(rows: Rows<'_>, row: usize) {
    match rows.matrix() {
        Matrix::F32(view) => prefetch_row(view, rows.locate(row)),
        Matrix::F64(view) => prefetch_row(view, rows.locate(row)),
    }
}

#[inline(always)]
fn prefetch_row<T>(view: MatRef<'_, T>, row: usize) {
    const LINE: usize = 64;
    if view.col_stride() == 1 {
        let (start, length) = (view.ptr_at(row, 0).cast::<i8>(), view.ncols() * size_of::<T>());
        for offset in (0..length + LINE - 1).step_by(LINE) {
            prefetch_line(start.wrapping_add(offset));
        }
    }
}

#[inline(always)]
#[allow(unsafe_code, unused_variables, reason = "the hint has no safe or portable form")]
fn prefetch_line(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, whatever the address, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address);
    }
}
