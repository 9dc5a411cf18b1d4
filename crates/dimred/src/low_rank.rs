use faer::Mat;
use mercer_core::{Context, Result, RowMajor, Rows, Sample, check};
use mercer_linalg_utils::dense;

/// A matrix's best approximation of low rank.
#[derive(Clone, Debug)]
pub struct LowRank {
    /// The approximation.
    pub matrix: Mat<f64>,
    /// All the singular values of the original, descending.
    pub singular_values: Vec<f64>,
    /// The Frobenius norm of the difference: the length of the singular values left out.
    pub error: f64,
}

/// The matrix of rank at most `rank` that is nearest to `x`, in the Frobenius and the spectral norm:
/// its truncated SVD (Eckart and Young). Nothing is centred; [`Pca`](crate::Pca) does that.
///
/// # Cost
///
/// A whole SVD: `O(nd · min(n, d))`, on a few copies of the matrix.
///
/// # Errors
///
/// Only those of [every estimator](crate#errors).
///
/// # Example
///
/// ```
/// use mercer_dimred::prelude::*;
///
/// let best = best_rank_approximation(&mat![[3.0, 0.0], [0.0, 2.0]], 1)?;
/// assert!((best.matrix - mat![[3.0, 0.0], [0.0, 0.0]]).norm_max() < 1e-15 && best.error == 2.0);
/// # Ok::<(), Error>(())
/// ```
pub fn best_rank_approximation<'a>(x: impl Into<Rows<'a>>, rank: usize) -> Result<LowRank> {
    let x = x.into();
    Sample::new(x, Context::default())?;
    check::memory("the decomposition", 6 * x.len(), x.width())?;
    let x = RowMajor::copy_of(x);
    let dense::Spectrum { values, vectors } = dense::right_singular(x.view())?;
    let kept = vectors.subcols(0, rank.min(values.len()));
    Ok(LowRank {
        matrix: dense::product(dense::product(x.view(), kept).as_ref(), kept.transpose()),
        error: dense::column(&values[kept.ncols()..]).norm_l2(),
        singular_values: values,
    })
}
