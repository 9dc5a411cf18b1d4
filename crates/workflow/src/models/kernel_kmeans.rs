use std::path::PathBuf;

use mercer_clustering::{KernelKMeans, KernelKMeansModel};
use mercer_tables::Table;

use super::common::clustering::ClusterFlags;
use super::common::kernel::KernelFlags;
use super::common::prelude::*;

pub(super) type Fitted = KernelKMeansModel;

/// k-means in a kernel's feature space; predicts the cluster
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit kernel-kmeans rings.csv --k 2 --gamma 0.5")]
pub(super) struct KernelKMeansFlags {
    #[command(flatten)]
    clusters: ClusterFlags,
    /// Make one run, from the clusters in this file (one per row, from 0)
    #[arg(long, value_name = "FILE")]
    init_labels: Option<PathBuf>,
    #[command(flatten)]
    kernel: KernelFlags,
}

impl Flags for KernelKMeansFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let parameters =
            KernelKMeans::new(self.clusters.k()?, self.kernel.kernel()?).seed(setup.seed);
        let parameters = given!(parameters, self.clusters => restarts, max_iter);
        let parameters = given!(parameters, self.kernel => landmarks);
        let labels = setup.file(self.init_labels.as_deref())?;
        Ok(Estimator::new(move |training| {
            let mut parameters = parameters.clone();
            if let Some(file) = &labels {
                parameters = parameters.init_labels(&read_labels(file, training)?);
            }
            training.fit_unsupervised(&parameters).map(Model::KernelKMeans)
        }))
    }
}

fn read_labels(file: &Table, training: &Training<'_>) -> Result<Vec<usize>> {
    let column = file.beside(training.data.table)?;
    let label = |(value, row): (f64, usize)| match value as usize {
        label if label as f64 == value => Ok(label),
        _ => Err(column.fault(row, "is not a cluster; those are whole numbers from 0")),
    };
    column.numbers(training.rows)?.into_iter().zip(training.rows.iter()).map(label).collect()
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.predict(x).map(clusters)
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default()
            .with_kernel(self.kernel())
            .with("inertia", self.inertia())
            .with_ending(self.ending())
    }
}
