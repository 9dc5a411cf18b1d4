//! The `R` of a QR factorisation, with an error of a few roundings in each column.
//!
//! faer's own QR passes over a column once less than `16nε` of it is left. That error is large enough
//! to hide an exact dependence among later columns, so its reflections are put together here.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::householder;
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::{Conj, Mat, MatMut, MatRef, Par};

use crate::dense::{add_product, upper_triangle};

/// The `R` of the QR factorisation, with no more rows than columns.
pub fn qr_triangle(mut matrix: Mat<f64>) -> Mat<f64> {
    let (n, d) = matrix.shape();
    let (size, step) = (n.min(d), recommended_block_size::<f64>(n, d).max(1));
    let columns = matrix.col_iter().take(size);
    let noise = Vec::from_iter(columns.map(|column| f64::EPSILON * column.norm_l2()));
    let mut memory = MemBuffer::new(
        householder::apply_block_householder_transpose_on_the_left_in_place_scratch::<f64>(
            n, step, d,
        ),
    );
    for (start, noise) in (0..).step_by(step).zip(noise.chunks(step)) {
        let mut factor = Mat::zeros(noise.len(), noise.len());
        let rest = matrix.get_mut(start.., start..);
        reflect(rest, noise, factor.as_mut(), MemStack::new(&mut memory));
    }
    upper_triangle(matrix.as_ref(), size)
}

/// Makes a triangle of the first columns, one for each `noise`, and reflects the others alike. The
/// reflections' vectors `V` go below the diagonal, and `factor` gets the `T` of `I − VT⁻¹Vᵀ`.
fn reflect(
    matrix: MatMut<'_, f64>,
    noise: &[f64],
    mut factor: MatMut<'_, f64>,
    stack: &mut MemStack,
) {
    let (count, half) = (noise.len(), noise.len() / 2);
    let (mut panel, others) = matrix.split_at_col_mut(count);
    if count == 1 {
        let (mut head, tail) = panel.as_mut().col_mut(0).split_at_row_mut(1);
        let found = householder::make_householder_in_place(&mut head[0], tail);
        // Reflecting mere rounding again and again would lead to subnormal numbers, which are slow.
        factor[(0, 0)] = if found.norm > noise[0] { found.tau } else { f64::INFINITY };
    } else {
        let (first, between, _, second) = factor.as_mut().split_at_mut(half, half);
        reflect(panel.as_mut(), &noise[..half], first, stack);
        reflect(panel.as_mut().get_mut(half.., half..), &noise[half..], second, stack);
        let (earlier, later) = panel.as_ref().get(half.., ..).split_at_col(half);
        add_overlaps(between, earlier, later);
    }
    if others.ncols() > 0 {
        householder::apply_block_householder_transpose_on_the_left_in_place_with_conj(
            panel.as_ref(),
            factor.as_ref(),
            Conj::No,
            others,
            Par::Seq,
            stack,
        );
    }
}

/// The dot products of earlier vectors with later ones, whose ones and zeros are not stored.
fn add_overlaps(mut sum: MatMut<'_, f64>, earlier: MatRef<'_, f64>, later: MatRef<'_, f64>) {
    let count = later.ncols();
    let (top, below) = earlier.split_at_row(count);
    let corner =
        Mat::from_fn(count, count, |i, j| if i > j { later[(i, j)] } else { (i == j).into() });
    add_product(sum.as_mut(), 1.0, top.transpose(), corner.as_ref());
    add_product(sum, 1.0, below.transpose(), later.get(count.., ..));
}
