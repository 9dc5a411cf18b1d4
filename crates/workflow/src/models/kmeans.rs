use mercer_clustering::{KMeans, KMeansModel};
use mercer_core::{Predict, Result, Rows};
use mercer_tables::{Selection, Table};

use super::{Answers, Estimator, Model, Predictor, clusters};
use crate::scaling::Units;
use crate::{Facts, Training};

/// k-means, perhaps from given centres.
#[derive(Debug)]
pub struct KMeansFrom {
    /// The other parameters.
    pub parameters: KMeans,
    /// A row for each centre, in the data's units.
    pub centers: Option<Table>,
}

impl Estimator for KMeansFrom {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        let mut parameters = self.parameters.clone();
        if let Some(file) = &self.centers {
            parameters = parameters.init(training.points(file)?.rows());
        }
        Ok(training.fit_unsupervised(&parameters)?.into())
    }
}

impl Predictor for KMeansModel {
    fn predict(&self, x: Rows<'_>, _: Units<'_>) -> Result<Answers> {
        Predict::predict(self, x).map(clusters)
    }

    fn facts(&self, units: Units<'_>, _: &Selection) -> Facts {
        let centers: Vec<_> =
            self.centers().row_iter().map(|row| units.point(row.iter())).collect();
        Facts::default()
            .with("centers", centers)
            .with("inertia", self.inertia())
            .with_ending(self.ending())
    }
}
