use mercer_core::{Error, Result, Rows};
use mercer_dimred::{KernelPca, KernelPcaModel};

use super::{Answers, Estimator, Model, Origin, Predictor, Question, projection};
use crate::{Facts, Training};

impl Estimator for KernelPca {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit_unsupervised(self)?.into())
    }
}

impl Predictor for KernelPcaModel {
    fn predictions(&self, _: Rows<'_>) -> Result<Answers> {
        let message =
            "this kernel-pca model gives no predictions to score or write; use `mercer transform`";
        Err(Error::Input(message.into()))
    }

    fn main_question(&self) -> Question {
        Question::Projection
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Projection).then(|| projection("pc", self, x))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default()
            .with_kernel(self.kernel())
            .with("rows_kept", self.rows().nrows())
            .with("explained_variance", self.explained_variance())
            .with("explained_variance_ratio", self.explained_variance_ratio())
    }
}
