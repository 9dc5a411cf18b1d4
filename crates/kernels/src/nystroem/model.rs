use faer::{Mat, MatMut, MatRef};
use mercer_core::{Error, Result, RowMajor, Rows, Transform, check};
use mercer_linalg_utils::{dense, parallel};

use crate::{Expansion, FeatureSpace, Kernel, KernelSums, Term};

/// A landmark adds nothing once this little of its squared length is left.
pub(crate) const UNEXPLAINED: f64 = 1e-13;

/// The rows that are mapped at a time.
const BLOCK: usize = 256;

/// A fitted Nyström map, `φ(x) = L⁻¹ k(Z, x)` with `LLᵀ = k(Z, Z)`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NystroemModel {
    pub(super) space: FeatureSpace,
    pub(super) landmarks: RowMajor,
    /// `L⁻¹`, which is lower triangular.
    pub(super) whitening: RowMajor,
}

impl NystroemModel {
    /// Pivoting puts the most telling landmarks first, and shows which of them add nothing.
    pub(super) fn spanning(space: &FeatureSpace, rows: Rows<'_>) -> Result<Self> {
        let indefinite = || Error::parameter("the kernel", "indefinite", "positive semi-definite");
        let lengths = space.diagonal(rows)?;
        if lengths.iter().any(|&length| length < 0.0) {
            return Err(indefinite());
        }
        let real: Vec<usize> = (0..rows.len()).filter(|&row| lengths[row].is_normal()).collect();
        if real.is_empty() {
            let (landmarks, whitening) =
                (RowMajor::copy_of(rows.pick(&[0])), RowMajor::zeros(1, 1));
            return Ok(Self { space: space.clone(), landmarks, whitening });
        }
        let (rows, scales) =
            (rows.pick(&real), Vec::from_iter(real.iter().map(|&row| lengths[row].sqrt().recip())));
        let gram = space.matrix(rows, rows)?;
        let cosine = |i, j| if i == j { 1.0 } else { gram[(i, j)] * scales[i] * scales[j] };
        let cosines = Mat::from_fn(rows.len(), rows.len(), cosine);
        let (order, upper) =
            dense::pivoted_cholesky(cosines, UNEXPLAINED).ok_or_else(indefinite)?;
        let kept = &order[..upper.nrows()];
        let inverse = dense::invert_upper(upper.subcols(0, kept.len()));
        let mut whitening = RowMajor::copy_of(inverse.transpose().into());
        for row in whitening.iter_mut() {
            row.iter_mut().zip(kept).for_each(|(entry, &landmark)| *entry *= scales[landmark]);
        }
        Ok(Self { space: space.clone(), landmarks: RowMajor::copy_of(rows.pick(kept)), whitening })
    }

    /// The landmarks that were kept: one for each feature.
    pub fn landmarks(&self) -> MatRef<'_, f64> {
        self.landmarks.view()
    }

    /// The kernel, with the `gamma` that was used.
    pub fn kernel(&self) -> &Kernel {
        self.space.kernel()
    }

    /// The functions `w·φ(x)`, for each column `w`. Each costs a row `O(Md)`, with no `M²`.
    pub fn expansion(&self, weights: MatRef<'_, f64>) -> Expansion {
        let coefficients = dense::product(self.whitening.view().transpose(), weights);
        Expansion::new(&self.space, self.landmarks.rows(), coefficients.as_ref())
    }

    /// Weighted sums of the features of some checked rows, a column for each output.
    pub fn combine(&self, rows: Rows<'_>, outputs: usize, terms: Vec<Term>) -> Result<Mat<f64>> {
        let sums = KernelSums::new(&self.space, rows, outputs, terms)?;
        Ok(self.whitened(sums.evaluate(self.landmarks.rows())?.as_ref()))
    }

    /// `L⁻¹` times some columns.
    pub(super) fn whitened(&self, columns: MatRef<'_, f64>) -> Mat<f64> {
        let mut product = Mat::zeros(columns.nrows(), columns.ncols());
        dense::add_lower_product(product.as_mut(), self.whitening.view(), columns);
        product
    }

    /// Adds the features of some checked rows to a matrix with a row for each, on all threads.
    pub(crate) fn add_features(&self, x: Rows<'_>, out: MatMut<'_, f64>) -> Result<()> {
        let tasks = parallel::update_rows(out, BLOCK, |start, out| {
            let some = Vec::from_iter(start..start + out.nrows());
            let values = self.space.matrix(x.pick(&some), self.landmarks.rows())?;
            dense::add_lower_product(
                out.transpose_mut(),
                self.whitening.view(),
                values.transpose(),
            );
            Ok(())
        });
        tasks.into_iter().collect()
    }
}

impl Transform for NystroemModel {
    fn transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let (x, count) = (x.into(), self.landmarks.len());
        self.space.check(x)?;
        let sized = self.whitening.view().shape() == (count, count);
        check::intact(
            sized && self.landmarks.width() == x.width(),
            "its landmarks are the wrong shape",
        )?;
        check::memory("the features", x.len(), count)?;
        let mut features = Mat::zeros(x.len(), count);
        self.add_features(x, features.as_mut())?;
        (0..count).try_for_each(|j| check::no_overflow("a feature", features.col_as_slice(j)))?;
        Ok(features)
    }
}
