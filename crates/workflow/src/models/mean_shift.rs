use mercer_clustering::{MeanShift, MeanShiftModel};
use mercer_core::faer::MatRef;
use mercer_core::{Predict, Result, Rows};

use super::{Answers, Estimator, Model, Origin, Predictor, clusters};
use crate::{Facts, Training};

impl Estimator for MeanShift {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit_unsupervised(self)?.into())
    }
}

impl Predictor for MeanShiftModel {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.predict(x).map(clusters)
    }

    fn reported_points(&self) -> Option<MatRef<'_, f64>> {
        Some(self.centers())
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        Facts::default()
            .with("bandwidth", self.density().bandwidth())
            .with("centers", origin.units.points(self.centers()))
            .with_ending(self.ending())
    }
}
