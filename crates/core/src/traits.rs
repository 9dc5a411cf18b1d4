use faer::Mat;

#[cfg(doc)]
use crate::Error;
use crate::{Context, Result, Rows};

/// Parameters that can be fitted to rows and their targets `Y`: `[Label]`, `[f64]`, or `()` for none.
///
/// Implement this one; [`Supervised`] and [`Unsupervised`] then give the short form, `fit`.
pub trait Fit<Y: ?Sized = ()> {
    /// What fitting gives.
    type Model;

    /// Checks the parameters and the data, and fits. The context carries row weights and an observer.
    ///
    /// # Errors
    ///
    /// Each estimator lists its own. Any of them may also give:
    ///
    /// - [`Error::Empty`] without rows, columns, or a row of positive weight;
    /// - [`Error::Cell`] for a value that is NaN or above 10¹⁵² in size, and [`Error::Underflow`]
    ///   if all are below 10⁻¹⁵² and not all are 0;
    /// - [`Error::Length`] or [`Error::Entry`] unless each row has one usable target and weight;
    /// - [`Error::Overflow`] if a result is too large for `f64`;
    /// - [`Error::TooLarge`] if the system will not give the memory.
    fn fit_with(&self, x: Rows<'_>, y: &Y, context: Context<'_>) -> Result<Self::Model>;
}

/// The short forms of [`Fit`] for estimators with targets.
pub trait Supervised<Y>: Fit<[Y]> {
    /// Fits, with a row of `x` for each target.
    fn fit<'a>(&self, x: impl Into<Rows<'a>>, y: &[Y]) -> Result<Self::Model> {
        self.fit_with(x.into(), y, Context::default())
    }

    /// Fits as if each row were repeated as often as its weight says.
    fn fit_weighted<'a>(
        &self,
        x: impl Into<Rows<'a>>,
        y: &[Y],
        weights: &[f64],
    ) -> Result<Self::Model> {
        self.fit_with(x.into(), y, Context::default().weights(weights))
    }
}

impl<Y, E: Fit<[Y]>> Supervised<Y> for E {}

/// The short forms of [`Fit`] for estimators without targets.
pub trait Unsupervised: Fit {
    /// Fits, with a row of `x` for each sample.
    fn fit<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Self::Model> {
        self.fit_with(x.into(), &(), Context::default())
    }

    /// Fits as if each row were repeated as often as its weight says.
    fn fit_weighted<'a>(&self, x: impl Into<Rows<'a>>, weights: &[f64]) -> Result<Self::Model> {
        self.fit_with(x.into(), &(), Context::default().weights(weights))
    }
}

impl<E: Fit> Unsupervised for E {}

/// The short form of [`Fit`] for regressors that share their work among several targets.
pub trait SeveralTargets: Fit<Mat<f64>> {
    /// Fits a model for each column of `y`.
    fn fit_several<'a>(&self, x: impl Into<Rows<'a>>, y: &Mat<f64>) -> Result<Self::Model> {
        self.fit_with(x.into(), y, Context::default())
    }
}

impl<E: Fit<Mat<f64>>> SeveralTargets for E {}

/// A model that gives one answer per row: a class, a cluster, a value or a log density.
pub trait Predict {
    /// One answer.
    type Output;

    /// The answer for each row. Rows of another width than the training data's are an error, as is a
    /// value that is NaN or above 10¹⁵² in size.
    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<Self::Output>>;
}

/// Several models predict, for each row, an answer each.
impl<M: Predict> Predict for Vec<M> {
    type Output = Vec<M::Output>;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<Self::Output>> {
        let x = x.into();
        let mut rows: Vec<Self::Output> =
            (0..x.len()).map(|_| Vec::with_capacity(self.len())).collect();
        for model in self {
            rows.iter_mut().zip(model.predict(x)?).for_each(|(row, answer)| row.push(answer));
        }
        Ok(rows)
    }
}

/// A classifier that says how probable each class is. It predicts the most probable.
pub trait Probabilities: Predict {
    /// The classes, sorted.
    fn classes(&self) -> &[Self::Output];

    /// A row for each row of `x`, and a column for each class.
    fn probabilities<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>>;
}

/// A classifier whose answers follow from decision values, which can be calibrated.
pub trait Decisions: Predict {
    /// A row for each row of `x`, and a column for each of the [`class_pairs`](crate::class_pairs).
    /// The greater a value, the more it favours the later class of its pair. A model that has a score
    /// for each class gives their differences.
    fn pairwise_decisions<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>>;
}

/// A model that maps rows to new rows.
pub trait Transform {
    /// The image of each row.
    fn transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>>;
}
