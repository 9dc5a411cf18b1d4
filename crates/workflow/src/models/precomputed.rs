//! Machines whose data is their kernel matrix.

use mercer_core::{Error, Result};
use mercer_tables::{Column, Selection};

use super::{Estimator, Model};
use crate::{Dataset, Training};

/// A support vector machine with a precomputed kernel. A fit to some of the rows, as in a fold, takes
/// their columns alone.
pub struct Precomputed(pub Box<dyn Estimator>);

impl Estimator for Precomputed {
    fn classifies(&self) -> bool {
        self.0.classifies()
    }

    fn is_pairwise(&self) -> bool {
        true
    }

    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        if !training.steps.keep_numbers() {
            return Err(Error::Input(
                "--kernel precomputed takes the kernel's values as they are, so it allows no \
                 --scale, --poly, --missing mean or text column"
                    .into(),
            ));
        }
        self.0.fit(training)
    }
}

/// The features that stand for some rows of a square table.
pub(crate) fn columns_for<'t>(data: &Dataset<'t>, rows: &Selection) -> Result<Vec<Column<'t>>> {
    let (height, width) = (data.table.len(), data.features.len());
    if height != width {
        return Err(data.table.fault(format!(
            "--kernel precomputed needs a square matrix, but this has {height} rows and {width} \
             columns of features"
        )));
    }
    Ok(rows.iter().map(|row| data.features[row]).collect())
}
