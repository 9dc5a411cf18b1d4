use faer::{Mat, MatRef};
use mercer_core::{Result, Rows, Transform, check};
use mercer_kernels::{Expansion, Kernel};
use mercer_linalg_utils::dense;

use crate::components::shares;

/// Kernel principal components. It transforms any row to its scores along them, from the mean.
///
/// It holds its landmarks, or else all its training rows.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KernelPcaModel {
    pub(super) components: Expansion,
    /// The mean's coefficients over the same rows, and minus half its squared length.
    pub(super) mean: Vec<f64>,
    pub(super) mean_level: f64,
    pub(super) whiten: bool,
    pub(super) variances: Vec<f64>,
    pub(super) total_variance: f64,
}

impl KernelPcaModel {
    /// The kernel, with the `gamma` that was used.
    pub fn kernel(&self) -> &Kernel {
        self.components.kernel()
    }

    /// The landmarks, or the training rows of positive weight.
    pub fn rows(&self) -> MatRef<'_, f64> {
        self.components.rows()
    }

    /// The variance along each component.
    pub fn explained_variance(&self) -> &[f64] {
        &self.variances
    }

    /// Each component's share of the total variance in feature space; 0 if there is none.
    pub fn explained_variance_ratio(&self) -> Vec<f64> {
        shares(&self.variances, self.total_variance)
    }

    /// Each row's squared distance from the mean, in feature space.
    pub fn squared_distances<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        let (x, space) = (x.into(), self.components.space());
        let mean = Expansion::new(space, self.rows().into(), dense::column(&self.mean));
        let products = mean.at_levels(vec![self.mean_level]).evaluate(x)?;
        let lengths = space.diagonal(x)?.into_iter().zip(products.col_as_slice(0));
        Ok(lengths.map(|(length, product)| (length - 2.0 * product).max(0.0)).collect())
    }

    /// The part of that which the components leave unexplained. It is large for a novel row.
    pub fn reconstruction_errors<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        let x = x.into();
        let (scores, mut errors) = (self.transform(x)?, self.squared_distances(x)?);
        for (scores, &variance) in scores.col_iter().zip(&self.variances) {
            let unit = if self.whiten { variance } else { 1.0 };
            for (error, score) in errors.iter_mut().zip(scores.iter()) {
                *error = (*error - unit * score * score).max(0.0);
            }
        }
        Ok(errors)
    }
}

impl Transform for KernelPcaModel {
    fn transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let matching =
            (self.mean.len(), self.variances.len()) == self.components.coefficients().shape();
        check::intact(matching, "its mean and variances do not match its components")?;
        self.components.evaluate(x.into())
    }
}
