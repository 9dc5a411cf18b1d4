use mercer_clustering::Metric::Euclidean;
use mercer_clustering::{GaussianMixture, GaussianMixtureModel};
use mercer_core::{Predict, Result, Rows};
use mercer_tables::Table;

use super::{Answers, Estimator, Model, Origin, Predictor, Question, clusters, numbered};
use crate::score::Trial;
use crate::{Facts, Score, Training};

/// A Gaussian mixture, perhaps from given means.
#[derive(Debug)]
pub struct MixtureFrom {
    /// The other parameters.
    pub parameters: GaussianMixture,
    /// A row for each component, in the data's units.
    pub means: Option<Table>,
}

impl Estimator for MixtureFrom {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        let mut parameters = self.parameters.clone();
        if let Some(file) = &self.means {
            parameters = parameters.init(training.points(file)?.rows());
        }
        Ok(training.fit_unsupervised(&parameters)?.into())
    }
}

impl Predictor for GaussianMixtureModel {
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
