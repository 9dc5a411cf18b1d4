use mercer_core::Result;
use mercer_tables::Selection;

use crate::{Dataset, Estimator, Pipeline, Preparation};

/// One way from a table to a model.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// The model's parameters.
    pub estimator: &'a dyn Estimator,
    /// The steps before it.
    pub preparation: Preparation,
}

impl Candidate<'_> {
    /// Fits to a part of the data, in order to predict other parts.
    pub fn fit(&self, data: &Dataset<'_>, rows: &[usize]) -> Result<Pipeline> {
        Pipeline::fit(self.estimator, self.preparation, data, Selection::Only(rows.to_vec()))
    }
}
