use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use mercer_core::Result;
use mercer_linalg_utils::parallel;

/// A row is explained once this little of its squared length is left: little more than rounding.
const UNEXPLAINED: f64 = 1e-14;

/// Features `L` with `LLᵀ` a Gram matrix to rounding, by pivoted Cholesky. The matrix has the diagonal
/// `lengths`, and `store` writes any one of its columns.
///
/// Gives `None` if that takes more than `most` columns, or the matrix is not positive
/// semi-definite. The Gram matrix itself is never held.
pub fn gram_factor(
    lengths: &[f64],
    store: impl Fn(usize, &mut [f64]) -> Result<()>,
    most: usize,
) -> Result<Option<Mat<f64>>> {
    let (n, mut left) = (lengths.len(), lengths.to_vec());
    let mut columns: Vec<f64> = Vec::new();
    for rank in 0.. {
        let share = |i: usize| if left[i] == 0.0 { 0.0 } else { left[i] / lengths[i].abs() };
        if (0..n).any(|i| share(i) < -1e-9) {
            break;
        }
        let pivot = (0..n).max_by(|&a, &b| share(a).total_cmp(&share(b)));
        let Some(pivot) = pivot.filter(|&pivot| share(pivot) > UNEXPLAINED) else {
            return Ok(Some(MatRef::from_column_major_slice(&columns, n, rank).to_owned()));
        };
        if rank == most {
            break;
        }
        columns.resize((rank + 1) * n, 0.0);
        let (earlier, column) = columns.split_at_mut(rank * n);
        store(pivot, column)?;
        let earlier = MatRef::from_column_major_slice(earlier, n, rank);
        parallel::update_chunks(column, parallel::chunk_for(8 * rank), |start, part| {
            let (count, pivot_row) = (part.len(), earlier.subrows(pivot, 1).transpose());
            let part = MatMut::from_column_major_slice_mut(part, count, 1);
            matmul(part, Accum::Add, earlier.subrows(start, count), pivot_row, -1.0, Par::Seq);
        });
        let length = left[pivot].sqrt();
        for (value, left) in column.iter_mut().zip(&mut left) {
            *value /= length;
            *left -= *value * *value;
        }
        left[pivot] = 0.0;
    }
    Ok(None)
}
