#![doc = include_str!("../README.md")]

mod best_line;
mod calibration;
mod descent;
mod gaussian;
mod gaussian_classifier;
mod greatest;
mod half_space;
mod inference;
mod knn;
mod lanes;
mod linear;
mod logistic;
mod majority;
mod network;
mod polynomial;
mod two_classes;

pub use exports::*;
pub use mercer_core::{Error, Pipeline, Result, faer};

/// What both the root and the prelude offer.
mod exports {
    pub use crate::best_line::BestLine;
    pub use crate::calibration::{Calibrated, CalibratedModel, Calibration};
    pub use crate::descent::{Descent, GradientDescent, Objective, Quadratic};
    pub use crate::gaussian::{Divisor, Gaussian, GaussianModel};
    pub use crate::gaussian_classifier::{
        ClassCovariance, GaussianClassifier, GaussianClassifierModel, Priors,
    };
    pub use crate::half_space::HalfSpace;
    pub use crate::inference::{Coefficient, Interval};
    pub use crate::knn::{KnnClassifier, KnnClassifierModel, KnnRegressor, KnnRegressorModel};
    pub use crate::linear::{
        Lasso, LassoModel, LinearModel, Ols, OlsModel, OlsSummary, Ridge, RidgeModel,
    };
    pub use crate::logistic::{Logistic, LogisticModel, LogisticRule};
    pub use crate::majority::{Majority, MajorityModel};
    pub use crate::network::{Network, NetworkModel};
    pub use crate::polynomial::{PolynomialFeatures, PolynomialFeaturesModel};
    pub use mercer_core::metrics;
    pub use mercer_linalg_utils::{ClassSummary, DataSummary, Shrinkage};
}

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::exports::*;
}
