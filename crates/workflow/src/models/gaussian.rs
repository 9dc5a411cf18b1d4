use mercer_core::{Predict, Result, Rows};
use mercer_estimators::{Gaussian, GaussianModel};
use mercer_tables::Selection;

use super::{Answers, Estimator, Model, Predictor, numbers};
use crate::scaling::Units;
use crate::{Facts, Training};

impl Estimator for Gaussian {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit_unsupervised(self)?.into())
    }
}

impl Predictor for GaussianModel {
    fn predict(&self, x: Rows<'_>, units: Units<'_>) -> Result<Answers> {
        let (mut densities, log_volume) = (Predict::predict(self, x)?, units.log_volume());
        densities.iter_mut().for_each(|density| *density -= log_volume);
        Ok(numbers("log_density", &densities))
    }

    fn facts(&self, units: Units<'_>, _: &Selection) -> Facts {
        let (covariance, features) = (self.covariance(), 0..self.mean().len());
        let entry = |i, j| covariance[(i, j)] * (units.scale(i) * units.scale(j));
        let row = |i| features.clone().map(|j| entry(i, j)).collect::<Vec<_>>();
        Facts::default()
            .with("mean", units.point(self.mean()))
            .with("covariance", features.clone().map(row).collect::<Vec<_>>())
    }
}
