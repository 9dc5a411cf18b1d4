//! Cross-validation of whole pipelines: every step is learnt again inside each fold.

mod folding;

use mercer_core::{Error, Result};
use mercer_simulation::{Best, Failure, Replicates, Scores, Splits};
use mercer_tables::Selection;

pub use self::folding::{Folding, Folds, Order};
use crate::{Candidate, Dataset, Facts, Metric, Score};

/// How one candidate did in every fold.
#[derive(Clone, Debug)]
pub struct Validated {
    /// In the order of the splits.
    pub folds: Vec<Score>,
    /// Each metric over the folds, or `None` if any fold lacks it: the others would be no fair sample.
    pub metrics: Vec<(Metric, Option<Scores>)>,
}

/// Scores each candidate on the same splits, and calls `on_fold` after each fit.
///
/// A candidate that fails in any fold gets an error that names the folds and the cause.
pub fn cross_validate(
    candidates: &[Candidate<'_>],
    data: &Dataset<'_>,
    splits: &Splits,
    on_fold: &(dyn Fn() + Sync),
) -> Vec<Result<Validated>> {
    let validate = |candidate: &Candidate<'_>| {
        let folds = splits.run(|split| {
            let fitted = candidate.fit(data, &split.train);
            let score = fitted.and_then(|it| it.score(data, Selection::Only(split.test.clone())));
            on_fold();
            score
        });
        Validated::new(folds?, splits)
    };
    candidates.iter().map(validate).collect()
}

/// The position of the outcome with the best mean; of equals, the first.
pub fn best(outcomes: &[Result<Validated>], metric: Metric) -> Option<usize> {
    let loss =
        |outcome: &Result<Validated>| outcome.as_ref().map_or(f64::INFINITY, |it| it.loss(metric));
    let losses = outcomes.iter().map(loss).enumerate().filter(|(_, loss)| loss.is_finite());
    losses.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(position, _)| position)
}

impl Validated {
    fn new(
        Replicates { values: folds, failures }: Replicates<Score>,
        splits: &Splits,
    ) -> Result<Self> {
        if !failures.is_empty() {
            return Err(failed(&failures, splits.len()));
        }
        let over_folds = |&(metric, _): &(Metric, _)| {
            let values: Option<Vec<_>> = folds.iter().map(|fold| fold.get(metric)).collect();
            (metric, values.and_then(|values| Scores::new(values, splits).ok()))
        };
        Ok(Self { metrics: folds[0].metrics.iter().map(over_folds).collect(), folds })
    }

    /// A metric in each fold.
    pub fn values(&self, metric: Metric) -> Vec<Option<f64>> {
        self.folds.iter().map(|fold| fold.get(metric)).collect()
    }

    /// A metric over the folds, if each has it.
    fn scores(&self, metric: Metric) -> Option<&Scores> {
        self.metrics.iter().find(|(other, _)| *other == metric)?.1.as_ref()
    }

    /// Its mean.
    pub fn mean(&self, metric: Metric) -> Option<f64> {
        self.scores(metric).map(Scores::mean)
    }

    /// Its standard deviation from fold to fold.
    pub fn sd(&self, metric: Metric) -> Option<f64> {
        self.scores(metric)?.sd()
    }

    /// The mean, turned so that less is better, and infinite if there is none.
    pub fn loss(&self, metric: Metric) -> f64 {
        let best = if metric.greater_is_better() { Best::Greatest } else { Best::Least };
        self.mean(metric).map_or(f64::INFINITY, |mean| best.loss(mean))
    }

    /// Every metric's mean, spread and values.
    pub fn facts(&self) -> Facts {
        let each = |value: &dyn Fn(Metric) -> serde_json::Value| -> serde_json::Value {
            self.metrics.iter().map(|&(metric, _)| (metric.name(), value(metric))).collect()
        };
        Facts::default()
            .with("metrics", each(&|metric| self.mean(metric).into()))
            .with("metrics_sd", each(&|metric| self.sd(metric).into()))
            .with("fold_metrics", each(&|metric| self.values(metric).into()))
    }
}

fn failed(failures: &[Failure], folds: usize) -> Error {
    const LISTED: usize = 10;
    let Failure { replicate, error } = &failures[0];
    let numbers: Vec<_> =
        failures.iter().take(LISTED).map(|it| (it.replicate + 1).to_string()).collect();
    let (first, more) = (replicate + 1, if failures.len() > LISTED { "…" } else { "" });
    Error::Input(match failures.len() {
        count if count == folds => format!("every fold failed: {error}"),
        1 => format!("fold {first} of {folds} failed: {error}"),
        count => format!(
            "{count} of {folds} folds failed ({}{more}); in fold {first}: {error}",
            numbers.join(", ")
        ),
    })
}
