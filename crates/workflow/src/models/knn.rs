use mercer_estimators::{KnnClassifier, KnnClassifierModel, KnnRegressor, KnnRegressorModel};

use super::common::classifier::{Classifier, Classify};
use super::common::prelude::*;

pub(super) type Fitted = Classifier<KnnClassifierModel<u32>>;
pub(super) type FittedRegression = KnnRegressorModel;

#[derive(Args)]
struct NeighborFlags {
    /// The number of neighbours
    #[arg(short, long, default_value_t = 5)]
    k: usize,
}

/// The commonest class among the k nearest rows
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit knn data.csv --target label --scale --k 15")]
pub(super) struct KnnFlags {
    #[command(flatten)]
    neighbors: NeighborFlags,
}

impl Flags for KnnFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        Ok(Estimator::classifier(KnnClassifier::new(self.neighbors.k), Model::Knn))
    }
}

impl Classify for KnnClassifierModel<u32> {}

/// The mean target of the k nearest rows
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit knn-regression data.csv --target price --scale")]
pub(super) struct KnnRegressionFlags {
    #[command(flatten)]
    neighbors: NeighborFlags,
}

impl Flags for KnnRegressionFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        Ok(Estimator::regression(KnnRegressor::new(self.neighbors.k), Model::KnnRegression))
    }
}

impl Predictor for FittedRegression {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        Ok(numbers("prediction", &self.predict(x)?))
    }
}
