//! From a model's flags to the estimator that they describe.

use mercer_clustering::{GaussianMixture, KLines, KMeans, KMedoids, KernelKMeans, MeanShift};
use mercer_core::{Error, Result};
use mercer_dimred::{FisherLda, KernelPca, Pca};
use mercer_estimators::{ClassCovariance, Gaussian, KnnClassifier, KnnRegressor};
use mercer_kernels::{Kde, KernelRidge};
use mercer_svm::{OneClass, Svc, Svr};
use mercer_workflow::Estimator;
use mercer_workflow::models::{
    GaussianClassifierOptions, KMeansFrom, KMedoidsOptions, KernelKMeansFrom, LassoOptions,
    LogisticOptions, MixtureFrom, OlsOptions, RidgeOptions, SmootherOptions, WeightedSvc,
};

use super::{
    ClassFlags, ClusterFlags, ModelFlags, NeighborFlags, PenaltyFlags, SmootherFlags, SolverFlags,
};
use crate::data::Inputs;
use crate::kernel::KernelFlags;

/// Calls the builder method of each flag that was given, so that defaults stay the library's.
macro_rules! given {
    ($parameters:expr, $($flag:ident),+) => {{
        let parameters = $parameters;
        $(let parameters = match *$flag {
            Some(value) => parameters.$flag(value),
            None => parameters,
        };)+
        parameters
    }};
}

/// A support vector machine, with the flags that all of them have.
macro_rules! machine {
    ($estimator:ident, $kernel:ident, $solver:ident, $seed:ident) => {{
        let (SolverFlags { tol, cache_mb }, KernelFlags { landmarks, .. }) = ($solver, $kernel);
        given!($estimator::new($kernel.kernel()?).seed($seed), tol, cache_mb, landmarks)
    }};
}

impl ModelFlags {
    pub(crate) fn estimator(&self, seed: u64, inputs: &mut Inputs) -> Result<Box<dyn Estimator>> {
        Ok(match self {
            Self::Gaussian => Box::new(Gaussian::new()),
            Self::Ols { no_intercept } => Box::new(OlsOptions { intercept: !no_intercept }),
            Self::Ridge { penalties: PenaltyFlags { lambda }, penalty_matrix } => {
                let matrix = inputs.side_file(penalty_matrix.as_deref())?;
                Box::new(RidgeOptions { lambdas: lambda.clone(), matrix })
            }
            Self::KernelRidge { penalties, kernel: kernel @ KernelFlags { landmarks, .. } } => {
                let parameters = KernelRidge::best_of(kernel.kernel()?, &penalties.lambda);
                Box::new(given!(parameters.seed(seed), landmarks))
            }
            &Self::Lasso { lambda, l1_ratio } => Box::new(LassoOptions { lambda, l1_ratio }),
            &Self::Logistic { lambda } => Box::new(LogisticOptions { lambda }),
            Self::Centroid(classes) => Box::new(classes.with(ClassCovariance::Isotropic)),
            Self::NaiveBayes(classes) => Box::new(classes.with(ClassCovariance::Diagonal)),
            Self::Lda { components, classes } => Box::new(GaussianClassifierOptions {
                fisher: given!(FisherLda::new(), components),
                ..classes.with(ClassCovariance::Shared)
            }),
            Self::Qda(classes) => Box::new(classes.with(ClassCovariance::PerClass)),
            Self::Knn(NeighborFlags { k }) => Box::new(KnnClassifier::new(*k)),
            Self::KnnRegression(NeighborFlags { k }) => Box::new(KnnRegressor::new(*k)),
            Self::Kde { bandwidth } => Box::new(given!(Kde::new(), bandwidth)),
            &Self::NadarayaWatson(SmootherFlags { bandwidth }) => {
                Box::new(SmootherOptions { linear: false, bandwidth })
            }
            &Self::LocalLinear(SmootherFlags { bandwidth }) => {
                Box::new(SmootherOptions { linear: true, bandwidth })
            }
            Self::Pca { components, whiten } => {
                Box::new(components.unwrap_or(Pca::all()).whiten(*whiten))
            }
            Self::KernelPca {
                components,
                whiten,
                kernel: kernel @ KernelFlags { landmarks, .. },
            } => {
                let parameters = KernelPca::new(*components, kernel.kernel()?).whiten(*whiten);
                Box::new(given!(parameters.seed(seed), landmarks))
            }
            Self::Kmeans {
                clusters: ClusterFlags { k, restarts, max_iter },
                batch_size,
                tol,
                init,
            } => {
                let parameters =
                    given!(KMeans::new(count(k)?).seed(seed), restarts, max_iter, batch_size, tol);
                Box::new(KMeansFrom { parameters, centers: inputs.side_file(init.as_deref())? })
            }
            Self::KernelKmeans {
                clusters,
                init_labels,
                kernel: kernel @ KernelFlags { landmarks, .. },
            } => {
                let ClusterFlags { k, restarts, max_iter } = clusters;
                let parameters = KernelKMeans::new(count(k)?, kernel.kernel()?).seed(seed);
                let labels = inputs.side_file(init_labels.as_deref())?;
                Box::new(KernelKMeansFrom {
                    parameters: given!(parameters, restarts, max_iter, landmarks),
                    labels,
                })
            }
            Self::Kmedoids { clusters: ClusterFlags { k, restarts, max_iter }, metric } => {
                let parameters = given!(KMedoids::new(count(k)?).seed(seed), restarts, max_iter);
                Box::new(KMedoidsOptions { parameters, metric: (*metric).into() })
            }
            Self::Klines(ClusterFlags { k, restarts, max_iter }) => {
                Box::new(given!(KLines::new(count(k)?).seed(seed), restarts, max_iter))
            }
            Self::MeanShift { bandwidth } => Box::new(given!(MeanShift::new(), bandwidth)),
            Self::Mixture { clusters, covariance, tol, init } => {
                let ClusterFlags { k, restarts, max_iter } = clusters;
                let parameters =
                    GaussianMixture::new(count(k)?).covariance((*covariance).into()).seed(seed);
                Box::new(MixtureFrom {
                    parameters: given!(parameters, restarts, max_iter, tol),
                    means: inputs.side_file(init.as_deref())?,
                })
            }
            Self::Svc { c, nu, solver, class_weight, calibrate, kernel } => {
                let parameters = given!(machine!(Svc, kernel, solver, seed), c, nu);
                calibrate.map_or(Ok(()), |_| kernel.allow_calibration())?;
                let svc = WeightedSvc { parameters, weighting: class_weight.clone() };
                kernel.machine(svc.calibrated(calibrate.map(Into::into), seed))
            }
            Self::Svr { c, solver, epsilon, kernel } => {
                kernel.machine(Box::new(given!(machine!(Svr, kernel, solver, seed), c, epsilon)))
            }
            Self::OneClass { nu, solver, kernel } => {
                kernel.machine(Box::new(given!(machine!(OneClass, kernel, solver, seed), nu)))
            }
        })
    }
}

impl ClassFlags {
    fn with(&self, covariance: ClassCovariance) -> GaussianClassifierOptions {
        let (shrinkage, priors) = (self.shrinkage, self.priors.clone());
        GaussianClassifierOptions { covariance, shrinkage, priors, fisher: FisherLda::new() }
    }
}

/// Only `cv --grid` gets this far without one.
fn count(k: &Option<usize>) -> Result<usize> {
    k.ok_or_else(|| Error::Input("this model needs --k, or --grid k=A,B,C".into()))
}
