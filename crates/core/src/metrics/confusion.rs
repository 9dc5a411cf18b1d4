use faer::{Mat, MatRef};

use super::{checked_weights, ones, ratio};
use crate::{Classes, Error, Result, check};

/// The share of the predictions that are right.
pub fn accuracy<L: PartialEq>(truth: &[L], predicted: &[L]) -> Result<f64> {
    accuracy_weighted(truth, predicted, &ones(truth))
}

/// [`accuracy`] with row weights.
pub fn accuracy_weighted<L: PartialEq>(
    truth: &[L],
    predicted: &[L],
    weights: &[f64],
) -> Result<f64> {
    let weights = checked_weights(truth.len(), predicted.len(), weights)?;
    let right = (0..truth.len()).filter(|&row| truth[row] == predicted[row]);
    Ok(right.fold(0.0, |sum, row| sum + weights[row]) / weights.iter().sum::<f64>())
}

/// How a score for each class becomes one for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Average {
    /// The plain mean over the classes.
    Macro,
    /// The mean with each class weighted by its true cases.
    Weighted,
    /// From the counts pooled over the classes. With one label for each row, that is the accuracy.
    Micro,
}

/// How often each true class, in a row, was given each prediction, in a column.
#[derive(Clone, Debug, PartialEq)]
pub struct ConfusionMatrix<L> {
    classes: Vec<L>,
    counts: Mat<f64>,
}

impl<L: PartialOrd + Clone> ConfusionMatrix<L> {
    /// Counts the pairs. The classes are all that occur in either list, sorted.
    pub fn new(truth: &[L], predicted: &[L]) -> Result<Self> {
        Self::new_weighted(truth, predicted, &ones(truth))
    }

    /// The same with row weights, whose sums take the place of the counts.
    pub fn new_weighted(truth: &[L], predicted: &[L], weights: &[f64]) -> Result<Self> {
        checked_weights(truth.len(), predicted.len(), weights)?;
        Classes::of(predicted)?;
        let Classes { names, codes } = Classes::of(&[truth, predicted].concat())?;
        check::memory("the confusion matrix", names.len(), names.len())?;
        let mut counts = Mat::zeros(names.len(), names.len());
        for ((&actual, &guess), weight) in codes.iter().zip(&codes[truth.len()..]).zip(weights) {
            counts[(actual as usize, guess as usize)] += weight;
        }
        Ok(Self { classes: names, counts })
    }

    /// From counts or weights, with a row for each true class and a column for each prediction.
    pub fn from_counts(classes: &[L], counts: MatRef<'_, f64>) -> Result<Self> {
        check::length("distinct classes", classes.len(), Classes::of(classes)?.names.len())?;
        check::length("rows of counts", classes.len(), counts.nrows())?;
        check::rows("the counts", counts.into(), classes.len())?;
        counts
            .col_iter()
            .flat_map(|column| column.iter())
            .try_for_each(|&count| check::non_negative("a count", count))?;
        if counts.sum() == 0.0 {
            return Err(Error::Empty("rows"));
        }
        Ok(Self { classes: classes.to_vec(), counts: counts.to_owned() })
    }

    /// The classes, in the order of the rows and of the columns.
    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    /// The counts.
    pub fn counts(&self) -> MatRef<'_, f64> {
        self.counts.as_ref()
    }

    /// The share of the predictions that are right.
    pub fn accuracy(&self) -> f64 {
        self.counts.diagonal().column_vector().sum() / self.counts.sum()
    }

    /// Recall: of the class's true cases, the share that were found. `None` if it has none.
    pub fn true_positive_rate(&self, class: &L) -> Option<f64> {
        self.tally(class).and_then(|(hits, actual, _)| ratio(hits, actual))
    }

    /// Of the predictions of the class, the share that are right. `None` if there are none.
    pub fn precision(&self, class: &L) -> Option<f64> {
        self.tally(class).and_then(|(hits, _, claimed)| ratio(hits, claimed))
    }

    /// `2TP / (2TP + FP + FN)`, the harmonic mean of those two. `None` only if both are.
    pub fn f1(&self, class: &L) -> Option<f64> {
        self.tally(class).and_then(|(hits, actual, claimed)| ratio(2.0 * hits, actual + claimed))
    }

    /// One of the scores above, over the classes that have it: `table.average(Average::Macro, ConfusionMatrix::f1)`.
    pub fn average(
        &self,
        average: Average,
        score: impl Fn(&Self, &L) -> Option<f64>,
    ) -> Option<f64> {
        if average == Average::Micro {
            return Some(self.accuracy());
        }
        let (mut sum, mut total) = (0.0, 0.0);
        for (class, row) in self.classes.iter().zip(self.counts.row_iter()) {
            let weight = if average == Average::Weighted { row.sum() } else { 1.0 };
            if let Some(score) = score(self, class) {
                (sum, total) = (sum + weight * score, total + weight);
            }
        }
        ratio(sum, total)
    }

    /// A class's right predictions, true cases and predictions.
    fn tally(&self, class: &L) -> Option<(f64, f64, f64)> {
        let index = self.classes.iter().position(|other| other == class)?;
        Some((
            self.counts[(index, index)],
            self.counts.row(index).sum(),
            self.counts.col(index).sum(),
        ))
    }
}
