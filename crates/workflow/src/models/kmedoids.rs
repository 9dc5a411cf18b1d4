use mercer_clustering::{KMedoids, KMedoidsModel, Metric};
use mercer_core::{Error, Predict, Result, Rows};

use super::{Answers, Estimator, Model, Origin, Predictor, clusters};
use crate::score::Trial;
use crate::{Facts, Score, Training};

/// k-medoids.
#[derive(Clone, Debug)]
pub struct KMedoidsOptions {
    /// The other parameters.
    pub parameters: KMedoids,
    /// The dissimilarity.
    pub metric: Metric,
}

impl Estimator for KMedoidsOptions {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        if self.metric == Metric::Precomputed && !training.steps.keep_numbers() {
            return Err(Error::Input(
                "--metric precomputed takes the dissimilarities as they are, so it allows no \
                 --scale, --poly, --missing mean or text column"
                    .into(),
            ));
        }
        if self.metric == Metric::Precomputed && training.rows.len() < training.data.table.len() {
            return Err(Error::Input("--metric precomputed needs every row of its matrix, so it allows no folds or dropped rows".into()));
        }
        Ok(training.fit_unsupervised(&self.parameters.clone().metric(self.metric))?.into())
    }
}

impl Predictor for KMedoidsModel {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.predict(x).map(clusters)
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        trial.clusters(&self.predict(trial.x)?, self.centers().map(|_| Metric::Euclidean))
    }

    fn facts(&self, Origin { units, record, .. }: Origin<'_>) -> Facts {
        let medoids: Vec<_> = self.medoids().iter().map(|&row| record.file_row(row)).collect();
        Facts::default()
            .with("medoids", medoids)
            .with("centers", self.centers().map(|centers| units.points(centers)))
            .with("inertia", self.inertia())
            .with_ending(self.ending())
    }
}
