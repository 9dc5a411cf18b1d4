use mercer_clustering::{KMedoids, KMedoidsModel, Metric};
use mercer_core::{Error, Predict, Result, Rows};

use super::{Answers, Estimator, Model, Origin, Predictor, Question, clusters};
use crate::{Facts, Training};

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
        Ok(training.fit_unsupervised(&self.parameters.clone().metric(self.metric))?.into())
    }
}

impl Predictor for KMedoidsModel {
    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Prediction).then(|| self.predict(x).map(clusters))
    }

    fn facts(&self, Origin { units, rows, .. }: Origin<'_>) -> Facts {
        let medoids: Vec<_> = self.medoids().iter().map(|&row| rows.get(row)).collect();
        Facts::default()
            .with("medoids", medoids)
            .with("centers", self.centers().map(|centers| units.points(centers)))
            .with("inertia", self.inertia())
            .with_ending(self.ending())
    }
}
