//! One-sided Jacobi: the SVD whose small values keep their digits when columns differ hugely in size
//! (Demmel and Veselić). It is several times slower than the usual one.

use faer::{Mat, MatRef};

use crate::dense::{self, Spectrum};
use crate::products::dot;
use crate::row_space;

const MOST_SWEEPS: usize = 30;

/// The singular values and right vectors of a matrix whose columns have errors of length `noise`.
pub(super) fn right_singular(matrix: MatRef<'_, f64>, noise: &[f64]) -> Spectrum {
    let mut vectors = row_space(matrix, noise);
    let (mut columns, rank) =
        (dense::qr_triangle(dense::product(matrix, vectors.as_ref())), vectors.ncols());
    for _ in 0..MOST_SWEEPS {
        let pairs = (0..rank).flat_map(|i| (i + 1..rank).map(move |j| (i, j)));
        if pairs.filter(|&(i, j)| make_orthogonal(&mut columns, &mut vectors, i, j)).count() == 0 {
            break;
        }
    }
    let mut order: Vec<(f64, usize)> =
        columns.col_iter().map(|column| column.norm_l2()).zip(0..).collect();
    order.sort_by(|a, b| b.0.total_cmp(&a.0));

    // Directions outside the rows' span complete the set, with the value 0.
    let (d, count) = (matrix.ncols(), matrix.nrows().min(matrix.ncols()));
    let mut all =
        dense::qr_basis(Mat::from_fn(
            d,
            count,
            |i, j| if j < rank { vectors[(i, j)] } else { 0.0 },
        ));
    order
        .iter()
        .enumerate()
        .for_each(|(j, &(_, from))| all.col_mut(j).copy_from(vectors.col(from)));
    Spectrum {
        values: (0..count).map(|j| order.get(j).map_or(0.0, |found| found.0)).collect(),
        vectors: all,
    }
}

/// Rotates two columns, and the vectors alike. False if they were orthogonal to rounding already.
fn make_orthogonal(columns: &mut Mat<f64>, vectors: &mut Mat<f64>, i: usize, j: usize) -> bool {
    let (a, b) = (columns.col_as_slice(i), columns.col_as_slice(j));
    let (aa, bb, ab) = (dot(a, a), dot(b, b), dot(a, b));
    if ab.abs() <= 1e-15 * aa.sqrt() * bb.sqrt() {
        return false;
    }
    let cotangent = (bb - aa) / (2.0 * ab);
    let tangent = (cotangent + cotangent.hypot(1.0).copysign(cotangent)).recip();
    let cosine = tangent.hypot(1.0).recip();
    for matrix in [columns, vectors] {
        let (a, b) = matrix.two_cols_mut(i, j);
        faer::zip!(a, b).for_each(|faer::unzip!(a, b)| {
            (*a, *b) = (cosine * (*a - tangent * *b), cosine * (tangent * *a + *b))
        });
    }
    true
}
