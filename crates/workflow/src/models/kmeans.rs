use mercer_clustering::{KMeans, KMeansModel};
use mercer_core::{Predict, Result, Rows};
use mercer_tables::Table;

use super::{Answers, Estimator, Model, Origin, Predictor, Question, clusters};
use crate::{Facts, Training};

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
    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Prediction).then(|| self.predict(x).map(clusters))
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        Facts::default()
            .with("centers", origin.units.points(self.centers()))
            .with("inertia", self.inertia())
            .with_ending(self.ending())
    }
}
