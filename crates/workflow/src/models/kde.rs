use mercer_core::{Predict, Result, Rows};
use mercer_kernels::{Kde, KdeModel};

use super::{Answers, Estimator, Model, Origin, Predictor, Question, numbers};
use crate::{Facts, Training};

impl Estimator for Kde {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit_unsupervised(self)?.into())
    }
}

impl Predictor for KdeModel {
    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Prediction).then(|| Ok(numbers("log_density", &self.predict(x)?)))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default().with("bandwidth", self.bandwidth())
    }

    fn is_density(&self) -> bool {
        true
    }
}
