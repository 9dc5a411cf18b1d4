//! Block Lanczos: the leading eigenpairs of a symmetric matrix that is known only by its products.

use faer::{Mat, MatRef};
use mercer_core::{Result, random};
use rand::RngExt;

use crate::dense::{self, Spectrum};

/// A vector is found when its residual is this small beside its own eigenvalue. The eigenvalue's
/// error is of the order of the square.
const TOLERANCE: f64 = 1e-8;

/// From a Gram matrix, eigenvalues down to this share of the largest have ten correct digits.
pub(crate) const THINNEST: f64 = 1e-6;

/// The block when many vectors are wanted. A full one would make the basis ten times their number.
const MANY_AT_ONCE: usize = 24;

pub(crate) fn block_size(count: usize) -> usize {
    (count + 4).next_multiple_of(8)
}

/// The `count` greatest eigenpairs of the matrix that `times` multiplies by, with errors of about
/// `noise` on a unit vector. `None` if the full decomposition is cheaper, or has become so.
pub fn leading_eigen(
    size: usize,
    count: usize,
    noise: f64,
    times: impl Fn(MatRef<'_, f64>) -> Result<Mat<f64>>,
) -> Result<Option<Spectrum>> {
    match count > 2 * MANY_AT_ONCE && size > 8 * count {
        true => leading_eigen_narrowly(MANY_AT_ONCE, size, count, noise, times),
        false => in_blocks(block_size(count), size, count, noise, times),
    }
}

/// The same for products whose cost goes by the number of vectors: narrower blocks need fewer in all.
/// But a block finds only as many copies of an eigenvalue as it has vectors, so a run of that many
/// that are nearly equal sends the search back to full blocks.
pub(crate) fn leading_eigen_narrowly(
    block: usize,
    size: usize,
    count: usize,
    noise: f64,
    times: impl Fn(MatRef<'_, f64>) -> Result<Mat<f64>>,
) -> Result<Option<Spectrum>> {
    let may_lack_copies = |Spectrum { values, .. }: &Spectrum| {
        let is_tie = |run: &[f64]| run[0] - run[block - 1] <= 1e4 * allowed(run[0], values[0]);
        values[..count - 1].windows(block).any(is_tie)
    };
    match in_blocks(block, size, count, noise, &times)? {
        Some(found) if may_lack_copies(&found) => {
            in_blocks(block_size(count), size, count, noise, times)
        }
        found => Ok(found),
    }
}

/// The residual at which a vector with this eigenvalue is found.
fn allowed(value: f64, greatest: f64) -> f64 {
    TOLERANCE * value.max(THINNEST * greatest)
}

fn in_blocks(
    block: usize,
    size: usize,
    count: usize,
    noise: f64,
    times: impl Fn(MatRef<'_, f64>) -> Result<Mat<f64>>,
) -> Result<Option<Spectrum>> {
    let mut rng = random::stream(0, 0);
    if size <= 8 * block {
        return Ok(None);
    }
    let mut next = dense::qr_basis(Mat::from_fn(size, block, |_, _| rng.random_range(-1.0..1.0)));
    let (mut basis, mut projected) = (Mat::zeros(size, 0), Mat::zeros(0, 0));
    let mut due = (3 * count).div_ceil(block).max(3) as f64;
    for round in 1..=size / (2 * block) {
        let (last, end) = (basis.ncols(), basis.ncols() + block);
        basis.resize_with(size, end, |i, j| next[(i, j - last)]);
        let mut rest = times(next.as_ref())?;
        let along = remove_span(&mut rest, basis.as_ref());
        projected.resize_with(end, end, |i, j| along[(i.min(j), i.max(j) - last)]);

        // The small eigenproblem grows as the cube, so it is solved ever more rarely.
        if round as f64 >= due {
            due = 1.1 * round as f64;
            let ritz = dense::symmetric_eigen(projected.as_ref())?.truncated(count);
            let residuals = dense::product(rest.as_ref(), ritz.vectors.subrows(last, block));
            let most = |j: usize| noise.max(allowed(ritz.values[j], ritz.values[0]));
            if (0..count).all(|j| residuals.col(j).norm_l2() <= most(j)) {
                return Ok(Some(Spectrum {
                    vectors: dense::product(basis.as_ref(), ritz.vectors.as_ref()),
                    ..ritz
                }));
            }
        }
        // Where the rest is only rounding, it lies almost wholly in the basis, and so would its
        // normalised columns.
        remove_span(&mut rest, basis.as_ref());
        next = dense::qr_basis(rest);
        remove_span(&mut next, basis.as_ref());
        next = dense::qr_basis(next);
    }
    Ok(None)
}

/// Subtracts the part of each column that lies in the basis, and gives its coordinates.
fn remove_span(columns: &mut Mat<f64>, basis: MatRef<'_, f64>) -> Mat<f64> {
    let along = dense::product(basis.transpose(), columns.as_ref());
    dense::add_product(columns.as_mut(), -1.0, basis, along.as_ref());
    along
}
