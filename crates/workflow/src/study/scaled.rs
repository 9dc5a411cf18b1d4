use mercer_core::faer::Mat;
use mercer_core::{Context, Fit, Result, Transform, Weights};
use mercer_dimred::Standardize;
use mercer_tables::{Coding, Encoding, Selection};

use super::subject::Subject;
use crate::Dataset;
use crate::picture::marks::relative;
use crate::steps::Steps;

/// Some rows as standardised features, for the parts of a study that describe rather than predict.
pub(super) struct Scaled {
    pub(super) x: Mat<f64>,
    /// With a mean of 1.
    pub(super) weights: Vec<f64>,
    pub(super) steps: Steps,
}

impl Subject<'_> {
    pub(super) fn scaled(
        &self,
        data: &Dataset<'_>,
        rows: &[usize],
        coding: Coding,
    ) -> Result<Scaled> {
        let weights = relative(&self.weights_of(rows));
        let (table, rows) = (data.table, Selection::Only(rows.to_vec()));
        let mut steps = self.steps(data, &rows, coding)?;
        steps.encoding = steps.encoding.with_means(table, &rows, Weights(Some(&weights)))?;
        let encoded = steps.encoding.encode(table, &rows)?;
        let features = steps.apply(encoded)?;
        let scaling =
            Standardize.fit_with(features.rows(), &(), Context::default().weights(&weights))?;
        let x = scaling.transform(features.rows())?;
        Ok(Scaled { x, weights, steps: Steps { scaling: Some(scaling), ..steps } })
    }

    /// The number of features that some columns become.
    pub(super) fn width(&self, data: &Dataset<'_>) -> Result<usize> {
        Ok(self.steps(data, &Selection::Only(self.rows.clone()), Coding::Full)?.names()?.len())
    }

    fn steps(&self, data: &Dataset<'_>, rows: &Selection, coding: Coding) -> Result<Steps> {
        let encoding =
            Encoding::learn(data.table, &data.features, &data.categorical, rows, coding)?;
        Ok(Steps { encoding, poly: self.screening.poly, scaling: None })
    }
}

/// How many rows of this width cost as much to compare in pairs as `rows` of a narrow table do.
pub(super) fn affordable(rows: usize, width: usize) -> usize {
    const NARROW: f64 = 60.0;
    (rows as f64 * (NARROW / width as f64).sqrt().clamp(0.1, 1.0)) as usize
}
