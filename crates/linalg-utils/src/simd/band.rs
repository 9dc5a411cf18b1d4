//! Reading eight rows at once, along them or down their columns, whichever the layout makes cheap.

use faer::MatRef;
use mercer_core::Real;

use super::{SIDE, Simd, Square, transpose};

/// [`SIDE`] rows of a matrix: few enough for their addresses to stay in registers.
pub(crate) struct Band<'a, T> {
    view: MatRef<'a, T>,
    starts: [*const T; SIDE],
    /// Whether each column's values lie side by side.
    adjacent: bool,
}

#[allow(unsafe_code, reason = "a bounds check per value would double the cost of reading")]
impl<'a, T: Real> Band<'a, T> {
    #[inline(always)]
    pub(crate) fn new(view: MatRef<'a, T>, rows: &[usize; SIDE]) -> Self {
        let mut starts = [view.as_ptr(); SIDE];
        for (start, &row) in starts.iter_mut().zip(rows) {
            assert!(row < view.nrows(), "a picked row does not exist");
            *start = start.wrapping_offset(row as isize * view.row_stride());
        }
        let adjacent = view.row_stride() == 1 && (1..SIDE).all(|i| rows[i] == rows[0] + i);
        Self { view, starts, adjacent }
    }

    /// [`SIDE`] columns from `first` on, a row at a time, if they exist and lie side by side.
    #[inline(always)]
    pub(crate) fn across(&self, first: usize) -> Option<Square<f64>> {
        if self.view.col_stride() != 1 || self.view.ncols().saturating_sub(first) < SIDE {
            return None;
        }
        let mut square = [[0.0; SIDE]; SIDE];
        for (row, start) in square.iter_mut().zip(self.starts) {
            // SAFETY: the row was checked in `new`, and the columns just now.
            *row = widen(unsafe { start.add(first).cast::<[T; SIDE]>().read() });
        }
        Some(square)
    }

    /// One column.
    #[inline(always)]
    pub(crate) fn down(&self, column: usize) -> [f64; SIDE] {
        assert!(column < self.view.ncols());
        let offset = column as isize * self.view.col_stride();
        if self.adjacent {
            // SAFETY: the column was checked just now, and `new` found its rows side by side.
            return widen(unsafe { self.starts[0].offset(offset).cast::<[T; SIDE]>().read() });
        }
        let mut gathered = [T::rounded(0.0); SIDE];
        for (value, start) in gathered.iter_mut().zip(self.starts) {
            // A volatile read keeps the compiler from the far slower gather instructions.
            // SAFETY: the row was checked in `new`, and the column just now.
            *value = unsafe { start.offset(offset).read_volatile() };
        }
        widen(gathered)
    }

    /// [`Self::across`] in any layout, with zeros past the last column.
    #[inline(always)]
    pub(crate) fn square(&self, simd: impl Simd, first: usize) -> Square<f64> {
        if let Some(square) = self.across(first) {
            return square;
        }
        let mut columns = [[0.0; SIDE]; SIDE];
        for (j, column) in (first..).zip(&mut columns) {
            if j < self.view.ncols() {
                *column = self.down(j);
            }
        }
        transpose(simd, columns)
    }
}

#[inline(always)]
fn widen<T: Real>(values: [T; SIDE]) -> [f64; SIDE] {
    let mut wide = [0.0; SIDE];
    for (wide, value) in wide.iter_mut().zip(values) {
        *wide = value.into();
    }
    wide
}
