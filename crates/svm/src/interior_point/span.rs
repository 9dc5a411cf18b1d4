//! The directions in which the rows really differ.

use faer::Mat;
use mercer_core::{Rows, Weights};
use mercer_linalg_utils::{Factor, Moments, Scatter, dense};

/// Orthonormal columns that span the centred rows, if some varying column is a combination of others.
///
/// The optimal `w` lies in that span, so the problem is the same in these coordinates.
pub(super) fn basis_if_thin(rows: Rows<'_>, moments: &Moments) -> Option<Mat<f64>> {
    // With the widest columns first, no column is ever expressed through far narrower ones.
    let (variances, rounding) = (moments.variances(), moments.rounding(rows));
    let mut order: Vec<usize> = (0..rows.width()).filter(|&j| variances[j] > 0.0).collect();
    order.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));
    let root = Scatter::root(&[rows], Weights::default());
    let root = Mat::from_fn(root.nrows(), order.len(), |i, j| root[(i, order[j])]);
    let factor = Factor::of_root(root, &order.iter().map(|&j| rounding[j]).collect::<Vec<_>>());

    (1..order.len()).contains(&factor.kept().len()).then(|| {
        let sorted = dense::qr_basis(factor.echelon().transpose().to_owned());
        let mut basis = Mat::zeros(rows.width(), sorted.ncols());
        order.iter().zip(sorted.row_iter()).for_each(|(&j, row)| basis.row_mut(j).copy_from(row));
        basis
    })
}
