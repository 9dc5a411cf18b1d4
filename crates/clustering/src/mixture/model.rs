use faer::{Mat, MatRef};
use mercer_core::random::Rng;
use mercer_core::{Ending, Error, Predict, Result, RowMajor, Rows, Weights, check};
use mercer_linalg_utils::products::dot;
use mercer_linalg_utils::{Moments, Normals, Scatter, Whitening, dense};
use rand::distr::weighted::WeightedIndex;
use rand_distr::{Distribution, StandardNormal};

use super::Covariance;
use super::em::Components;

/// A mixture of normal distributions. It predicts the component that a row most probably came from.
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Parts", into = "Parts")
)]
pub struct GaussianMixtureModel(Parts);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Parts {
    kind: Covariance,
    weights: Vec<f64>,
    /// Each covariance matrix, or only its diagonal as one row.
    covariances: Vec<RowMajor>,
    normals: Normals,
    /// How the fit ended, and the total weight of its rows.
    training: Option<(Ending, f64)>,
}

impl TryFrom<Parts> for GaussianMixtureModel {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        let (k, d) = (parts.normals.means().len(), parts.normals.means().width());
        let shaped = parts
            .covariances
            .iter()
            .all(|matrix| matrix.width() == d && [1, d].contains(&matrix.len()));
        check::intact(
            k > 0 && shaped && parts.covariances.len() == k && parts.weights.len() == k,
            "its components do not match",
        )?;
        Ok(Self(parts))
    }
}

impl From<GaussianMixtureModel> for Parts {
    fn from(model: GaussianMixtureModel) -> Self {
        model.0
    }
}

impl GaussianMixtureModel {
    /// From known parameters: weights in any units, means in rows, and a covariance matrix for each.
    pub fn from_parameters(
        weights: &[f64],
        means: MatRef<'_, f64>,
        covariances: &[Mat<f64>],
    ) -> Result<Self> {
        check::at_least(
            "the number of components and of columns",
            weights.len().min(means.ncols()),
            1,
        )?;
        check::length("means", weights.len(), means.nrows())?;
        check::length("covariance matrices", weights.len(), covariances.len())?;
        check::rows("the means", means.into(), means.ncols())?;
        weights.iter().try_for_each(|&weight| check::positive("a component's weight", weight))?;
        let spread = |covariance: &Mat<f64>| {
            Ok((covariance.clone(), Whitening::of_covariance(covariance.as_ref(), means.ncols())?))
        };
        let components = Components {
            weights: weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect(),
            means: RowMajor::copy_of(means.into()),
            spreads: covariances.iter().map(spread).collect::<Result<_>>()?,
        };
        Self::new(components, Covariance::Full, None)
    }

    pub(super) fn new(
        components: Components,
        kind: Covariance,
        training: Option<(Ending, f64)>,
    ) -> Result<Self> {
        let covariances =
            components.spreads.iter().map(|spread| RowMajor::copy_of((&spread.0).into())).collect();
        Ok(Self(Parts {
            kind,
            normals: components.normals()?,
            weights: components.weights,
            covariances,
            training,
        }))
    }

    /// The components' weights, which add up to 1.
    pub fn weights(&self) -> &[f64] {
        &self.0.weights
    }

    /// The components' means, one to a row; after a fit, in ascending order.
    pub fn means(&self) -> MatRef<'_, f64> {
        self.0.normals.means().view()
    }

    /// The components' covariance matrices.
    pub fn covariances(&self) -> Vec<Mat<f64>> {
        let full = |matrix: &RowMajor| match matrix.len() {
            1 => dense::diagonal(matrix.width(), |j| matrix.values()[j]),
            _ => matrix.view().to_owned(),
        };
        self.0.covariances.iter().map(full).collect()
    }

    /// The mixture's own mean, `Σ π꜀ μ꜀`.
    pub fn mean(&self) -> Vec<f64> {
        Moments::of(self.means().into(), Weights(Some(self.weights()))).mean()
    }

    /// The mixture's own covariance: the mean of the components', plus that of their means.
    pub fn covariance(&self) -> Mat<f64> {
        let between = Scatter::of(self.means().into(), Weights(Some(self.weights()))).matrix();
        self.covariances()
            .into_iter()
            .zip(self.weights())
            .fold(between, |sum, (covariance, &weight)| sum + covariance * weight)
    }

    /// How the best run ended, if the model was fitted. The objective is minus the log-likelihood.
    pub fn ending(&self) -> Option<Ending> {
        self.0.training.map(|training| training.0)
    }

    /// The weighted sum of the training rows' log densities.
    pub fn log_likelihood(&self) -> Option<f64> {
        self.ending().map(|ending| -ending.objective)
    }

    /// Schwarz's criterion on the training rows, `−2 ln L + parameters · ln n`. Lower is better.
    pub fn bic(&self) -> Option<f64> {
        let (k, d) = self.means().shape();
        let spreads = match self.0.kind {
            Covariance::Full => k * d * (d + 1) / 2,
            Covariance::Shared => d * (d + 1) / 2,
            Covariance::Diagonal => k * d,
            Covariance::Spherical => k,
        };
        self.0
            .training
            .map(|(ending, n)| 2.0 * ending.objective + (k - 1 + k * d + spreads) as f64 * n.ln())
    }

    /// Each row's log density.
    pub fn log_density<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        Ok(self.posteriors(x.into())?.0)
    }

    /// The probability that each row came from each component, a column each.
    pub fn responsibilities<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        Ok(self.posteriors(x.into())?.1)
    }

    /// Draws rows, and gives the component of each.
    pub fn sample(&self, rows: usize, rng: &mut Rng) -> Result<(Mat<f64>, Vec<usize>)> {
        let d = self.means().ncols();
        check::memory("the sample", rows, d + 1)?;
        let roots = self
            .covariances()
            .into_iter()
            .map(dense::cholesky)
            .collect::<Option<Vec<_>>>()
            .ok_or(Error::Precision("a covariance"))?;
        let weights = WeightedIndex::new(self.weights())
            .map_err(|_| Error::Damaged("a weight is not positive".into()))?;
        let labels: Vec<usize> = weights.sample_iter(&mut *rng).take(rows).collect();
        let mut x = Mat::zeros(rows, d);
        for (mut row, &c) in x.row_iter_mut().zip(&labels) {
            let noise: Vec<f64> = StandardNormal.sample_iter(&mut *rng).take(d).collect();
            (0..d).for_each(|j| {
                row[j] = self.means()[(c, j)] + dot(roots[c].col_as_slice(j), &noise)
            });
        }
        Ok((x, labels))
    }

    fn posteriors(&self, x: Rows<'_>) -> Result<(Vec<f64>, Mat<f64>)> {
        self.0.normals.check(x)?;
        self.0.normals.posteriors(x)
    }
}

impl Predict for GaussianMixtureModel {
    type Output = usize;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<usize>> {
        let x = x.into();
        self.0.normals.check(x)?;
        self.0.normals.winners(x)
    }
}
