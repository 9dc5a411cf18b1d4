//! faer's products and factorisations, on the calling thread but for large products.
//!
//! faer's own short forms split work by the thread count, which would change the last bits.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor as llt;
use faer::linalg::cholesky::llt_pivoting::factor as pivoted;
use faer::linalg::qr::no_pivoting::factor as qr;
use faer::linalg::{evd, householder, matmul, svd as faer_svd, triangular_inverse};
use faer::traits::RealField;
use faer::{Accum, Conj, Mat, MatMut, MatRef, Par};
use mercer_core::{Error, Result};

pub use crate::triangle::qr_triangle;

/// A product of more multiply-adds than this is cut in two, if that leaves halves of this many lines.
const LARGE_PRODUCT: usize = 1 << 26;
const LEAST_LINES: usize = 96;

/// `a b`.
pub fn product(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Mat<f64> {
    let mut product = Mat::zeros(a.nrows(), b.ncols());
    add_product(product.as_mut(), 1.0, a, b);
    product
}

/// Adds `factor · a b` to `sum`.
pub fn add_product(sum: MatMut<'_, f64>, factor: f64, a: MatRef<'_, f64>, b: MatRef<'_, f64>) {
    let (rows, columns) = sum.shape();
    if rows * columns * a.ncols() <= LARGE_PRODUCT || rows.max(columns) < 2 * LEAST_LINES {
        matmul::matmul(sum, Accum::Add, a, b, factor, Par::Seq);
    } else if rows >= columns {
        let ((top, bottom), (upper, lower)) =
            (sum.split_at_row_mut(rows / 2), a.split_at_row(rows / 2));
        rayon::join(
            || add_product(top, factor, upper, b),
            || add_product(bottom, factor, lower, b),
        );
    } else {
        let ((left, right), (first, last)) =
            (sum.split_at_col_mut(columns / 2), b.split_at_col(columns / 2));
        rayon::join(|| add_product(left, factor, a, first), || add_product(right, factor, a, last));
    }
}

/// `a v`.
pub fn times(a: MatRef<'_, f64>, v: &[f64]) -> Vec<f64> {
    product(a, column(v)).col_as_slice(0).to_vec()
}

/// A slice as a matrix of one column.
pub fn column<T>(values: &[T]) -> MatRef<'_, T> {
    MatRef::from_column_major_slice(values, values.len(), 1)
}

/// A slice as a matrix of one row.
pub fn row<T>(values: &[T]) -> MatRef<'_, T> {
    column(values).transpose()
}

/// A diagonal matrix.
pub fn diagonal(size: usize, entry: impl Fn(usize) -> f64) -> Mat<f64> {
    Mat::from_fn(size, size, |i, j| if i == j { entry(i) } else { 0.0 })
}

/// Some equally wide matrices, one above another.
pub fn stack(parts: &[MatRef<'_, f64>]) -> Mat<f64> {
    let height = parts.iter().map(|part| part.nrows()).sum();
    let (mut stacked, mut top) =
        (Mat::zeros(height, parts.first().map_or(0, |part| part.ncols())), 0);
    for part in parts {
        stacked.subrows_mut(top, part.nrows()).copy_from(part);
        top += part.nrows();
    }
    stacked
}

/// The upper triangular `R` with `RᵀR = matrix`, if that is positive definite.
pub fn cholesky(mut matrix: Mat<f64>) -> Option<Mat<f64>> {
    cholesky_in_place(matrix.as_mut()).then(|| {
        for j in 0..matrix.ncols() {
            for i in 0..j {
                matrix[(i, j)] = std::mem::take(&mut matrix[(j, i)]);
            }
        }
        matrix
    })
}

/// Replaces the lower triangle by `Rᵀ`, and says whether the matrix was positive definite.
pub(crate) fn cholesky_in_place<T: RealField>(matrix: MatMut<'_, T>) -> bool {
    let needs = llt::cholesky_in_place_scratch::<T>(matrix.nrows(), Par::Seq, Default::default());
    let mut memory = MemBuffer::new(needs);
    let stack = MemStack::new(&mut memory);
    llt::cholesky_in_place(matrix, Default::default(), Par::Seq, stack, Default::default()).is_ok()
}

/// An order of the columns of a matrix with ones on its diagonal, and the `R` in that order. Each
/// step takes the column of which most is unexplained, until that is below `least`. Gives `None` if
/// the matrix is plainly not positive semi-definite.
pub fn pivoted_cholesky(mut matrix: Mat<f64>, least: f64) -> Option<(Vec<usize>, Mat<f64>)> {
    let d = matrix.nrows();
    let (mut order, mut places) = (vec![0; d], vec![0; d]);
    let needs = pivoted::cholesky_in_place_scratch::<usize, f64>(d, Par::Seq, Default::default());
    let (outcome, _) = pivoted::cholesky_in_place(
        matrix.as_mut(),
        &mut order,
        &mut places,
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(needs)),
        Default::default(),
    )
    .ok()?;
    let rank = (0..outcome.rank).take_while(|&j| matrix[(j, j)].powi(2) > least).count();
    let upper = upper_triangle(matrix.transpose(), rank);
    let overexplained = upper.col_iter().any(|column| column.squared_norm_l2() > 1.0 + 1e-6);
    (!overexplained).then_some((order, upper))
}

/// Adds `a b` to `sum`, reading only the lower triangle of `a`.
pub fn add_lower_product(sum: MatMut<'_, f64>, a: MatRef<'_, f64>, b: MatRef<'_, f64>) {
    use matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
    matmul::triangular::matmul(
        sum,
        Rectangular,
        Accum::Add,
        a,
        TriangularLower,
        b,
        Rectangular,
        1.0,
        Par::Seq,
    );
}

/// The inverse of an upper triangular matrix.
pub fn invert_upper(upper: MatRef<'_, f64>) -> Mat<f64> {
    let mut inverse = Mat::zeros(upper.nrows(), upper.ncols());
    triangular_inverse::invert_upper_triangular(inverse.as_mut(), upper, Par::Seq);
    inverse
}

/// The `Q` of a tall matrix's QR factorisation: orthonormal columns that span at least as much.
pub fn qr_basis(mut matrix: Mat<f64>) -> Mat<f64> {
    let (n, d) = matrix.shape();
    let (factors, mut basis) = (reflect(matrix.as_mut()), Mat::identity(n, d));
    let needs = householder::apply_block_householder_sequence_on_the_left_in_place_scratch::<f64>(
        n,
        factors.nrows(),
        d,
    );
    householder::apply_block_householder_sequence_on_the_left_in_place_with_conj(
        matrix.as_ref(),
        factors.as_ref(),
        Conj::No,
        basis.as_mut(),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(needs)),
    );
    basis
}

fn reflect(matrix: MatMut<'_, f64>) -> Mat<f64> {
    let (n, d) = matrix.shape();
    let size = qr::recommended_block_size::<f64>(n, d);
    let mut memory =
        MemBuffer::new(qr::qr_in_place_scratch::<f64>(n, d, size, Par::Seq, Default::default()));
    let mut factors = Mat::zeros(size, n.min(d));
    qr::qr_in_place(
        matrix,
        factors.as_mut(),
        Par::Seq,
        MemStack::new(&mut memory),
        Default::default(),
    );
    factors
}

pub(crate) fn upper_triangle(matrix: MatRef<'_, f64>, rows: usize) -> Mat<f64> {
    Mat::from_fn(rows, matrix.ncols(), |i, j| if i <= j { matrix[(i, j)] } else { 0.0 })
}

/// Eigenvalues or singular values, descending, each with a unit vector in a column.
#[derive(Clone, Debug)]
pub struct Spectrum {
    /// The values, descending.
    pub values: Vec<f64>,
    /// A column for each value.
    pub vectors: Mat<f64>,
}

impl Spectrum {
    /// Keeps the `count` greatest.
    pub fn truncated(mut self, count: usize) -> Self {
        self.values.truncate(count);
        Self { vectors: self.vectors.subcols(0, self.values.len()).to_owned(), ..self }
    }
}

/// The eigenvalues and eigenvectors of a symmetric matrix, from its lower triangle.
pub fn symmetric_eigen(matrix: MatRef<'_, f64>) -> Result<Spectrum> {
    let (d, (matrix, size)) = (matrix.nrows(), normalised(matrix)?);
    let (mut values, mut vectors) = (Diag::zeros(d), Mat::zeros(d, d));
    let needs = evd::self_adjoint_evd_scratch::<f64>(
        d,
        evd::ComputeEigenvectors::Yes,
        Par::Seq,
        Default::default(),
    );
    let mut memory = MemBuffer::new(needs);
    let stack = MemStack::new(&mut memory);
    evd::self_adjoint_evd(
        matrix.as_ref(),
        values.as_mut(),
        Some(vectors.as_mut()),
        Par::Seq,
        stack,
        Default::default(),
    )
    .map_err(|_| Error::Precision("the eigenvalues"))?;
    let values = values.column_vector().iter().rev().map(|value| value * size).collect();
    Ok(Spectrum { values, vectors: vectors.as_ref().reverse_cols().to_owned() })
}

/// The singular values and right singular vectors.
pub fn right_singular(matrix: MatRef<'_, f64>) -> Result<Spectrum> {
    let ((n, d), (matrix, size)) = (matrix.shape(), normalised(matrix)?);
    let (mut values, mut vectors) = (Diag::zeros(n.min(d)), Mat::zeros(d, n.min(d)));
    let (no, thin) = (faer_svd::ComputeSvdVectors::No, faer_svd::ComputeSvdVectors::Thin);
    let mut memory =
        MemBuffer::new(faer_svd::svd_scratch::<f64>(n, d, no, thin, Par::Seq, Default::default()));
    let stack = MemStack::new(&mut memory);
    faer_svd::svd(
        matrix.as_ref(),
        values.as_mut(),
        None,
        Some(vectors.as_mut()),
        Par::Seq,
        stack,
        Default::default(),
    )
    .map_err(|_| Error::Precision("the singular values"))?;
    Ok(Spectrum {
        values: values.column_vector().iter().map(|value| value * size).collect(),
        vectors,
    })
}

/// The matrix over a power of two near its size, so that the iterations square nothing out of range.
fn normalised(matrix: MatRef<'_, f64>) -> Result<(Mat<f64>, f64)> {
    if !matrix.is_all_finite() {
        return Err(Error::Overflow("a sum of squares"));
    }
    let size = Some(matrix.norm_max())
        .filter(|size| size.is_normal())
        .map_or(1.0, |size| size.log2().floor().exp2());
    Ok((matrix / size, size))
}
