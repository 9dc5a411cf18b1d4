use mercer_core::{Predict, Result, Rows};
use mercer_estimators::{Gaussian, GaussianModel};
use mercer_tables::Coding;

use super::{Answers, Estimator, Model, Origin, Predictor, numbers};
use crate::facts::rows;
use crate::score::Trial;
use crate::{Facts, Score, Training};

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
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        Ok(numbers("log_density", &self.predict(x)?))
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        trial.refuse_targets()?;
        Ok(trial.density(&self.predict(trial.x)?))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default().with("mean", self.mean()).with("covariance", rows(self.covariance()))
    }
}
