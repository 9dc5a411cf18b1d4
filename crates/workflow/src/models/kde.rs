use mercer_core::{Predict, Result, Rows};
use mercer_kernels::{Kde, KdeModel};

use super::{Answers, Estimator, Model, Origin, Predictor, numbers};
use crate::score::Trial;
use crate::{Facts, Score, Training};

impl Estimator for Kde {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit_unsupervised(self)?.into())
    }
}

impl Predictor for KdeModel {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        Ok(numbers("log_density", &self.predict(x)?))
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        trial.refuse_targets()?;
        Ok(trial.density(&self.predict(trial.x)?))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default().with("bandwidth", self.bandwidth())
    }

    fn is_density(&self) -> bool {
        true
    }
}
