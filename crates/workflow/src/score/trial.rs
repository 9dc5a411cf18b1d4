use mercer_core::faer::Mat;
use mercer_core::metrics::{mae_weighted, r_squared_weighted, rmse_weighted};
use mercer_core::{Error, Result, Rows};
use mercer_tables::Selection;

use super::{Metric, Score};
use crate::Dataset;
use crate::units::Units;

/// The prepared rows on which a model is scored. Each has a positive weight.
pub(crate) struct Trial<'a> {
    pub(crate) x: Rows<'a>,
    pub(super) data: &'a Dataset<'a>,
    pub(super) rows: &'a Selection,
    pub(super) weights: &'a [f64],
    total: f64,
    units: Units<'a>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        data: &'a Dataset<'a>,
        rows: &'a Selection,
        x: Rows<'a>,
        weights: &'a [f64],
        units: Units<'a>,
    ) -> Self {
        Self { x, data, rows, weights, total: weights.iter().sum(), units }
    }

    /// The weighted mean of a value for each row.
    pub(crate) fn mean(&self, value: impl Fn(usize) -> f64) -> f64 {
        self.weights.iter().enumerate().map(|(row, weight)| weight / self.total * value(row)).sum()
    }

    /// The true values of a model's `count` targets.
    pub(crate) fn values(&self, count: usize) -> Result<Vec<Vec<f64>>> {
        match &self.data.targets[..] {
            [] => Ok(vec![self.data.target()?.numbers(self.rows)?]),
            targets if targets.len() == count => {
                targets.iter().map(|target| target.numbers(self.rows)).collect()
            }
            targets => {
                Err(Error::Length { what: "targets", expected: count, found: targets.len() })
            }
        }
    }

    /// Each metric is the mean over the targets, which go by `names` if they have them all.
    pub(crate) fn regression(&self, names: &[String], predicted: &Mat<f64>) -> Result<Score> {
        let truths = self.values(predicted.ncols())?;
        let position = |name: &String| self.data.targets.iter().position(|it| it.name() == name);
        let by_name: Option<Vec<_>> = names.iter().map(position).collect();
        let order = by_name.filter(|order| order.len() == truths.len());
        let mut means = [0.0; 3];
        for j in 0..truths.len() {
            let truth = &truths[order.as_ref().map_or(j, |order| order[j])];
            let errors = self.errors(truth, predicted.col_as_slice(j))?;
            means.iter_mut().zip(errors).for_each(|(mean, it)| *mean += it / truths.len() as f64);
        }
        let [rmse, mae, r2] = means;
        Ok(Score::default().with(Metric::Rmse, rmse).with(Metric::Mae, mae).with(Metric::R2, r2))
    }

    /// From the log densities of the model's features.
    pub(crate) fn density(&self, log_densities: &[f64]) -> Score {
        let mean = self.mean(|row| log_densities[row]) - self.units.log_volume();
        Score::default().with(Metric::LogDensity, mean)
    }

    pub(crate) fn has_target(&self) -> bool {
        !self.data.named_targets().is_empty()
    }

    pub(crate) fn refuse_targets(&self) -> Result<()> {
        self.data.refuse_targets("")
    }

    fn errors(&self, truth: &[f64], predicted: &[f64]) -> Result<[f64; 3]> {
        Ok([
            rmse_weighted(truth, predicted, self.weights)?,
            mae_weighted(truth, predicted, self.weights)?,
            r_squared_weighted(truth, predicted, self.weights)?.unwrap_or(f64::NAN),
        ])
    }
}
