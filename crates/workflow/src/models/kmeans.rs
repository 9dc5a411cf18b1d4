use crate::facts::rows;
use mercer_clustering::Metric::Euclidean;
use mercer_clustering::{KMeans, KMeansModel};
use mercer_core::{Predict, Result, Rows};
use mercer_linalg_utils::products::squared_distance;
use mercer_tables::Table;

use super::{Answers, Estimator, Model, Origin, Predictor, clusters};
use crate::score::Trial;
use crate::{Facts, Metric, Score, Training};

/// k-means, perhaps from given centres.
#[derive(Debug)]
pub struct KMeansFrom {
    /// The other parameters.
    pub parameters: KMeans,
    /// A row for each centre, in the data's units.
    pub centers: Option<Table>,
}

impl Estimator for KMeansFrom {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        let mut parameters = self.parameters.clone();
        if let Some(file) = &self.centers {
            parameters = parameters.init(training.points(file)?.rows());
        }
        Ok(training.fit_unsupervised(&parameters)?.into())
    }
}

impl Predictor for KMeansModel {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.predict(x).map(clusters)
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        let (labels, centers) = (self.predict(trial.x)?, rows(self.centers()));
        let distance = |row: usize| squared_distance(&trial.x.row(row), &centers[labels[row]]);
        Ok(trial.clusters(&labels, Some(Euclidean))?.with(Metric::Inertia, trial.mean(distance)))
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        Facts::default()
            .with("centers", origin.units.points(self.centers()))
            .with("inertia", self.inertia())
            .with_ending(self.ending())
    }
}
