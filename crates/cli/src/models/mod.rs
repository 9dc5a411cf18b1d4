//! Each model's flags.

mod estimator;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use mercer_dimred::Pca;
use mercer_estimators::Shrinkage;
use mercer_kernels::Bandwidth;
use mercer_workflow::models::{ClassPriors, ClassWeighting};

use crate::kernel::KernelFlags;
use crate::values::{self, CalibrationFlag, CovarianceFlag, MetricFlag};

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
        #[command(flatten)]
        penalties: PenaltyFlags,
        /// D, with a column for each feature [default: the identity]
        #[arg(long, value_name = "FILE")]
        penalty_matrix: Option<PathBuf>,
    },
    /// Ridge regression in a kernel's feature space; predicts the value
    #[command(
        after_help = "Example:\n  mercer fit kernel-ridge data.csv --target price --scale --landmarks 1000"
    )]
    KernelRidge {
        #[command(flatten)]
        penalties: PenaltyFlags,
        #[command(flatten)]
        kernel: KernelFlags,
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
    /// Normal classes with one variance for all: the nearest centroid, if the priors are equal
    #[command(
        after_help = "Example:\n  mercer fit centroid data.csv --target label --priors equal"
    )]
    Centroid(ClassFlags),
    /// Normal classes whose features are independent; predicts the class
    #[command(after_help = "Example:\n  mercer fit naive-bayes data.csv --target label")]
    NaiveBayes(ClassFlags),
    /// Linear discriminant analysis; predicts the class, and transforms to Fisher's projection
    #[command(after_help = "Example:\n  mercer fit lda data.csv --target label --components 2")]
    Lda {
        /// How many directions `transform` gives [default: all]
        #[arg(long, value_name = "N")]
        components: Option<usize>,
        #[command(flatten)]
        classes: ClassFlags,
    },
    /// Quadratic discriminant analysis; predicts the class
    #[command(after_help = "Example:\n  mercer fit qda data.csv --target label --shrinkage auto")]
    Qda(ClassFlags),
    /// The commonest class among the k nearest rows
    #[command(after_help = "Example:\n  mercer fit knn data.csv --target label --scale --k 15")]
    Knn(NeighborFlags),
    /// The mean target of the k nearest rows
    #[command(after_help = "Example:\n  mercer fit knn-regression data.csv --target price --scale")]
    KnnRegression(NeighborFlags),
    /// The Gaussian kernel density estimate; predicts the log density
    #[command(after_help = "Example:\n  mercer fit kde data.csv --scale --bandwidth loo")]
    Kde {
        /// The Gaussian's standard deviation, `rule`, or `loo` for leave-one-out [default: rule]
        #[arg(long, value_name = "H", value_parser = values::bandwidth)]
        bandwidth: Option<Bandwidth>,
    },
    /// A smoother: the mean target, weighted by a Gaussian around the row
    #[command(
        after_help = "Example:\n  mercer fit nadaraya-watson data.csv --target price --scale"
    )]
    NadarayaWatson(SmootherFlags),
    /// A smoother: the least-squares plane, weighted by a Gaussian around the row
    #[command(after_help = "Example:\n  mercer fit local-linear data.csv --target price --scale")]
    LocalLinear(SmootherFlags),
    /// Principal component analysis; transforms to the scores
    #[command(after_help = "Example:\n  mercer fit pca data.csv --scale --components 0.95")]
    Pca {
        /// How many to keep or, below 1, the share of the variance to keep [default: all]
        #[arg(long, value_name = "N", value_parser = values::pca_keeping)]
        components: Option<Pca>,
        /// Scale each score to variance 1
        #[arg(long)]
        whiten: bool,
    },
    /// Principal components in a kernel's feature space; transforms to the scores
    #[command(after_help = "Example:\n  mercer fit kernel-pca data.csv --scale --plot scores.svg")]
    KernelPca {
        /// How many to keep
        #[arg(long, value_name = "N", default_value_t = 2)]
        components: usize,
        /// Scale each score to variance 1
        #[arg(long)]
        whiten: bool,
        #[command(flatten)]
        kernel: KernelFlags,
    },
    /// k-means clustering; predicts the cluster
    #[command(
        after_help = "Example:\n  mercer fit kmeans data.csv --k 3 --scale --save model.json"
    )]
    Kmeans {
        #[command(flatten)]
        clusters: ClusterFlags,
        /// Move the centres after each random batch of this many rows, such as 1024: quicker, and nearly as good
        #[arg(long, value_name = "N")]
        batch_size: Option<usize>,
        /// Stop once the centres' squared moves sum to this share of the mean variance [default: 0];
        /// with --batch-size, once they are this share of the rows' squared distances [default: 0.005]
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
    /// Clusters around k of the rows; predicts the cluster
    #[command(after_help = "Example:\n  mercer fit kmedoids data.csv --k 3 --metric manhattan")]
    Kmedoids {
        #[command(flatten)]
        clusters: ClusterFlags,
        /// The dissimilarity; with `precomputed`, the data is a square matrix of them
        #[arg(long, default_value = "squared-euclidean")]
        metric: MetricFlag,
    },
    /// k regression lines, each fitted to the rows nearest to it; predicts each line's value
    #[command(after_help = "Example:\n  mercer fit klines data.csv --target y --k 2")]
    Klines(ClusterFlags),
    /// Clusters by the modes of the kernel density; predicts the mode that a row climbs to
    #[command(after_help = "Example:\n  mercer fit mean-shift data.csv --scale --bandwidth 0.5")]
    MeanShift {
        /// The Gaussian's standard deviation, `rule`, or `loo` for leave-one-out [default: rule]
        #[arg(long, value_name = "H", value_parser = values::mode_bandwidth)]
        bandwidth: Option<Bandwidth>,
    },
    /// A mixture of k Gaussians, by EM; predicts the cluster
    #[command(after_help = "Example:\n  mercer fit mixture data.csv --k 3 --covariance diagonal")]
    Mixture {
        #[command(flatten)]
        clusters: ClusterFlags,
        /// What the components' covariance matrices may be
        #[arg(long, default_value = "full")]
        covariance: CovarianceFlag,
        /// Stop once an iteration adds less than this to the mean log-likelihood [default: 1e-8]
        #[arg(long)]
        tol: Option<f64>,
        /// Make one run, from the means in this file (in the data's units)
        #[arg(long, value_name = "FILE")]
        init: Option<PathBuf>,
    },
    /// Support vector classification; predicts the class
    #[command(after_help = "Example:\n  mercer fit svc data.csv --target label --scale --c 10")]
    Svc {
        /// The cost of an error; `inf` gives a hard margin [default: 1]
        #[arg(short, long)]
        c: Option<f64>,
        /// In place of C: at most this share of the rows inside the margin, and at least this share supporting it
        #[arg(long, conflicts_with = "c")]
        nu: Option<f64>,
        #[command(flatten)]
        solver: SolverFlags,
        /// `balanced`, or a factor on C for some classes, such as `spam=5,ham=1`
        #[arg(long, value_name = "WEIGHTS", value_parser = values::class_weighting, allow_hyphen_values = true)]
        class_weight: Option<ClassWeighting>,
        /// Learn probabilities from five held-out folds, and predict the most probable class
        #[arg(long, value_name = "CURVE")]
        calibrate: Option<CalibrationFlag>,
        #[command(flatten)]
        kernel: KernelFlags,
    },
    /// Support vector regression; predicts the value
    #[command(
        after_help = "Example:\n  mercer fit svr data.csv --target price --scale --epsilon 0.5"
    )]
    Svr {
        /// The cost of an error [default: 1]
        #[arg(short, long)]
        c: Option<f64>,
        #[command(flatten)]
        solver: SolverFlags,
        /// Errors up to this size cost nothing [default: 0.1]
        #[arg(long)]
        epsilon: Option<f64>,
        #[command(flatten)]
        kernel: KernelFlags,
    },
    /// The one-class support vector machine; predicts 1, or −1 for an outlier
    #[command(after_help = "Example:\n  mercer fit one-class data.csv --scale --nu 0.05")]
    OneClass {
        /// The greatest share of the rows to leave outside [default: 0.5]
        #[arg(long)]
        nu: Option<f64>,
        #[command(flatten)]
        solver: SolverFlags,
        #[command(flatten)]
        kernel: KernelFlags,
    },
}

#[derive(Args)]
pub(crate) struct PenaltyFlags {
    /// The penalty; of several, the one with the least leave-one-out error
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        default_value = "1",
        allow_hyphen_values = true
    )]
    lambda: Vec<f64>,
}

#[derive(Args)]
pub(crate) struct ClassFlags {
    /// Shrink the covariance by this share towards a sphere; `auto` is Ledoit and Wolf's choice
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = values::shrinkage)]
    shrinkage: Shrinkage,
    /// `shares` of the rows, `equal`, or one for each class, such as `spam=0.1,ham=0.9`
    #[arg(long, default_value = "shares", value_parser = values::priors, allow_hyphen_values = true)]
    priors: ClassPriors,
}

#[derive(Args)]
pub(crate) struct SmootherFlags {
    /// The Gaussian's standard deviation, `rule`, or `loo` for leave-one-out [default: loo]
    #[arg(long, value_name = "H", value_parser = values::bandwidth)]
    bandwidth: Option<Bandwidth>,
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
    #[arg(short, long, required = true)]
    k: Option<usize>,
    /// Keep the best of this many runs [default: 10; klines 30; mixture 5]
    #[arg(long, value_name = "N")]
    restarts: Option<usize>,
    /// Stop after this many iterations, converged or not
    #[arg(long, value_name = "N")]
    max_iter: Option<usize>,
}

#[derive(Args)]
pub(crate) struct SolverFlags {
    /// The largest violation of the optimality conditions to accept [default: 0.001]
    #[arg(long)]
    tol: Option<f64>,
    /// Memory for kernel values [default: 1000]
    #[arg(long, value_name = "MB")]
    cache_mb: Option<usize>,
}

/// The names of a model's own flags.
pub(crate) fn flags_of(model: &str) -> Vec<String> {
    let models = ModelFlags::augment_subcommands(clap::Command::default());
    let flags = models.find_subcommand(model).into_iter().flat_map(clap::Command::get_arguments);
    flags.filter_map(|flag| flag.get_long().map(String::from)).collect()
}
