//! Errors with their uncertainty, from the losses of single rows.

use mercer_core::{Error, Result};
use mercer_estimators::Coefficient;
use mercer_simulation::Share;
use serde::Serialize;

use super::bundles::Bundles;
use super::goal::Goal;

/// An estimate with its 95% interval.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Bounded {
    pub(super) value: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Bounded {
    /// Student's interval, from this many independent parts.
    pub(super) fn around(value: f64, standard_error: f64, parts: usize) -> Result<Self> {
        let degrees_of_freedom = parts.saturating_sub(1).max(1) as f64;
        let estimate = Coefficient {
            estimate: value,
            standard_error: Some(standard_error),
            degrees_of_freedom,
        };
        let interval = estimate.interval(0.95)?.ok_or(Error::Empty("standard errors"))?;
        Ok(Self { value, low: interval.lower, high: interval.upper })
    }

    pub(super) fn map(self, increasing: impl Fn(f64) -> f64) -> Self {
        Self {
            value: increasing(self.value),
            low: increasing(self.low),
            high: increasing(self.high),
        }
    }

    /// The three numbers in order, times a factor.
    pub(super) fn times(self, factor: f64) -> [f64; 3] {
        [self.low, self.value, self.high].map(|value| factor * value)
    }
}

/// For each bundle, its share of the weight and its mean loss. Bundles are what is independent.
#[derive(Clone)]
pub(super) struct Losses {
    shares: Vec<f64>,
    losses: Vec<f64>,
}

impl Losses {
    /// From a prediction for each of [`Bundles::rows`]. `weights` has one for each row of the table.
    pub(super) fn new(
        goal: &Goal,
        bundles: &Bundles,
        weights: &[f64],
        predictions: &[f64],
    ) -> Self {
        let rows = bundles.rows();
        let total: f64 = rows.iter().map(|&row| weights[row]).sum();
        let loss =
            |row: usize| goal.loss(row, predictions[rows.partition_point(|&other| other < row)]);
        let bundle = |rows: &Vec<usize>| {
            let weight: f64 = rows.iter().map(|&row| weights[row]).sum();
            (weight / total, rows.iter().map(|&row| weights[row] / weight * loss(row)).sum::<f64>())
        };
        let (shares, losses) = bundles.0.iter().map(bundle).unzip();
        Self { shares, losses }
    }

    pub(super) fn mean(&self) -> f64 {
        self.shares.iter().zip(&self.losses).map(|(share, loss)| share * loss).sum()
    }

    /// Wilson's interval for an error rate; for a squared error, Student's on its logarithm.
    pub(super) fn error(&self, goal: &Goal) -> Result<Bounded> {
        let mean = self.mean();
        if goal.classifies() {
            let trials = self.effective_count().round().max(1.0);
            let misses = (mean * trials).round() as usize;
            let interval =
                Share::of((0..trials as usize).map(|trial| trial < misses))?.interval(1.96);
            let (low, high) = interval.into_inner();
            return Ok(Bounded { value: mean, low: low.min(mean), high: high.max(mean) });
        }
        let relative = if mean > 0.0 { self.standard_error() / mean } else { 0.0 };
        let logs = Bounded::around(0.0, relative, self.shares.len())?;
        Ok(logs.map(|log| goal.error(mean * log.exp())))
    }

    /// Whether these losses are less than others on the same bundles, by more than chance explains.
    pub(super) fn clearly_below(&self, other: &Self, goal: &Goal) -> Result<bool> {
        let losses =
            other.losses.iter().zip(&self.losses).map(|(other, own)| other - own).collect();
        let gains = Self { shares: self.shares.clone(), losses };
        // One imagined disagreement each way keeps a few unanimous rows from passing for certainty.
        let floor = if goal.classifies() { 2f64.sqrt() / self.effective_count() } else { 1e-12 };
        let standard_error = gains.standard_error().hypot(floor);
        Ok(Bounded::around(gains.mean(), standard_error, self.shares.len())?.low > 0.0)
    }

    fn standard_error(&self) -> f64 {
        let (mean, count) = (self.mean(), self.shares.len() as f64);
        let parts = self.shares.iter().zip(&self.losses).map(|(share, loss)| share * (loss - mean));
        (parts.map(|part| part * part).sum::<f64>() * count / (count - 1.0).max(1.0)).sqrt()
    }

    /// Kish's: the number of equal bundles that would be as informative.
    fn effective_count(&self) -> f64 {
        self.shares.iter().map(|share| share * share).sum::<f64>().recip()
    }
}
