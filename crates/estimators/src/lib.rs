//! Classical statistical estimators: linear and logistic models, nearest neighbours, the Gaussian and its classifiers,
//! a sigmoid network, the majority rule, the line of least 0–1 error, probability calibration, and gradient descent.
//!
//! ```
//! use mercer_estimators::prelude::*;
//!
//! let x = mat![[1.0], [2.0], [3.0], [4.0]];
//! let model = Ols::new().fit(&x, &[2.1, 3.9, 6.2, 7.8])?;
//! assert!((model.coefficients()[0] - 1.94).abs() < 1e-12);
//! println!("{}", model.summary().named(&["dose"]));
//! # Ok::<(), Error>(())
//! ```

mod best_line;
mod calibration;
mod descent;
mod gaussian;
mod gaussian_classifier;
mod half_space;
mod inference;
mod knn;
mod linear;
mod logistic;
mod majority;
mod network;
mod polynomial;
mod two_classes;

pub use best_line::BestLine;
pub use calibration::{Calibrated, CalibratedModel, Calibration};
pub use descent::{Descent, GradientDescent, Objective, Quadratic};
pub use gaussian::{Divisor, Gaussian, GaussianModel};
pub use gaussian_classifier::{
    ClassCovariance, GaussianClassifier, GaussianClassifierModel, Priors,
};
pub use half_space::HalfSpace;
pub use inference::{Coefficient, Interval};
pub use knn::{KnnClassifier, KnnClassifierModel, KnnRegressor, KnnRegressorModel};
pub use linear::{Lasso, LassoModel, LinearModel, Ols, OlsModel, Ridge, RidgeModel, Summary};
pub use logistic::{Logistic, LogisticModel, LogisticRule};
pub use majority::{Majority, MajorityModel};
pub use mercer_core::{Error, Pipeline, Result, faer, metrics};
pub use mercer_linalg_utils::{ClassSummary, DataSummary, Shrinkage};
pub use network::{Network, NetworkModel};
pub use polynomial::{PolynomialFeatures, PolynomialFeaturesModel};

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::{BestLine, HalfSpace, Majority, MajorityModel, Network, NetworkModel};
    pub use crate::{Calibrated, CalibratedModel, Calibration, ClassSummary, DataSummary};
    pub use crate::{
        ClassCovariance, GaussianClassifier, GaussianClassifierModel, Priors, Shrinkage,
    };
    pub use crate::{
        Coefficient, Interval, Lasso, LassoModel, LinearModel, Ols, OlsModel, Ridge, RidgeModel,
    };
    pub use crate::{Divisor, Gaussian, GaussianModel, GradientDescent, Objective, Quadratic};
    pub use crate::{KnnClassifier, KnnClassifierModel, KnnRegressor, KnnRegressorModel};
    pub use crate::{Logistic, LogisticModel, LogisticRule, PolynomialFeatures};
}
