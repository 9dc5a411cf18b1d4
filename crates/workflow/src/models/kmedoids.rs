use clap::ValueEnum;
use mercer_clustering::{KMedoids, KMedoidsModel, Metric};

use super::common::clustering::ClusterFlags;
use super::common::prelude::*;

pub(super) type Fitted = KMedoidsModel;

/// Clusters around k of the rows; predicts the cluster
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit kmedoids data.csv --k 3 --metric manhattan")]
pub(super) struct KMedoidsFlags {
    #[command(flatten)]
    clusters: ClusterFlags,
    /// The dissimilarity; with `precomputed`, the data is a square matrix of them
    #[arg(long, default_value = "squared-euclidean")]
    metric: MetricFlag,
}

impl Flags for KMedoidsFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let metric = Metric::from(self.metric);
        let parameters = KMedoids::new(self.clusters.k()?).metric(metric).seed(setup.seed);
        let parameters = given!(parameters, self.clusters => restarts, max_iter);
        Ok(Estimator::new(move |training| {
            if metric == Metric::Precomputed {
                require_whole_matrix(training)?;
            }
            training.fit_unsupervised(&parameters).map(Model::KMedoids)
        }))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum MetricFlag {
    SquaredEuclidean,
    Euclidean,
    Manhattan,
    Precomputed,
}

impl From<MetricFlag> for Metric {
    fn from(flag: MetricFlag) -> Self {
        match flag {
            MetricFlag::SquaredEuclidean => Self::SquaredEuclidean,
            MetricFlag::Euclidean => Self::Euclidean,
            MetricFlag::Manhattan => Self::Manhattan,
            MetricFlag::Precomputed => Self::Precomputed,
        }
    }
}

fn require_whole_matrix(training: &Training<'_>) -> Result<()> {
    training.require_own_numbers("--metric precomputed takes the dissimilarities")?;
    if training.rows.len() < training.data.table.len() {
        return Err(Error::Input(
            "--metric precomputed needs every row of its matrix, so it allows no folds or \
             dropped rows"
                .into(),
        ));
    }
    Ok(())
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.predict(x).map(clusters)
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        trial.clusters(&self.predict(trial.x)?, self.centers().map(|_| Metric::Euclidean))
    }

    fn facts(&self, Origin { units, record, .. }: Origin<'_>) -> Facts {
        let medoids: Vec<_> = self.medoids().iter().map(|&row| record.file_row(row)).collect();
        Facts::default()
            .with("medoids", medoids)
            .with("centers", self.centers().map(|centers| units.points(centers)))
            .with("inertia", self.inertia())
            .with_ending(self.ending())
    }

    /// Dissimilarities have no space between the rows.
    fn portrait(&self) -> Portrait {
        self.centers().map_or(Portrait::RowsOnly, |_| Portrait::Usual)
    }
}
