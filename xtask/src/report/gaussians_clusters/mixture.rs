use mercer_clustering::GaussianMixtureModel;
use mercer_dimred::prelude::*;
use mercer_linalg_utils::dense::{column, invert_upper, row, symmetric_eigen};

use crate::report::prelude::*;

pub(super) const MU: f64 = 4.0;
pub(super) const SIGMA_1: f64 = 1.0;
/// A value of σ₂ on each side of the condition.
pub(super) const SIGMA_2: [f64; 2] = [2.0, 3.0];

/// The two Gaussians of Problem 3.
pub(super) struct Mixture(pub GaussianMixtureModel);

impl Mixture {
    pub(super) fn new(sigma_2: f64) -> Result<Self> {
        let means = mat![[0.0, 0.0], [MU, 0.0]];
        let own = mat![[SIGMA_1.powi(2), 0.0], [0.0, sigma_2.powi(2)]];
        let both = [own.clone(), own];
        Ok(Self(GaussianMixtureModel::from_parameters(&[0.5, 0.5], means.as_ref(), &both)?))
    }

    /// `S_W` and `S_B`, weighted by the priors.
    pub(super) fn scatters(&self) -> [Mat<f64>; 2] {
        let [mut within, mut between] = [Mat::zeros(2, 2), Mat::zeros(2, 2)];
        for (k, (&prior, own)) in self.0.weights().iter().zip(self.0.covariances()).enumerate() {
            let offset = self.0.means().subrows(k, 1) - row(&self.0.mean());
            within += own * prior;
            between += offset.transpose() * &offset * prior;
        }
        [within, between]
    }

    /// The eigenvalues of the covariance, falling, and the first eigenvector.
    pub(super) fn pca(&self) -> Result<(Vec<f64>, Vec<f64>)> {
        let spectrum = symmetric_eigen(self.0.covariance().as_ref())?;
        Ok((spectrum.values.clone(), axis(spectrum.vectors.transpose())))
    }

    /// Fisher's direction.
    pub(super) fn lda(&self) -> Result<Vec<f64>> {
        let [within, _] = self.scatters();
        let (means, priors) = (self.0.means(), self.0.weights());
        let model = FisherLda::new().for_classes(means, priors, whitening(&within)?.as_ref())?;
        Ok(axis(model.directions()))
    }
}

/// A matrix `W` with `W S Wᵀ = I`.
pub(super) fn whitening(scatter: &Mat<f64>) -> Result<Mat<f64>> {
    let factor = scatter.llt(faer::Side::Lower)?;
    Ok(invert_upper(factor.L().transpose()).transpose().to_owned())
}

/// The first row at length 1, with the sign that makes its sum positive.
fn axis(directions: MatRef<'_, f64>) -> Vec<f64> {
    let first: Vec<f64> = directions.row(0).iter().copied().collect();
    let length = column(&first).norm_l2().copysign(first.iter().sum());
    first.iter().map(|entry| entry / length + 0.0).collect()
}
