//! Data in pieces: each table is summarised alone, and a model is fitted to the summaries.

mod merging;
mod summaries;

use mercer_core::{Error, Result, Weights, check};
use mercer_tables::{Coding, Missing, Selection};
use serde::{Deserialize, Serialize};

pub(crate) use self::summaries::Merged;
use self::summaries::Summaries;
use crate::fitting::Prepared;
use crate::record::Record;
use crate::steps::Steps;
use crate::{Dataset, Facts, Preparation, Training};

/// The summary of one table, with the steps that led to it. It is what a summary file holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    missing: Missing,
    /// Every level has a feature, since another piece may have an earlier one.
    steps: Steps,
    /// The columns that were declared categorical.
    categorical: Vec<String>,
    targets: Vec<String>,
    summaries: Summaries,
    training: Record,
}

impl Piece {
    /// Summarises a table: class by class if its target is text or categorical.
    pub fn of(data: &Dataset<'_>, preparation: Preparation) -> Result<Self> {
        let refuse = |message: &str| Err(Error::Input(message.into()));
        if preparation.scale {
            return refuse("--scale needs every piece, so give it to `mercer fit` instead");
        }
        if preparation.missing == Missing::Mean {
            return refuse(
                "--missing mean would fill each piece with its own means; use --missing drop",
            );
        }
        let all = Selection::All(data.table.len());
        let (prepared, x) = Prepared::new(preparation, Coding::Full, false, data, all)?;
        let Prepared { steps, rows, weights, .. } = &prepared;
        let weights = Weights(weights.as_deref());
        let training = Training { data, rows, steps, x: x.rows(), weights, observer: None };
        Ok(Self {
            missing: preparation.missing,
            categorical: data.categorical.iter().map(|column| column.name().into()).collect(),
            targets: training.target_names(),
            summaries: Summaries::of(&training)
                .map_err(|error| prepared.explain(error, data.table))?,
            steps: prepared.steps,
            training: prepared.record,
        })
    }

    /// What it stands for.
    pub fn facts(&self) -> Result<Facts> {
        Ok(Facts::default()
            .with("rows", self.training.rows)
            .with("dropped_rows", self.training.dropped_rows)
            .with("features", self.steps.names()?)
            .with("targets", (!self.targets.is_empty()).then_some(&self.targets[..]))
            .with("classes", self.summaries.levels().map(|levels| levels.names())))
    }

    /// Checks that the parts of a loaded piece agree.
    pub(crate) fn check(&self) -> Result<()> {
        let Steps { encoding, scaling, .. } = &self.steps;
        self.training.check()?;
        let plain = scaling.is_none() && !encoding.has_means() && self.missing != Missing::Mean;
        check::intact(plain, "it has a step that depends on the other pieces")?;
        let width = self.steps.check()?.ncols();
        let full = encoding.clone().coded(Coding::Full)?.width() == encoding.width();
        check::intact(full, "one of its categories has no feature")?;
        self.summaries.check(width, self.targets.len())
    }
}
