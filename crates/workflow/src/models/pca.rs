use mercer_core::{Error, Result, Rows, Transform};
use mercer_dimred::{Pca, PcaModel};
use mercer_linalg_utils::dense;
use mercer_linalg_utils::products::squared_distance;

use super::{Answers, Estimator, Model, Origin, Predictor, Question, projection};
use crate::facts::rows;
use crate::score::Trial;
use crate::{Facts, Merged, Metric, Score, Training};

impl Estimator for Pca {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit_unsupervised(self)?.into())
    }

    fn fit_merged(&self, merged: &Merged) -> Result<Model> {
        Ok(self.fit_summary(&merged.features()?)?.into())
    }
}

impl Predictor for PcaModel {
    fn predictions(&self, _: Rows<'_>) -> Result<Answers> {
        Err(only_transforms("pca"))
    }

    fn main_question(&self) -> Question {
        Question::Projection
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Projection).then(|| projection("pc", self, x))
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        trial.refuse_targets()?;
        let rebuilt = self.inverse_transform(&self.transform(trial.x)?)?;
        let rebuilt = Rows::from(&rebuilt);
        let lost = trial.mean(|row| squared_distance(&trial.x.row(row), &rebuilt.row(row)));
        let all = trial.mean(|row| squared_distance(&trial.x.row(row), self.mean()));
        Ok(reconstruction(lost, all))
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        Facts::default()
            .with("mean", origin.units.points(dense::row(self.mean())).concat())
            .with("explained_variance", self.explained_variance())
            .with("explained_variance_ratio", self.explained_variance_ratio())
            .with("components", rows(self.components()))
    }
}

pub(super) fn only_transforms(model: &str) -> Error {
    Error::Input(format!("this {model} model gives no predictions; use `mercer transform`"))
}

/// From the rows' mean squared distances to the components' span, and to the training mean.
pub(super) fn reconstruction(lost: f64, all: f64) -> Score {
    Score::default()
        .with(Metric::ExplainedVariance, 1.0 - lost / all)
        .with(Metric::ReconstructionError, lost)
}
