use mercer_estimators::{Gaussian, GaussianModel};
use mercer_tables::Coding;

use super::common::prelude::*;
use crate::facts::rows;

pub(super) type Fitted = GaussianModel;

/// The mean and covariance of greatest likelihood; predicts the log density
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit gaussian data.csv --columns height,weight")]
pub(super) struct GaussianFlags;

impl Flags for GaussianFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        // A feature for every level would make the covariance singular.
        Ok(Estimator::unsupervised(Gaussian::new(), Model::Gaussian).coded(Coding::Reference))
    }
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        Ok(numbers("log_density", &self.predict(x)?))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default().with("mean", self.mean()).with("covariance", rows(self.covariance()))
    }

    fn is_density(&self) -> bool {
        true
    }
}
