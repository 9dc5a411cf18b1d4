use mercer_core::{Predict, Result, Rows};
use mercer_estimators::{Gaussian, GaussianModel};
use mercer_tables::Coding;

use super::{Answers, Estimator, Model, Origin, Predictor, Question, numbers};
use crate::facts::rows;
use crate::{Facts, Training};

impl Estimator for Gaussian {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit_unsupervised(self)?.into())
    }

    /// A feature for every level would make the covariance singular.
    fn coding(&self) -> Coding {
        Coding::Reference
    }
}

impl Predictor for GaussianModel {
    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Prediction).then(|| Ok(numbers("log_density", &self.predict(x)?)))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default().with("mean", self.mean()).with("covariance", rows(self.covariance()))
    }
}
