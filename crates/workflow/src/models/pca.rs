use mercer_core::{Result, Rows};
use mercer_dimred::{Pca, PcaModel};
use mercer_linalg_utils::dense;

use super::{Answers, Estimator, Model, Origin, Predictor, Question, projection};
use crate::facts::rows;
use crate::{Facts, Training};

impl Estimator for Pca {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit_unsupervised(self)?.into())
    }
}

impl Predictor for PcaModel {
    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Projection).then(|| projection("pc", self, x))
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        Facts::default()
            .with("mean", origin.units.points(dense::row(self.mean())).concat())
            .with("explained_variance", self.explained_variance())
            .with("explained_variance_ratio", self.explained_variance_ratio())
            .with("components", rows(self.components()))
    }
}
