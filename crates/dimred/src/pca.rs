use faer::{Mat, MatRef};
use mercer_core::{
    Context, Fit, Result, RowMajor, Rows, Sample, Transform, check, unsupervised_stage,
};
use mercer_linalg_utils::dense::Spectrum;
use mercer_linalg_utils::{AffineMap, Axes, DataSummary, Moments, principal_axes, summary_axes};

use crate::components::{orient, shares};

/// Principal component analysis: the orthonormal directions along which the centred rows vary most.
///
/// Each component's largest entry is positive; of entries equal in size, the first. Variances have
/// the divisor `n − 1`.
///
/// # Cost
///
/// At most `O(nd · min(n, d))`. The solver follows from the shape and the spectrum: one pass over
/// tall data with no copy, a Krylov method for few components of large data, and an SVD where
/// variances differ too much for either.
///
/// # Errors
///
/// - [`Error::Parameter`](crate::Error::Parameter) if the number of components is not from 1 to
///   `min(n, d)`, the share is not above 0 and at most 1, or a component to whiten has no variance.
/// - [`Error::TooFewRows`](crate::Error::TooFewRows) if the total weight is not above 1.
///
/// # Example
///
/// ```
/// use mercer_dimred::prelude::*;
///
/// let x = mat![[-3.0, -4.0], [0.0, 0.0], [3.0, 4.0]];
/// let model = Pca::new(1).fit(&x)?;
/// assert!((model.components() - mat![[0.6, 0.8]]).norm_max() < 1e-15);
/// assert!((model.inverse_transform(&model.transform(&x)?)? - &x).norm_max() < 1e-14);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pca {
    axes: Axes,
    whiten: bool,
}

impl Pca {
    /// Keeps this many components.
    pub fn new(components: usize) -> Self {
        Self { axes: Axes::Count(components), whiten: false }
    }

    /// Keeps the fewest components that have at least this share of the variance, such as 0.95.
    pub fn explaining(share: f64) -> Self {
        Self { axes: Axes::Share(share), whiten: false }
    }

    /// Keeps as many components as there are rows or columns, whichever is fewer.
    pub fn all() -> Self {
        Self { axes: Axes::All, whiten: false }
    }

    /// Whether to scale each score to variance 1. A component with no variance is then an error.
    pub fn whiten(self, whiten: bool) -> Self {
        Self { whiten, ..self }
    }

    /// Fits to the rows that a summary stands for, in `O(d³)`. Any targets take no part.
    pub fn fit_summary(&self, summary: &DataSummary) -> Result<PcaModel> {
        let summary = summary.without_targets()?;
        self.model(summary.moments(), &summary_axes(&summary, self.axes)?, &summary.rounding())
    }

    fn model(&self, moments: &Moments, axes: &Spectrum, rounding: &[f64]) -> Result<PcaModel> {
        let n = moments.weight();
        let divisor = check::one_less(n)?;
        let mut components = RowMajor::copy_of(axes.vectors.transpose().into());
        components.iter_mut().for_each(orient);
        if self.whiten {
            let blur = |component: &[f64]| {
                component.iter().zip(rounding).map(|(v, error)| v.abs() * error).sum::<f64>()
            };
            let real =
                |(component, squares): &(&[f64], &f64)| squares.sqrt() > 2.0 * blur(component);
            let count = components.iter().zip(&axes.values).take_while(real).count();
            let limit = format_args!("at most {count} to whiten, as the others have no variance");
            check::require(
                count == components.len(),
                "the number of components",
                components.len(),
                limit,
            )?;
        }
        Ok(PcaModel {
            mean: moments.mean(),
            components,
            variances: axes.values.iter().map(|squares| squares / divisor).collect(),
            total_variance: moments.total_variance() * (n / divisor),
            whiten: self.whiten,
        })
    }
}

impl Fit for Pca {
    type Model = PcaModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<PcaModel> {
        let sample = Sample::deferred(x, context)?;
        let (moments, axes) = principal_axes(&sample, self.axes)?;
        self.model(&moments, &axes, &moments.rounding(sample.rows()))
    }
}

unsupervised_stage!(Pca);

/// Principal components. It transforms a row to its scores along them, from the mean.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PcaModel {
    mean: Vec<f64>,
    components: RowMajor,
    variances: Vec<f64>,
    total_variance: f64,
    whiten: bool,
}

impl PcaModel {
    /// The training rows' mean.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The unit directions, one to a row, by falling variance.
    pub fn components(&self) -> MatRef<'_, f64> {
        self.components.view()
    }

    /// The variance along each component.
    pub fn explained_variance(&self) -> &[f64] {
        &self.variances
    }

    /// Each component's share of the total variance; 0 if there is none.
    pub fn explained_variance_ratio(&self) -> Vec<f64> {
        shares(&self.variances, self.total_variance)
    }

    /// The points, in the data's own space, that have these scores.
    pub fn inverse_transform<'a>(&self, scores: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let weights = RowMajor::copy_of(self.stretched(0.5)?.view().transpose().into());
        AffineMap { origin: vec![0.0; self.components.len()], weights, levels: self.mean.clone() }
            .apply(scores.into())
    }

    /// The components, each times a power of its variance if the scores are whitened.
    fn stretched(&self, power: f64) -> Result<RowMajor> {
        check::intact(
            self.variances.len() == self.components.len(),
            "its variances do not match its components",
        )?;
        let mut components = self.components.clone();
        for (component, variance) in
            components.iter_mut().zip(&self.variances).filter(|_| self.whiten)
        {
            let factor = variance.powf(power);
            component.iter_mut().for_each(|value| *value *= factor);
        }
        Ok(components)
    }
}

impl Transform for PcaModel {
    fn transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        AffineMap {
            origin: self.mean.clone(),
            weights: self.stretched(-0.5)?,
            levels: vec![0.0; self.variances.len()],
        }
        .apply(x.into())
    }
}
