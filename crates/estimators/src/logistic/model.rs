use faer::{Mat, MatRef};
use mercer_core::{
    Decisions, Ending, Error, Predict, Probabilities, Result, Rows, check, class_pairs,
};
use mercer_linalg_utils::AffineMap;

use crate::Coefficient;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Fitted {
    /// A function for every class; with two, the first is zero.
    pub(super) scores: AffineMap,
    /// For each row of coefficients, the standard errors of the intercept and then of the columns,
    /// with 0 for an aliased one. Empty under a penalty.
    pub(super) errors: Vec<f64>,
    pub(super) ending: Ending,
}

/// A logistic fit. It predicts the most probable class; of equals, the first.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LogisticModel<L> {
    pub(super) classes: Vec<L>,
    pub(super) fitted: Fitted,
}

impl<L> LogisticModel<L> {
    /// One row for two classes, and otherwise a row for each.
    pub fn coefficients(&self) -> MatRef<'_, f64> {
        self.fitted.scores.weights.view().split_at_row(self.hidden_rows()).1
    }

    /// One for each row of coefficients.
    pub fn intercepts(&self) -> Vec<f64> {
        self.fitted.scores.intercepts().into_iter().skip(self.hidden_rows()).collect()
    }

    /// For each row of coefficients, its intercept and then its columns, with Wald's standard errors.
    /// `None` under a penalty, which biases the estimates.
    pub fn inference(&self) -> Option<Vec<Vec<Coefficient>>> {
        let (coefficients, errors) = (self.coefficients(), &self.fitted.errors);
        let row = |((intercept, row), errors): ((f64, faer::RowRef<'_, f64>), &[f64])| {
            let term = |(estimate, &error): (f64, &f64)| Coefficient {
                estimate,
                standard_error: (error > 0.0).then_some(error),
                degrees_of_freedom: f64::INFINITY,
            };
            std::iter::once(intercept).chain(row.iter().copied()).zip(errors).map(term).collect()
        };
        let rows = self
            .intercepts()
            .into_iter()
            .zip(coefficients.row_iter())
            .zip(errors.chunks(coefficients.ncols() + 1));
        (!errors.is_empty()).then(|| rows.map(row).collect())
    }

    /// Each row's `b + w·x`, a column for each row of coefficients.
    pub fn decision_function<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        Ok(self.scores()?.apply(x.into())?.split_at_col(self.hidden_rows()).1.to_owned())
    }

    /// How the solver ended. The objective includes the penalty.
    pub fn ending(&self) -> Ending {
        self.fitted.ending
    }

    fn hidden_rows(&self) -> usize {
        usize::from(self.fitted.scores.weights.len() == 2)
    }

    fn scores(&self) -> Result<&AffineMap> {
        let matching = self.fitted.scores.levels.len() == self.classes.len();
        matching
            .then_some(&self.fitted.scores)
            .ok_or_else(|| Error::Damaged("its coefficients do not match its classes".into()))
    }
}

impl<L: Clone> Predict for LogisticModel<L> {
    type Output = L;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<L>> {
        Ok(self
            .scores()?
            .winners(x.into())?
            .into_iter()
            .map(|class| self.classes[class].clone())
            .collect())
    }
}

impl<L: Clone> Decisions for LogisticModel<L> {
    fn pairwise_decisions<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let scores = self.scores()?.apply(x.into())?;
        let pairs = Vec::from_iter(class_pairs(scores.ncols()));
        check::memory("the decision values", scores.nrows(), pairs.len())?;
        let log_odds =
            |row, pair: usize| scores[(row, pairs[pair].1)] - scores[(row, pairs[pair].0)];
        Ok(Mat::from_fn(scores.nrows(), pairs.len(), log_odds))
    }
}

impl<L: Clone> Probabilities for LogisticModel<L> {
    fn classes(&self) -> &[L] {
        &self.classes
    }

    fn probabilities<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.scores()?.softmax(x.into())
    }
}
