use faer::{Mat, MatRef};
use mercer_core::{
    Chain, Classes, Context, Fit, Result, RowMajor, Rows, Sample, Stage, Transform, Weights, check,
};
use mercer_linalg_utils::products::{centred, dot};
use mercer_linalg_utils::{AffineMap, ClassSummary, Detail, Grouped, Moments, Shrinkage, dense};

use crate::components::{orient, reverse};

/// The two parts of labelled rows' scatter, neither divided by anything.
#[derive(Clone, Debug)]
pub struct ClassScatter {
    /// The classes' means, one to a row, in sorted order.
    pub means: Mat<f64>,
    /// `Σᵢ (xᵢ − μ(i))(xᵢ − μ(i))ᵀ`, where `μ(i)` is the mean of row `i`'s class.
    pub within: Mat<f64>,
    /// `Σ꜀ n꜀ (μ꜀ − μ)(μ꜀ − μ)ᵀ`.
    pub between: Mat<f64>,
}

impl ClassScatter {
    /// In one pass over the rows.
    pub fn of<'a, L: PartialOrd + Clone>(x: impl Into<Rows<'a>>, y: &[L]) -> Result<Self> {
        let sample = Sample::deferred(x.into(), Context::default())?;
        let Classes { names, codes } = Classes::of(&sample.keep("labels", y)?)?;
        let groups = Grouped::new(&sample, &codes, names.len(), Detail::Pooled)?;
        let between = groups.between_root();
        Ok(Self {
            means: groups.means().view().to_owned(),
            between: dense::product(between.transpose(), between.as_ref()),
            within: groups.within,
        })
    }
}

/// Fisher's linear discriminants: the directions `w` that maximise `wᵀS_B w / wᵀS_W w`, the scatter
/// between the classes over that within them.
///
/// `k` classes have at most `k − 1`. Scores are centred and, without shrinkage, uncorrelated with
/// variance 1 within the classes (divisor `n`). Along each direction, the last class lies above the
/// first. Columns that are combinations of others are passed over. The classifier that goes with it
/// is `GaussianClassifier`, in `mercer-estimators`.
///
/// # Cost
///
/// `O(nd² + d³)`.
///
/// # Errors
///
/// - [`Error::SingularWithin`](crate::Error::SingularWithin) if a column has no spread within the
///   classes yet tells them apart, unless shrinkage mends it.
/// - [`Error::OneClass`](crate::Error::OneClass) if all the labels are the same.
/// - [`Error::Parameter`](crate::Error::Parameter) if there are more components than `k − 1` or the
///   independent columns, the shrinkage is not from 0 to 1, or there are over 1,000 classes.
///
/// # Example
///
/// ```
/// use mercer_dimred::prelude::*;
///
/// // The first column varies most, but only the second tells the classes apart.
/// let x = mat![[-9.0, 0.0], [9.0, 0.0], [0.0, 1.0], [-9.0, 5.0], [9.0, 5.0], [0.0, 6.0]];
/// let model = FisherLda::new().fit(&x, &[0, 0, 0, 1, 1, 1])?;
/// assert!(model.directions()[(0, 0)].abs() < 1e-15);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct FisherLda {
    components: Option<usize>,
    shrinkage: Shrinkage,
}

impl FisherLda {
    /// Keeps every direction.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only this many.
    pub fn components(self, components: usize) -> Self {
        Self { components: Some(components), ..self }
    }

    /// Shrinks `S_W`.
    pub fn shrinkage(self, shrinkage: Shrinkage) -> Self {
        Self { shrinkage, ..self }
    }

    /// Fits to the rows that a summary stands for. Ledoit and Wolf's shrinkage is then an error.
    pub fn fit_summary<L: PartialOrd + Clone>(
        &self,
        summary: &ClassSummary<L>,
    ) -> Result<FisherLdaModel> {
        Classes::to_tell_apart(summary.classes())?;
        self.for_groups(&Grouped::of_summary(summary, Detail::Pooled)?)
    }

    fn for_groups(&self, groups: &Grouped<'_>) -> Result<FisherLdaModel> {
        let whitening = groups.pooled_whitening(self.shrinkage)?.to_matrix();
        self.for_classes(groups.means().view(), &groups.shares(), whitening.as_ref())
    }

    /// The directions for known classes: their means in rows, their shares, and directions in rows
    /// along which each class is a standard normal.
    pub fn for_classes(
        &self,
        means: MatRef<'_, f64>,
        shares: &[f64],
        whitening: MatRef<'_, f64>,
    ) -> Result<FisherLdaModel> {
        let k = means.nrows();
        check::length("shares", k, shares.len())?;
        check::at_least("the number of columns", means.ncols(), 1)?;
        check::rows("the means", means.into(), whitening.ncols())?;
        shares.iter().try_for_each(|&share| check::positive("a class's share", share))?;
        let most = whitening.nrows().min(k.saturating_sub(1));
        let count = self.components.unwrap_or(most);
        let range = format_args!(
            "from 1 to {most}: fewer than the classes, and no more than the independent columns"
        );
        check::require((1..=most).contains(&count), "the number of components", count, range)?;

        let moments = Moments::of(means.into(), Weights(Some(shares)));
        let origin = moments.mean();
        let between = centred(means.into(), &origin, Weights(Some(shares)));
        let spectrum =
            dense::right_singular(dense::product(between.view(), whitening.transpose()).as_ref())?
                .truncated(count);
        let mut directions =
            RowMajor::copy_of((&dense::product(spectrum.vectors.transpose(), whitening)).into());
        let span: Vec<f64> = (means.row(k - 1) - means.row(0)).iter().copied().collect();
        for direction in directions.iter_mut() {
            let rise = dot(direction, &span);
            if rise.abs() < 1e-9 {
                orient(direction);
            } else if rise < 0.0 {
                reverse(direction);
            }
        }
        Ok(FisherLdaModel {
            projection: AffineMap { origin, weights: directions, levels: vec![0.0; count] },
            criteria: spectrum
                .values
                .iter()
                .map(|value| value * value / moments.weight())
                .collect(),
            means: RowMajor::copy_of(means.into()),
        })
    }
}

impl<L: PartialOrd + Clone> Fit<[L]> for FisherLda {
    type Model = FisherLdaModel;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<FisherLdaModel> {
        let sample = Sample::deferred(x, context)?;
        let Classes { names, codes } = Classes::to_tell_apart(&sample.keep("labels", y)?)?;
        self.for_groups(&Grouped::new(&sample, &codes, names.len(), Detail::Pooled)?)
    }
}

impl Chain for FisherLda {}

impl<L: PartialOrd + Clone> Stage<[L]> for FisherLda {
    type Model = FisherLdaModel;

    fn fit_stage(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<FisherLdaModel> {
        self.fit_with(x, y, context)
    }
}

/// Fisher's directions. It transforms a row to its scores along them.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FisherLdaModel {
    projection: AffineMap,
    criteria: Vec<f64>,
    means: RowMajor,
}

impl FisherLdaModel {
    /// The directions, one to a row, by falling criterion.
    pub fn directions(&self) -> MatRef<'_, f64> {
        self.projection.weights.view()
    }

    /// Each direction's `wᵀS_B w / wᵀS_W w`, with the matrices of [`ClassScatter`]: the eigenvalues of `S_W⁻¹S_B`.
    pub fn criteria(&self) -> &[f64] {
        &self.criteria
    }

    /// The classes' means, one to a row.
    pub fn means(&self) -> MatRef<'_, f64> {
        self.means.view()
    }
}

impl Transform for FisherLdaModel {
    fn transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.projection.apply(x.into())
    }
}
