use mercer_clustering::{KernelKMeans, KernelKMeansModel};
use mercer_core::{Predict, Result, Rows};
use mercer_tables::Table;

use super::{Answers, Estimator, Model, Origin, Predictor, clusters};
use crate::{Facts, Training};

/// Kernel k-means, perhaps from given clusters.
#[derive(Debug)]
pub struct KernelKMeansFrom {
    /// The other parameters.
    pub parameters: KernelKMeans,
    /// A cluster, from 0, for each row of the data's file.
    pub labels: Option<Table>,
}

impl Estimator for KernelKMeansFrom {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        let mut parameters = self.parameters.clone();
        if let Some(file) = &self.labels {
            parameters = parameters.init_labels(&read_labels(file, training)?);
        }
        Ok(training.fit_unsupervised(&parameters)?.into())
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

impl Predictor for KernelKMeansModel {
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
