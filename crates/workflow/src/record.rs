use mercer_core::{Result, Weights, check};
use mercer_tables::Selection;
use serde::{Deserialize, Serialize};

use crate::Dataset;

/// What a pipeline remembers of its training file, to report its fit and to score other files.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    /// The file's columns that were the targets; none if those came from another file, or were a
    /// LIBSVM file's labels.
    pub(crate) targets: Vec<String>,
    /// Whether the target's spellings were taken as they are.
    pub(crate) categorical_target: bool,
    /// Whether rows without a target or a weight were left out.
    pub(crate) drop_unlabelled: bool,
    /// The column of row weights.
    pub(crate) weights: Option<String>,
    pub(crate) rows: usize,
    /// The rows' total weight.
    pub(crate) weight: f64,
    /// How many more were left out for missing cells.
    pub(crate) dropped_rows: usize,
    /// For each of the file's rows that took no part, how many before it did.
    gaps: Vec<usize>,
}

impl Record {
    /// Of a fit that was `given` so many rows, and used these.
    pub(crate) fn new(
        data: &Dataset<'_>,
        rows: &Selection,
        given: usize,
        weights: Weights<'_>,
    ) -> Self {
        let (mut gaps, mut next) = (Vec::new(), 0);
        for (before, row) in rows.iter().enumerate() {
            gaps.extend((next..row).map(|_| before));
            next = next.max(row + 1);
        }
        let own = data.named_targets().iter().filter(|&&it| data.table.find(it.name()) == Some(it));
        Self {
            targets: own.map(|target| target.name().into()).collect(),
            categorical_target: data.targets.iter().any(|it| data.categorical.contains(it)),
            drop_unlabelled: data.drop_unlabelled,
            weights: data.weights.map(|column| column.name().into()),
            rows: rows.len(),
            weight: weights.0.map_or(rows.len() as f64, |weights| weights.iter().sum()),
            dropped_rows: given - rows.len(),
            gaps,
        }
    }

    /// Of a fit to several files, whose rows then have no numbers.
    pub(crate) fn joined<'a>(&self, others: impl Iterator<Item = &'a Self>) -> Self {
        others.fold(Self { gaps: Vec::new(), ..self.clone() }, |all, other| Self {
            categorical_target: all.categorical_target || other.categorical_target,
            drop_unlabelled: all.drop_unlabelled || other.drop_unlabelled,
            rows: all.rows.saturating_add(other.rows),
            weight: all.weight + other.weight,
            dropped_rows: all.dropped_rows.saturating_add(other.dropped_rows),
            ..all
        })
    }

    /// Where one of the training rows was in the file.
    pub(crate) fn file_row(&self, row: usize) -> usize {
        row.saturating_add(self.gaps.partition_point(|&before| before <= row))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let ordered =
            self.gaps.is_sorted() && self.gaps.last().is_none_or(|&last| last < self.rows);
        check::intact(ordered && self.rows > 0 && self.weight > 0.0, "its count of rows is wrong")
    }
}
