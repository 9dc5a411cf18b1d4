//! How well a pipeline does on rows whose answers are known.

mod classes;
mod clusters;
mod metric;
mod trial;

use mercer_core::Result;
use mercer_core::metrics::ConfusionMatrix;
use mercer_tables::{Missing, Selection, Table};

pub use self::metric::Metric;
pub(crate) use self::trial::Trial;
use crate::facts::rows;
use crate::{Dataset, Facts, Pipeline, Roles, Target};

/// The metrics of one model on some rows.
#[derive(Clone, Debug, Default)]
pub struct Score {
    /// Those that suit the model, each `None` where it is undefined or infinite. The first is the one
    /// to rank models by.
    pub metrics: Vec<(Metric, Option<f64>)>,
    /// How many rows were scored.
    pub rows: usize,
    /// How many more were left out for missing cells.
    pub dropped: usize,
    /// For a classifier, the weight of each true class and prediction. Classes that it never saw come last.
    pub confusion: Option<ConfusionMatrix<String>>,
    /// Those classes, whose rows all count as errors.
    pub unseen_classes: Vec<String>,
}

impl Score {
    /// One metric, if the model has it and it is defined.
    pub fn get(&self, metric: Metric) -> Option<f64> {
        self.metrics.iter().find(|(other, _)| *other == metric)?.1
    }

    /// The score as named values.
    pub fn facts(&self) -> Facts {
        let metrics = self.metrics.iter().map(|&(metric, value)| (metric.name(), value));
        let facts = Facts::default()
            .with("rows", self.rows)
            .with("dropped_rows", self.dropped)
            .with("metrics", metrics.collect::<serde_json::Value>());
        let Some(confusion) = &self.confusion else { return facts };
        facts
            .with("classes", confusion.classes())
            .with("unseen_classes", &self.unseen_classes[..])
            .with("confusion", rows(confusion.counts()))
    }

    pub(crate) fn with(mut self, metric: Metric, value: impl Into<Option<f64>>) -> Self {
        self.metrics.push((metric, value.into().filter(|value| value.is_finite())));
        self
    }

    pub(crate) fn and(mut self, other: Self) -> Self {
        self.metrics.extend(other.metrics);
        self
    }
}

impl Pipeline {
    /// Scores some rows of the data that it was fitted to, or of a dataset with the same roles.
    pub fn score(&self, data: &Dataset<'_>, rows: Selection) -> Result<Score> {
        self.score_with(data, rows, self.missing)
    }

    /// The roles that the fit's columns have in another table: its targets, and its weights if the
    /// table has them.
    pub fn roles_in(&self, table: &Table) -> Roles {
        let (targets, weights) = (&self.training.targets, &self.training.weights);
        // A format that has labels of its own has no names for them.
        let named = !targets.is_empty() && table.label().is_none();
        Roles {
            target: named.then(|| Target::Columns(targets.clone())),
            weights: weights.clone().filter(|name| table.find(name).is_some()),
            ..Roles::default()
        }
    }

    /// Scores another table, whose targets and weights `roles` names. `missing` overrides the fit's
    /// way with missing cells.
    pub fn score_table(
        &self,
        table: &Table,
        roles: &Roles,
        missing: Option<Missing>,
    ) -> Result<Score> {
        let data = self.dataset(table, roles)?;
        if let Some(target) = data.targets.iter().find(|target| data.features.contains(target)) {
            let name = target.name();
            return Err(table
                .fault(format!("column {name:?} is one of the model's features, not its target")));
        }
        let missing = self.way_with_missing(missing, table)?;
        let score = self.score_with(&data, Selection::All(table.len()), missing)?;
        classes::refuse_other_spellings(&score, &data)?;
        Ok(score)
    }

    fn score_with(&self, data: &Dataset<'_>, rows: Selection, missing: Missing) -> Result<Score> {
        let (table, steps, given) = (data.table, &self.steps, rows.len());
        let rows = data.usable(rows, missing)?;
        let used = rows.len();
        let (rows, weights) = data.weigh(rows)?;
        let x = steps.apply(steps.encoding.encode(table, &rows)?);
        let score = x.and_then(|x| {
            let trial = Trial::new(data, &rows, x.rows(), &weights, steps.units());
            self.model.predictor().score(&trial)
        });
        let score = score.map_err(|error| steps.explain(error, table, &rows))?;
        Ok(Score { rows: used, dropped: given - used, ..score })
    }
}
