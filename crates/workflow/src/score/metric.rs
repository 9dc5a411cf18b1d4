/// A measure of how well a model does on some rows, each of which counts as its weight says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The share of the classes that are right.
    Accuracy,
    /// The mean of each class's recall.
    BalancedAccuracy,
    /// Of the later of two classes; of more, the mean over the classes.
    F1,
    /// Likewise.
    Precision,
    /// Likewise.
    Recall,
    /// The area under the ROC curve, for two classes.
    Auc,
    /// The mean of minus the log probability of the true class.
    LogLoss,
    /// The root of the mean squared error.
    Rmse,
    /// The mean absolute error.
    Mae,
    /// One less the squared error over that of the scored rows' own mean.
    R2,
    /// The mean log density, in the data's units.
    LogDensity,
    /// How far the share of outliers is from the `ν` that was asked for.
    OutlierGap,
    /// The share of the rows that are called outliers.
    OutlierShare,
    /// The mean silhouette, by Euclidean distance between the model's features.
    Silhouette,
    /// The mean squared distance to the nearest centre.
    Inertia,
    /// The agreement of the clusters with known classes.
    AdjustedRand,
    /// The share of the squared distance from the training mean that a projection keeps.
    ExplainedVariance,
    /// The mean squared distance from a row to its projection.
    ReconstructionError,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 18] = [
        Self::Accuracy,
        Self::BalancedAccuracy,
        Self::F1,
        Self::Precision,
        Self::Recall,
        Self::Auc,
        Self::LogLoss,
        Self::Rmse,
        Self::Mae,
        Self::R2,
        Self::LogDensity,
        Self::OutlierGap,
        Self::OutlierShare,
        Self::Silhouette,
        Self::Inertia,
        Self::AdjustedRand,
        Self::ExplainedVariance,
        Self::ReconstructionError,
    ];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accuracy => "accuracy",
            Self::BalancedAccuracy => "balanced_accuracy",
            Self::F1 => "f1",
            Self::Precision => "precision",
            Self::Recall => "recall",
            Self::Auc => "auc",
            Self::LogLoss => "log_loss",
            Self::Rmse => "rmse",
            Self::Mae => "mae",
            Self::R2 => "r2",
            Self::LogDensity => "log_density",
            Self::OutlierGap => "outlier_gap",
            Self::OutlierShare => "outlier_share",
            Self::Silhouette => "silhouette",
            Self::Inertia => "mean_inertia",
            Self::AdjustedRand => "adjusted_rand",
            Self::ExplainedVariance => "explained_variance_ratio",
            Self::ReconstructionError => "reconstruction_error",
        }
    }

    /// Whether a better model has more of it.
    pub(crate) fn greater_is_better(self) -> bool {
        use Metric::{Inertia, LogLoss, Mae, OutlierGap, OutlierShare, ReconstructionError, Rmse};
        !matches!(
            self,
            LogLoss | Rmse | Mae | OutlierGap | OutlierShare | Inertia | ReconstructionError
        )
    }
}
