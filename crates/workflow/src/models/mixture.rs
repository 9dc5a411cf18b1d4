use std::path::PathBuf;

use clap::ValueEnum;
use mercer_clustering::Metric::Euclidean;
use mercer_clustering::{Covariance, GaussianMixture, GaussianMixtureModel};

use super::common::clustering::ClusterFlags;
use super::common::prelude::*;

pub(super) type Fitted = GaussianMixtureModel;

/// A mixture of k Gaussians, by EM; predicts the cluster
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit mixture data.csv --k 3 --covariance diagonal")]
pub(super) struct MixtureFlags {
    #[command(flatten)]
    clusters: ClusterFlags,
    /// What the components' covariance matrices may be
    #[arg(long, default_value = "full")]
    covariance: CovarianceFlag,
    /// Stop once an iteration adds less than this to the mean log-likelihood [default: 1e-8]
    #[arg(long)]
    tol: Option<f64>,
    /// Make one run, from the means in this file (in the data's units)
    #[arg(long, value_name = "FILE")]
    init: Option<PathBuf>,
}

impl Flags for MixtureFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let parameters =
            GaussianMixture::new(self.clusters.k()?).covariance(self.covariance.into());
        let parameters = given!(parameters.seed(setup.seed), self.clusters => restarts, max_iter);
        let parameters = given!(parameters, self => tol);
        let means = setup.file(self.init.as_deref())?;
        Ok(Estimator::new(move |training| {
            let mut parameters = parameters.clone();
            if let Some(file) = &means {
                parameters = parameters.init(training.points(file)?.rows());
            }
            training.fit_unsupervised(&parameters).map(Model::Mixture)
        }))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum CovarianceFlag {
    Full,
    Shared,
    Diagonal,
    Spherical,
}

impl From<CovarianceFlag> for Covariance {
    fn from(flag: CovarianceFlag) -> Self {
        match flag {
            CovarianceFlag::Full => Self::Full,
            CovarianceFlag::Shared => Self::Shared,
            CovarianceFlag::Diagonal => Self::Diagonal,
            CovarianceFlag::Spherical => Self::Spherical,
        }
    }
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.predict(x).map(clusters)
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        let shares = || Ok(numbered("cluster", 0, self.responsibilities(x)?));
        (question == Question::Probability).then(shares)
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        let density = trial.density(&self.log_density(trial.x)?);
        Ok(density.and(trial.clusters(&self.predict(trial.x)?, Some(Euclidean))?))
    }

    fn facts(&self, Origin { units, record, .. }: Origin<'_>) -> Facts {
        let covariances: Vec<_> =
            self.covariances().iter().map(|matrix| units.covariance(matrix.as_ref())).collect();
        let thinning = record.weight * units.log_volume();
        Facts::default()
            .with("weights", self.weights())
            .with("means", units.points(self.means()))
            .with("covariances", covariances)
            .with("log_likelihood", self.log_likelihood().map(|scaled| scaled - thinning))
            .with("bic", self.bic().map(|scaled| scaled + 2.0 * thinning))
            .with_endings(self.ending())
    }
}
