use std::path::PathBuf;

use mercer_clustering::Metric::Euclidean;
use mercer_clustering::{KMeans, KMeansModel};
use mercer_linalg_utils::products::squared_distance;

use super::common::clustering::ClusterFlags;
use super::common::prelude::*;
use crate::Metric;
use crate::facts::rows;

pub(super) type Fitted = KMeansModel;

/// k-means clustering; predicts the cluster
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit kmeans data.csv --k 3 --scale --save model.json")]
pub(super) struct KMeansFlags {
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
}

impl Flags for KMeansFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let parameters = KMeans::new(self.clusters.k()?).seed(setup.seed);
        let parameters = given!(parameters, self.clusters => restarts, max_iter);
        let parameters = given!(parameters, self => batch_size, tol);
        let centers = setup.file(self.init.as_deref())?;
        Ok(Estimator::new(move |training| {
            let mut parameters = parameters.clone();
            if let Some(file) = &centers {
                parameters = parameters.init(training.points(file)?.rows());
            }
            training.fit_unsupervised(&parameters).map(Model::KMeans)
        }))
    }
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.predict(x).map(clusters)
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        let (labels, centers) = (self.predict(trial.x)?, rows(self.centers()));
        let distance = |row: usize| squared_distance(&trial.x.row(row), &centers[labels[row]]);
        Ok(trial.clusters(&labels, Some(Euclidean))?.with(Metric::Inertia, trial.mean(distance)))
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        Facts::default()
            .with("centers", origin.units.points(self.centers()))
            .with("inertia", self.inertia())
            .with_ending(self.ending())
    }
}
