//! The models. Each has a file for its flags, its fitting and its outputs, and a line in the list below.

mod calibrated;
mod common;
mod gaussian;
mod gaussian_classifier;
mod kde;
mod kernel_kmeans;
mod kernel_pca;
mod kernel_ridge;
mod klines;
mod kmeans;
mod kmedoids;
mod knn;
mod lasso;
mod lda;
mod logistic;
mod mean_shift;
mod mixture;
mod ols;
mod one_class;
mod pca;
mod ridge;
mod smoother;
mod svc;
mod svr;

use serde::{Deserialize, Serialize};

pub(crate) use self::common::answers::{Answers, matrix};
pub use self::common::estimator::Estimator;
use self::common::flags::Entry;
pub use self::common::flags::ModelFlags;
pub use self::common::kernel::kernel_lacks;
pub(crate) use self::common::machine::{columns_for, pairs};
pub use self::common::predictor::Question;
pub(crate) use self::common::predictor::{Origin, Portrait, Predictor};

/// From a line for each model, makes the subcommands and the type that model files hold.
macro_rules! models {
    ($($name:literal => $variant:ident($fitted:ty) $(from $flags:ty)?,)*) => {
        const ENTRIES: &[Entry] = &[$($(Entry::of::<$flags>($name),)?)*];

        /// Any fitted model.
        #[derive(Debug, Serialize, Deserialize)]
        #[allow(clippy::large_enum_variant, reason = "a pipeline holds just one")]
        pub(crate) enum Model {
            $(#[serde(rename = $name)] $variant($fitted),)*
        }

        impl Model {
            /// Its name on the command line, where calibration is a flag.
            pub(crate) fn name(&self) -> &'static str {
                match self { $(Self::$variant(_) => $name,)* }.trim_start_matches("calibrated-")
            }

            pub(crate) fn predictor(&self) -> &dyn Predictor {
                match self { $(Self::$variant(model) => model,)* }
            }
        }
    };
}

// The help lists them in this order, and model files hold these names.
models! {
    "gaussian" => Gaussian(gaussian::Fitted) from gaussian::GaussianFlags,
    "ols" => Ols(ols::Fitted) from ols::OlsFlags,
    "ridge" => Ridge(ridge::Fitted) from ridge::RidgeFlags,
    "kernel-ridge" => KernelRidge(kernel_ridge::Fitted) from kernel_ridge::KernelRidgeFlags,
    "lasso" => Lasso(lasso::Fitted) from lasso::LassoFlags,
    "logistic" => Logistic(logistic::Fitted) from logistic::LogisticFlags,
    "centroid" => Centroid(gaussian_classifier::Fitted) from gaussian_classifier::CentroidFlags,
    "naive-bayes" => NaiveBayes(gaussian_classifier::Fitted) from gaussian_classifier::NaiveBayesFlags,
    "lda" => Lda(lda::Fitted) from lda::LdaFlags,
    "qda" => Qda(gaussian_classifier::Fitted) from gaussian_classifier::QdaFlags,
    "knn" => Knn(knn::Fitted) from knn::KnnFlags,
    "knn-regression" => KnnRegression(knn::FittedRegression) from knn::KnnRegressionFlags,
    "kde" => Kde(kde::Fitted) from kde::KdeFlags,
    "nadaraya-watson" => NadarayaWatson(smoother::Fitted) from smoother::NadarayaWatsonFlags,
    "local-linear" => LocalLinear(smoother::Fitted) from smoother::LocalLinearFlags,
    "pca" => Pca(pca::Fitted) from pca::PcaFlags,
    "kernel-pca" => KernelPca(kernel_pca::Fitted) from kernel_pca::KernelPcaFlags,
    "kmeans" => KMeans(kmeans::Fitted) from kmeans::KMeansFlags,
    "kernel-kmeans" => KernelKMeans(kernel_kmeans::Fitted) from kernel_kmeans::KernelKMeansFlags,
    "kmedoids" => KMedoids(kmedoids::Fitted) from kmedoids::KMedoidsFlags,
    "klines" => KLines(klines::Fitted) from klines::KLinesFlags,
    "mean-shift" => MeanShift(mean_shift::Fitted) from mean_shift::MeanShiftFlags,
    "mixture" => Mixture(mixture::Fitted) from mixture::MixtureFlags,
    "svc" => Svc(svc::Fitted) from svc::SvcFlags,
    "calibrated-svc" => CalibratedSvc(calibrated::Fitted),
    "svr" => Svr(svr::Fitted) from svr::SvrFlags,
    "one-class" => OneClass(one_class::Fitted) from one_class::OneClassFlags,
}
