//! Logistic regression.

mod curvature;
mod loss;
mod odds;
mod rule;
mod solver;
mod start;

use faer::{Mat, MatRef};
use loss::Loss;
use mercer_core::{
    Classes, Context, Decisions, Ending, Error, Fit, Predict, Probabilities, Result, RowMajor,
    Rows, Sample, check, class_pairs,
};
use mercer_linalg_utils::{AffineMap, dense};
pub use rule::LogisticRule;

use crate::Coefficient;

/// Logistic regression: minimises `Σᵢ wᵢ · −ln p(yᵢ | xᵢ) + λ ‖w‖²`, with `λ = 0` unless given and the
/// intercept not penalised.
///
/// With two classes, `b + w·x` is the log odds of the later one. With more, each class has its own
/// `b` and `w` in a softmax; all are penalised, and they add up to zero over the classes.
///
/// It is solved to rounding whatever the columns' scales. Without a penalty, a column that is a
/// combination of earlier ones gets the coefficient 0, and classes that a hyperplane separates, even
/// with some rows on it, are an error: no finite fit is best.
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let x = mat![[0.0], [0.0], [1.0], [1.0], [1.0], [1.0]];
/// let model = Logistic::new().fit(&x, &["no", "yes", "no", "yes", "yes", "yes"])?;
/// assert!((model.coefficients()[(0, 0)] - 3f64.ln()).abs() < 1e-10);
/// assert!(Logistic::new().fit(&x, &["no", "no", "no", "yes", "yes", "yes"]).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Logistic {
    lambda: f64,
}

impl Logistic {
    /// The maximum-likelihood estimator.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the penalty. scikit-learn's `C` is `1 / (2λ)`.
    pub fn lambda(self, lambda: f64) -> Self {
        Self { lambda }
    }

    fn fit_codes(
        &self,
        sample: &Sample<'_>,
        codes: &[u32],
        k: usize,
        context: Context<'_>,
    ) -> Result<Fitted> {
        check::non_negative("lambda", self.lambda)?;
        let mut loss = Loss::new(sample, codes, k, self.lambda)?;
        if self.lambda == 0.0 {
            // Wide data is nearly always separable, which is far quicker to find than its aliases.
            if loss.scatter.is_none() && solver::finds_separation(&loss) {
                return Err(Error::Separated { completely: true });
            }
            loss.find_aliases();
        }
        let (optimum, iterations) = solver::minimise(&mut loss, context)?;
        let d = sample.rows().width();

        // The first class's parameters are held at zero while solving.
        let spread = |by_class: MatRef<'_, f64>, class: usize| -> Mat<f64> {
            let part = |class: usize| by_class.subcols((class - 1) * (d + 1), d + 1);
            let own = if class == 0 {
                Mat::zeros(by_class.nrows(), d + 1)
            } else {
                part(class).to_owned()
            };
            (1..k).filter(|_| k > 2).fold(own, |centred, other| centred - part(other) / k as f64)
        };
        let rows: Vec<Mat<f64>> =
            (0..k).map(|class| spread(dense::row(&optimum.theta), class)).collect();
        let rows = dense::stack(&rows.iter().map(Mat::as_ref).collect::<Vec<_>>());
        let weights = RowMajor::copy_of(rows.subcols(0, d).into());
        let scores = AffineMap {
            origin: loss.origin.clone(),
            weights,
            levels: rows.col_as_slice(d).to_vec(),
        };

        let mut errors = Vec::new();
        if self.lambda == 0.0 {
            let whitening = curvature::factor(&loss, &optimum)?.whitening();
            for class in usize::from(k == 2)..k {
                let part = spread(whitening.as_ref(), class);
                let at_zero = part.col(d)
                    - dense::product(part.subcols(0, d), dense::column(&loss.origin)).col(0);
                errors.push(at_zero.norm_l2());
                errors.extend(part.subcols(0, d).col_iter().map(|column| column.norm_l2()));
            }
        }
        check::no_overflow("a coefficient", &[&scores.intercepts()[..], &errors].concat())?;
        Ok(Fitted {
            scores,
            errors,
            ending: Ending { iterations, objective: optimum.value, converged: true },
        })
    }
}

impl<L: PartialOrd + Clone> Fit<[L]> for Logistic {
    type Model = LogisticModel<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<LogisticModel<L>> {
        let sample = Sample::deferred(x, context)?;
        let Classes { names, codes } = Classes::to_tell_apart(&sample.keep("labels", y)?)?;
        Ok(LogisticModel {
            fitted: self.fit_codes(&sample, &codes, names.len(), context)?,
            classes: names,
        })
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Fitted {
    /// A function for every class; with two, the first is zero.
    scores: AffineMap,
    /// For each row of coefficients, the standard errors of the intercept and then of the columns,
    /// with 0 for an aliased one. Empty under a penalty.
    errors: Vec<f64>,
    ending: Ending,
}

/// A logistic fit. It predicts the most probable class; of equals, the first.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LogisticModel<L> {
    classes: Vec<L>,
    fitted: Fitted,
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
