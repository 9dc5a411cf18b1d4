//! Each model's flags, and the estimator that they describe.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use mercer_clustering::{KMeans, KernelKMeans};
use mercer_core::Result;
use mercer_dimred::{FisherLda, Pca};
use mercer_estimators::{Gaussian, KnnClassifier, KnnRegressor};
use mercer_svm::{Svc, Svr};
use mercer_workflow::Estimator;
use mercer_workflow::models::{
    ClassWeighting, KMeansFrom, KernelKMeansFrom, LassoOptions, LogisticOptions, OlsOptions,
    RidgeOptions, WeightedSvc,
};

use crate::data::Inputs;
use crate::kernel::KernelFlags;

#[derive(Subcommand)]
pub(crate) enum ModelFlags {
    /// The mean and covariance of greatest likelihood; predicts the log density
    #[command(after_help = "Example:\n  mercer fit gaussian data.csv --columns height,weight")]
    Gaussian,
    /// Least squares, with standard errors and tests; predicts the value
    #[command(after_help = "Example:\n  mercer fit ols cars.csv --target mpg --poly 2")]
    Ols {
        /// Fit through the origin
        #[arg(long)]
        no_intercept: bool,
    },
    /// Least squares with the penalty λ‖Dw‖²; predicts the value
    #[command(after_help = "Example:\n  mercer fit ridge cars.csv --target mpg --lambda 0.1,1,10")]
    Ridge {
        /// The penalty; of several, the one with the least leave-one-out error
        #[arg(
            long,
            value_name = "A,B",
            value_delimiter = ',',
            default_value = "1",
            allow_hyphen_values = true
        )]
        lambda: Vec<f64>,
        /// D, with a column for each feature [default: the identity]
        #[arg(long, value_name = "FILE")]
        penalty_matrix: Option<PathBuf>,
    },
    /// Least squares with the penalty λ(r‖w‖₁ + (1 − r)‖w‖²); predicts the value
    #[command(
        after_help = "Example:\n  mercer fit lasso cars.csv --target mpg --scale --lambda 50"
    )]
    Lasso {
        /// The penalty
        #[arg(long, default_value_t = 1.0)]
        lambda: f64,
        /// r, from 0 for ridge regression to 1 for the lasso
        #[arg(long, value_name = "R", default_value_t = 1.0)]
        l1_ratio: f64,
    },
    /// Logistic regression, for two classes or more; predicts the class
    #[command(after_help = "Example:\n  mercer fit logistic data.csv --target label --lambda 0.5")]
    Logistic {
        /// The factor on ‖w‖²; at 0 there are standard errors
        #[arg(long, default_value_t = 0.0)]
        lambda: f64,
    },
    /// Linear discriminant analysis; predicts the class, and transforms to Fisher's projection
    #[command(after_help = "Example:\n  mercer fit lda data.csv --target label --components 2")]
    Lda {
        /// How many directions `transform` gives [default: all]
        #[arg(long, value_name = "N")]
        components: Option<usize>,
    },
    /// The commonest class among the k nearest rows
    #[command(after_help = "Example:\n  mercer fit knn data.csv --target label --scale --k 15")]
    Knn(NeighborFlags),
    /// The mean target of the k nearest rows
    #[command(after_help = "Example:\n  mercer fit knn-regression data.csv --target price --scale")]
    KnnRegression(NeighborFlags),
    /// Principal component analysis; transforms to the scores
    #[command(after_help = "Example:\n  mercer fit pca data.csv --scale --components 0.95")]
    Pca {
        /// How many to keep or, below 1, the share of the variance to keep [default: all]
        #[arg(long, value_name = "N", value_parser = pca_keeping)]
        components: Option<Pca>,
        /// Scale each score to variance 1
        #[arg(long)]
        whiten: bool,
    },
    /// k-means clustering; predicts the cluster
    #[command(
        after_help = "Example:\n  mercer fit kmeans data.csv --k 3 --scale --save model.json"
    )]
    Kmeans {
        #[command(flatten)]
        clusters: ClusterFlags,
        /// Stop once the centres' squared moves sum to this share of the mean variance [default: 0]
        #[arg(long)]
        tol: Option<f64>,
        /// Make one run, from the centres in this file (in the data's units)
        #[arg(long, value_name = "FILE")]
        init: Option<PathBuf>,
    },
    /// k-means in a kernel's feature space; predicts the cluster
    #[command(after_help = "Example:\n  mercer fit kernel-kmeans rings.csv --k 2 --gamma 0.5")]
    KernelKmeans {
        #[command(flatten)]
        clusters: ClusterFlags,
        /// Make one run, from the clusters in this file (one per row, from 0)
        #[arg(long, value_name = "FILE")]
        init_labels: Option<PathBuf>,
        #[command(flatten)]
        kernel: KernelFlags,
    },
    /// Support vector classification; predicts the class
    #[command(after_help = "Example:\n  mercer fit svc data.csv --target label --scale --c 10")]
    Svc {
        #[command(flatten)]
        solver: SolverFlags,
        /// `balanced`, or a factor on C for some classes, such as `spam=5,ham=1`
        #[arg(long, value_name = "WEIGHTS", value_parser = class_weighting, allow_hyphen_values = true)]
        class_weight: Option<ClassWeighting>,
        #[command(flatten)]
        kernel: KernelFlags,
    },
    /// Support vector regression; predicts the value
    #[command(
        after_help = "Example:\n  mercer fit svr data.csv --target price --scale --epsilon 0.5"
    )]
    Svr {
        #[command(flatten)]
        solver: SolverFlags,
        /// Errors up to this size cost nothing [default: 0.1]
        #[arg(long)]
        epsilon: Option<f64>,
        #[command(flatten)]
        kernel: KernelFlags,
    },
}

#[derive(Args)]
pub(crate) struct NeighborFlags {
    /// The number of neighbours
    #[arg(short, long, default_value_t = 5)]
    k: usize,
}

#[derive(Args)]
pub(crate) struct ClusterFlags {
    /// The number of clusters
    #[arg(short, long)]
    k: usize,
    /// Keep the best of this many runs [default: 10]
    #[arg(long, value_name = "N")]
    restarts: Option<usize>,
    /// Stop after this many iterations, converged or not
    #[arg(long, value_name = "N")]
    max_iter: Option<usize>,
}

#[derive(Args)]
pub(crate) struct SolverFlags {
    /// The cost of an error; `inf` gives svc a hard margin [default: 1]
    #[arg(short, long)]
    c: Option<f64>,
    /// The largest violation of the optimality conditions to accept [default: 0.001]
    #[arg(long)]
    tol: Option<f64>,
    /// Memory for kernel values [default: 1000]
    #[arg(long, value_name = "MB")]
    cache_mb: Option<usize>,
}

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

impl ModelFlags {
    pub(crate) fn estimator(&self, seed: u64, inputs: &mut Inputs) -> Result<Box<dyn Estimator>> {
        Ok(match self {
            Self::Gaussian => Box::new(Gaussian::new()),
            Self::Ols { no_intercept } => Box::new(OlsOptions { intercept: !no_intercept }),
            Self::Ridge { lambda, penalty_matrix } => {
                let matrix = inputs.side_file(penalty_matrix.as_deref())?;
                Box::new(RidgeOptions { lambdas: lambda.clone(), matrix })
            }
            &Self::Lasso { lambda, l1_ratio } => Box::new(LassoOptions { lambda, l1_ratio }),
            &Self::Logistic { lambda } => Box::new(LogisticOptions { lambda }),
            Self::Lda { components } => Box::new(given!(FisherLda::new(), components)),
            Self::Knn(NeighborFlags { k }) => Box::new(KnnClassifier::new(*k)),
            Self::KnnRegression(NeighborFlags { k }) => Box::new(KnnRegressor::new(*k)),
            Self::Pca { components, whiten } => {
                Box::new(components.unwrap_or(Pca::all()).whiten(*whiten))
            }
            Self::Kmeans { clusters: ClusterFlags { k, restarts, max_iter }, tol, init } => {
                let parameters = given!(KMeans::new(*k).seed(seed), restarts, max_iter, tol);
                Box::new(KMeansFrom { parameters, centers: inputs.side_file(init.as_deref())? })
            }
            Self::KernelKmeans { clusters, init_labels, kernel } => {
                let ClusterFlags { k, restarts, max_iter } = clusters;
                let parameters = KernelKMeans::new(*k, kernel.kernel()?).seed(seed);
                let labels = inputs.side_file(init_labels.as_deref())?;
                Box::new(KernelKMeansFrom {
                    parameters: given!(parameters, restarts, max_iter),
                    labels,
                })
            }
            Self::Svc { solver: SolverFlags { c, tol, cache_mb }, class_weight, kernel } => {
                let parameters = given!(Svc::new(kernel.kernel()?), c, tol, cache_mb);
                Box::new(WeightedSvc { parameters, weighting: class_weight.clone() })
            }
            Self::Svr { solver: SolverFlags { c, tol, cache_mb }, epsilon, kernel } => {
                Box::new(given!(Svr::new(kernel.kernel()?), c, tol, cache_mb, epsilon))
            }
        })
    }
}

fn pca_keeping(text: &str) -> Result<Pca, &'static str> {
    match (text.parse(), text.parse()) {
        (Ok(count), _) => Ok(Pca::new(count)),
        (_, Ok(share)) if 0.0 < share && share < 1.0 => Ok(Pca::explaining(share)),
        _ => Err("expected a count such as 2, or a share between 0 and 1 such as 0.95"),
    }
}

fn class_weighting(text: &str) -> Result<ClassWeighting, &'static str> {
    if text == "balanced" {
        return Ok(ClassWeighting::Balanced);
    }
    let pair = |pair: &str| {
        let (class, weight) = pair.rsplit_once('=')?;
        Some((class.trim().into(), weight.trim().parse().ok()?))
    };
    let named = text.split(',').map(pair).collect::<Option<_>>();
    named.map(ClassWeighting::Named).ok_or("expected `balanced` or CLASS=WEIGHT,CLASS=WEIGHT")
}
