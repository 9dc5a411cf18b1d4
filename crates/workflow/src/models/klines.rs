use mercer_clustering::{KLines, KLinesModel};
use mercer_core::faer::Mat;
use mercer_core::{Result, Rows};
use mercer_tables::Coding;

use super::{Answers, Estimator, Model, Origin, Predictor, numbered};
use crate::facts::rows;
use crate::score::Trial;
use crate::{Facts, Score, Training};

impl Estimator for KLines {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit(self, &training.values()?[..])?.into())
    }

    fn coding(&self) -> Coding {
        Coding::Reference
    }
}

impl Predictor for KLinesModel {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        Ok(numbered("line", 0, self.values(x)?))
    }

    /// Each row is judged by the line that is nearest to it.
    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        let values = self.values(trial.x)?;
        let lines = self.assign(trial.x, &trial.values(1)?[0])?;
        let nearest = Mat::from_fn(lines.len(), 1, |row, _| values[(row, lines[row])]);
        trial.regression(&[], &nearest)
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default()
            .with("coefficients", rows(self.coefficients()))
            .with("intercepts", self.intercepts())
            .with("objective", self.ending().objective)
            .with_ending(self.ending())
    }
}
