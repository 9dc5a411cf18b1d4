//! The numbers in a piece, and what a model may ask of them.

use mercer_core::{Error, Result, check};
use mercer_linalg_utils::{ClassSummary, DataSummary};
use mercer_tables::{Column, Levels};
use serde::{Deserialize, Serialize};

use crate::Training;
use crate::models::matrix;
use crate::steps::Steps;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum Summaries {
    /// Of the features, with any targets that are numbers.
    Joint(DataSummary),
    /// Of each class, under its position among the levels.
    ByClass { levels: Levels, summary: ClassSummary<u32> },
}

impl Summaries {
    pub(super) fn of(training: &Training<'_>) -> Result<Self> {
        let &Training { data, rows, x, weights, .. } = training;
        let holds_classes = |target: Column<'_>| {
            let is_word = |row| target.number(row).is_nan() && !target.is_missing(row);
            data.categorical.contains(&target) || rows.iter().any(is_word)
        };
        Ok(match data.targets[..] {
            [] => Self::Joint(DataSummary::of(x, weights.into())?),
            [target] if holds_classes(target) => {
                let (levels, codes) = training.classes()?;
                Self::ByClass { levels, summary: ClassSummary::of(x, &codes, weights.into())? }
            }
            _ => {
                let y = matrix(&training.values_of_each()?);
                Self::Joint(DataSummary::with_targets(x, &y, weights.into())?)
            }
        })
    }

    pub(super) fn levels(&self) -> Option<&Levels> {
        match self {
            Self::Joint(_) => None,
            Self::ByClass { levels, .. } => Some(levels),
        }
    }

    /// Of all the rows, whatever their classes.
    pub(super) fn total(&self) -> Result<DataSummary> {
        match self {
            Self::Joint(summary) => Ok(summary.clone()),
            Self::ByClass { summary, .. } => summary.total(),
        }
    }

    /// Changes the features of each summary alike.
    pub(super) fn map(&self, change: impl Fn(&DataSummary) -> Result<DataSummary>) -> Result<Self> {
        Ok(match self {
            Self::Joint(summary) => Self::Joint(change(summary)?),
            Self::ByClass { levels, summary } => {
                let each = summary.each().iter().map(change).collect::<Result<Vec<_>>>()?;
                let summary =
                    ClassSummary::from_classes(summary.classes().iter().copied().zip(each))?;
                Self::ByClass { levels: levels.clone(), summary }
            }
        })
    }

    /// Merges summaries of the same features and `target`, which may be `declared` categorical.
    pub(super) fn merge(self, other: Self, target: &str, declared: bool) -> Result<Self> {
        match (self, other) {
            (Self::Joint(ours), Self::Joint(theirs)) => ours.merge(theirs).map(Self::Joint),
            (
                Self::ByClass { levels: a, summary: ours },
                Self::ByClass { levels: b, summary: theirs },
            ) => {
                let (levels, mut classes) = (a.union(&b, target, declared)?, Vec::new());
                for (own, summary) in [(a, ours), (b, theirs)] {
                    let codes = own.among(&levels)?;
                    let codes = summary.classes().iter().map(|&code| codes[code as usize]);
                    classes.extend(codes.zip(summary.each().iter().cloned()));
                }
                Ok(Self::ByClass { levels, summary: ClassSummary::from_classes(classes)? })
            }
            _ => Err(Error::Input(format!(
                "the target {target:?} holds numbers in one and classes in the other; correct it, or \
                 summarize both with --categorical {target:?}"
            ))),
        }
    }

    pub(super) fn check(&self, width: usize, targets: usize) -> Result<()> {
        let matching = match self {
            Self::Joint(summary) => (summary.width(), summary.targets()) == (width, targets),
            Self::ByClass { levels, summary } => {
                let named =
                    summary.classes().iter().all(|&code| (code as usize) < levels.names().len());
                named && (summary.each()[0].width(), 1) == (width, targets)
            }
        };
        check::intact(matching, "its numbers do not match its columns")
    }
}

/// The summary of all the pieces, in the features of one [`Estimator`](crate::Estimator).
pub(crate) struct Merged {
    pub(crate) steps: Steps,
    pub(crate) targets: Vec<String>,
    pub(super) summaries: Summaries,
}

impl Merged {
    /// For a model that has no use for a target.
    pub(crate) fn features(&self) -> Result<DataSummary> {
        self.summaries.total()
    }

    /// For a regression.
    pub(crate) fn values(&self) -> Result<&DataSummary> {
        let target = self.first_target()?;
        match &self.summaries {
            Summaries::Joint(summary) => Ok(summary),
            Summaries::ByClass { .. } => Err(Error::Input(format!(
                "this model's target is a number, and the summaries hold {target:?} as classes"
            ))),
        }
    }

    /// For a classifier.
    pub(crate) fn classes(&self) -> Result<(&Levels, &ClassSummary<u32>)> {
        let target = self.first_target()?;
        match &self.summaries {
            Summaries::ByClass { levels, summary } => Ok((levels, summary)),
            Summaries::Joint(_) => Err(Error::Input(format!(
                "this model's target is a class, and the summaries hold {target:?} as a number; \
                 summarize with --categorical {target:?}"
            ))),
        }
    }

    fn first_target(&self) -> Result<&String> {
        let lacking = "this model needs summaries that were made with --target or --target-file";
        self.targets.first().ok_or_else(|| Error::Input(lacking.into()))
    }
}
