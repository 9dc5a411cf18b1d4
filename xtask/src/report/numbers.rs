//! From matrices to what templates and results take.

use mercer_linalg_utils::dense::column;
use mercer_linalg_utils::faer::Mat;

/// The rows, as nested lists.
pub(super) fn rows(x: &Mat<f64>) -> Vec<Vec<f64>> {
    x.row_iter().map(|row| row.iter().copied().collect()).collect()
}

/// From each row's squared distances to two means: positive where the second is nearer.
pub(super) fn second_is_nearer(distances: Mat<f64>) -> Vec<f64> {
    distances.row_iter().map(|row| row[0] - row[1]).collect()
}

/// The largest difference between matching entries.
pub(super) fn gap(a: &[f64], b: &[f64]) -> f64 {
    (column(a) - column(b)).norm_max()
}
