//! Block Lanczos on matrices whose spectrum is known.

use mercer_linalg_utils::faer::{Mat, MatRef};
use mercer_linalg_utils::leading_eigen;

/// A narrow kernel's centred matrix. Every product lies in the basis, and leaves only rounding.
#[test]
fn many_equal_eigenvalues_are_found_without_the_full_decomposition() {
    let (size, count) = (1000, 60);
    let centred = |v: MatRef<'_, f64>| {
        let means = Vec::from_iter(v.col_iter().map(|column| column.sum() / size as f64));
        Ok(Mat::from_fn(size, v.ncols(), |i, j| v[(i, j)] - means[j]))
    };
    let found = leading_eigen(size, count, 0.0, centred).unwrap().expect("it settles at once");
    assert!(found.values.iter().all(|value| (value - 1.0).abs() < 1e-12));
    let products = found.vectors.transpose() * &found.vectors;
    assert!((products - Mat::<f64>::identity(count, count)).norm_max() < 1e-12);
}
