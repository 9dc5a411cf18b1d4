use mercer_clustering::{KLines, KLinesModel};
use mercer_core::{Result, Rows};
use mercer_tables::Coding;

use super::{Answers, Estimator, Model, Origin, Predictor, Question, numbered};
use crate::facts::rows;
use crate::{Facts, Training};

impl Estimator for KLines {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit(self, &training.values()?[..])?.into())
    }

    fn coding(&self) -> Coding {
        Coding::Reference
    }
}

impl Predictor for KLinesModel {
    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Prediction).then(|| Ok(numbered("line", 0, self.values(x)?)))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default()
            .with("coefficients", rows(self.coefficients()))
            .with("intercepts", self.intercepts())
            .with("objective", self.ending().objective)
            .with_ending(self.ending())
    }
}
