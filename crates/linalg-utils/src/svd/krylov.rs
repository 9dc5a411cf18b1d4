//! Block Lanczos on the smaller Gram matrix, which is never formed.

use faer::Mat;
use mercer_core::{Result, Rows, Weights};

use super::lines::TOGETHER;
use super::thin::Centred;
use crate::dense::Spectrum;
use crate::lanczos::{block_size, leading_eigen_narrowly};

/// Whether a dozen rounds would cost less than the Gram matrix and all its eigenvectors.
pub(super) fn pays(n: usize, d: usize, count: usize) -> bool {
    let (short, long, block) = (n.min(d) as f64, n.max(d) as f64, block_size(count) as f64);
    short > 16.0 * block && 12.0 * (3.0 * block + 16.0) * long < short * (long / 2.0 + 20.0 * short)
}

/// The leading eigenpairs of `AᵀA`, or of `AAᵀ` if that is smaller. `None` if they have not settled
/// by the time that the full decomposition would have been cheaper.
pub(super) fn leading(
    rows: Rows<'_>,
    mean: &[f64],
    weights: Weights<'_>,
    count: usize,
) -> Result<Option<Spectrum>> {
    let (data, n, d) = (Centred::new(rows, mean, weights), rows.len(), rows.width());
    let block = count.div_ceil(2).next_multiple_of(TOGETHER);
    leading_eigen_narrowly(block, n.min(d), count, 0.0, |vectors| {
        Ok(if n >= d {
            data.transpose_times(data.times(vectors).as_ref())
        } else {
            data.times(data.transpose_times(vectors).as_ref())
        })
    })
}

/// Turns eigenvectors `u` of `AAᵀ` into those of `AᵀA`, which are `Aᵀu / σ`.
pub(super) fn to_right_vectors(
    rows: Rows<'_>,
    mean: &[f64],
    weights: Weights<'_>,
    left: Spectrum,
) -> Spectrum {
    let scaled = Mat::from_fn(rows.len(), left.values.len(), |i, j| {
        left.vectors[(i, j)] / left.values[j].sqrt()
    });
    Spectrum { vectors: Centred::new(rows, mean, weights).transpose_times(scaled.as_ref()), ..left }
}
