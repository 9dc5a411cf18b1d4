use mercer_core::{Result, Rows};
use mercer_dimred::{KernelPca, KernelPcaModel};

use super::pca::{only_transforms, reconstruction};
use super::{Answers, Estimator, Model, Origin, Predictor, Question, projection};
use crate::score::Trial;
use crate::{Facts, Score, Training};

impl Estimator for KernelPca {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit_unsupervised(self)?.into())
    }
}

impl Predictor for KernelPcaModel {
    fn predictions(&self, _: Rows<'_>) -> Result<Answers> {
        Err(only_transforms("kernel-pca"))
    }

    fn main_question(&self) -> Question {
        Question::Projection
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Projection).then(|| projection("pc", self, x))
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        trial.refuse_targets()?;
        let all = self.squared_distances(trial.x)?;
        let lost = self.reconstruction_errors(trial.x)?;
        Ok(reconstruction(trial.mean(|row| lost[row]), trial.mean(|row| all[row])))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default()
            .with_kernel(self.kernel())
            .with("rows_kept", self.rows().nrows())
            .with("explained_variance", self.explained_variance())
            .with("explained_variance_ratio", self.explained_variance_ratio())
    }
}
