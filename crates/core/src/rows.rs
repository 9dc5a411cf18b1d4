use faer::{Mat, MatRef};

/// A number that data may be stored as: `f32` or `f64`.
pub trait Real: Copy + Into<f64> + Send + Sync + 'static {
    /// The nearest value of this type.
    fn rounded(value: f64) -> Self;
    /// The view, tagged with its type.
    fn tag(view: MatRef<'_, Self>) -> Matrix<'_>;
}

impl Real for f32 {
    #[inline(always)]
    fn rounded(value: f64) -> Self {
        value as f32
    }
    fn tag(view: MatRef<'_, Self>) -> Matrix<'_> {
        Matrix::F32(view)
    }
}

impl Real for f64 {
    #[inline(always)]
    fn rounded(value: f64) -> Self {
        value
    }
    fn tag(view: MatRef<'_, Self>) -> Matrix<'_> {
        Matrix::F64(view)
    }
}

/// The storage behind [`Rows`].
#[derive(Clone, Copy, Debug)]
pub enum Matrix<'a> {
    /// Single precision.
    F32(MatRef<'a, f32>),
    /// Double precision.
    F64(MatRef<'a, f64>),
}

/// A borrowed data set, a row per sample: `f32` or `f64`, with any strides, or a selection of rows.
///
/// Any faer matrix or view converts to it without a copy. Because the number type is a tag and not
/// a type parameter, each algorithm is compiled once and one model serves both precisions.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    matrix: Matrix<'a>,
    selection: Option<(&'a Rows<'a>, &'a [usize])>,
}

impl<'a> Rows<'a> {
    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        match (self.selection, self.matrix) {
            (Some((_, picked)), _) => picked.len(),
            (None, Matrix::F32(view)) => view.nrows(),
            (None, Matrix::F64(view)) => view.nrows(),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        match self.matrix {
            Matrix::F32(view) => view.ncols(),
            Matrix::F64(view) => view.ncols(),
        }
    }

    /// The given rows, in the given order. Reading one that does not exist panics, as indexing does.
    #[inline]
    pub fn pick(&'a self, rows: &'a [usize]) -> Self {
        Self { matrix: self.matrix, selection: Some((self, rows)) }
    }

    /// A range of the columns. Naming one that does not exist panics, as indexing does.
    #[inline]
    pub fn columns(&self, range: std::ops::Range<usize>) -> Self {
        let matrix = match self.matrix {
            Matrix::F32(view) => Matrix::F32(view.subcols(range.start, range.len())),
            Matrix::F64(view) => Matrix::F64(view.subcols(range.start, range.len())),
        };
        Self { matrix, ..*self }
    }

    /// The storage, which [`Self::locate`] indexes.
    #[inline]
    pub fn matrix(&self) -> Matrix<'a> {
        self.matrix
    }

    /// Where a row is in the storage.
    #[inline(always)]
    pub fn locate(&self, mut row: usize) -> usize {
        let mut rows = self;
        while let Some((parent, picked)) = rows.selection {
            (rows, row) = (parent, picked[row]);
        }
        row
    }

    /// Where the first rows of a range are. If it has too few, but some, the last is repeated.
    #[inline(always)]
    pub fn locate_several<const N: usize>(&self, range: std::ops::Range<usize>) -> [usize; N] {
        let mut located = std::array::from_fn(|i| (range.start + i).min(range.end - 1));
        let mut rows = self;
        while let Some((parent, picked)) = rows.selection {
            located.iter_mut().for_each(|row| *row = picked[*row]);
            rows = parent;
        }
        located
    }

    /// Calls `visit` with each item and the value in the matching column of a row.
    #[inline(always)]
    pub fn zip<I: IntoIterator>(&self, row: usize, items: I, visit: impl FnMut(I::Item, f64)) {
        match self.matrix {
            Matrix::F32(view) => zip_row(view, self.locate(row), items, visit),
            Matrix::F64(view) => zip_row(view, self.locate(row), items, visit),
        }
    }

    /// Copies a row into `out`.
    #[inline(always)]
    pub fn read(&self, row: usize, out: &mut [f64]) {
        self.zip(row, out, |slot, value| *slot = value);
    }

    /// One value.
    #[inline(always)]
    pub fn value(&self, row: usize, column: usize) -> f64 {
        match self.matrix {
            Matrix::F32(view) => view[(self.locate(row), column)].into(),
            Matrix::F64(view) => view[(self.locate(row), column)],
        }
    }

    /// A copy of a row.
    pub fn row(&self, row: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.width()];
        self.read(row, &mut values);
        values
    }
}

#[inline(always)]
fn zip_row<T: Real, I: IntoIterator>(
    view: MatRef<'_, T>,
    row: usize,
    items: I,
    mut visit: impl FnMut(I::Item, f64),
) {
    let row = view.row(row);
    // Only a loop over a slice vectorises.
    if let Some(contiguous) = row.try_as_row_major() {
        for (item, &value) in items.into_iter().zip(contiguous.as_slice()) {
            visit(item, value.into());
        }
    } else {
        for (item, column) in items.into_iter().zip(0..row.ncols()) {
            visit(item, row[column].into());
        }
    }
}

impl<'a, T: Real> From<MatRef<'a, T>> for Rows<'a> {
    fn from(view: MatRef<'a, T>) -> Self {
        Self { matrix: T::tag(view), selection: None }
    }
}

impl<'a, T: Real> From<&'a Mat<T>> for Rows<'a> {
    fn from(matrix: &'a Mat<T>) -> Self {
        matrix.as_ref().into()
    }
}
