//! Judging a way of learning by rows that it has not seen.

mod curve;
mod optimism;
mod scores;
mod search;

pub use curve::CurvePoint;
use mercer_core::{Fit, Predict, Result, Rows};
pub use optimism::Optimism;
pub use scores::Scores;
pub use search::{Best, Nested, Search};

use crate::learner::{check_data, fit_on, pick, renumber};
use crate::replicates::finite;
use crate::{Split, Splitter};

type Fitter<'a, C, M> = Box<dyn Fn(&C, &[usize]) -> Result<M> + Sync + 'a>;
type Scorer<'a, M> = Box<dyn Fn(&M, &[usize]) -> Result<f64> + Sync + 'a>;

/// A data set, with the means to fit a candidate `C` to some of its rows and to score the model `M`
/// on others.
///
/// Everything that a candidate learns, every step of a pipeline included, it learns afresh from each
/// set of training rows. So nothing leaks from the rows that it is tested on.
///
/// # Cost
///
/// A fit for each candidate and split, in parallel, on a view of the rows. [`nested`](Self::nested)
/// takes a whole search for each outer split.
///
/// # Errors
///
/// - [`Error::Refits`](crate::Error::Refits) if any split fails: the mean of the others would
///   flatter the candidate. In a search, such a candidate only loses, unless all do.
/// - [`Error::Parameter`](crate::Error::Parameter) if there are more folds than rows or groups.
/// - [`Error::Length`](crate::Error::Length) unless each row has one target, and one class or group
///   if the splitter has them.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
/// use mercer_simulation::prelude::*;
///
/// let x = Mat::from_fn(30, 1, |i, _| i as f64 / 10.0);
/// let y: Vec<f64> = x.col(0).iter().map(|x| x * x).collect();
/// let degrees = [1, 2].map(|degree| PolynomialFeatures::new(degree).then(Ols::new()));
/// let search = Validation::new(&x, &y, metrics::rmse)?.search(&degrees, KFold::new(5), Best::Least)?;
/// assert_eq!(search.best, 1);
/// # Ok::<(), Error>(())
/// ```
pub struct Validation<'a, C, M> {
    rows: usize,
    fit: Fitter<'a, C, M>,
    score: Scorer<'a, M>,
}

impl<'a, E, M: Predict> Validation<'a, E, M> {
    /// For estimators, scored by a metric of the true targets and the predictions.
    pub fn new<Y: Clone + Sync>(
        x: impl Into<Rows<'a>>,
        y: &'a [Y],
        metric: impl Fn(&[Y], &[M::Output]) -> Result<f64> + Sync + 'a,
    ) -> Result<Self>
    where
        E: Fit<[Y], Model = M>,
    {
        let x = x.into();
        check_data(x, y)?;
        Ok(Self::from_fns(
            x.len(),
            move |estimator, rows| fit_on(estimator, x, y, rows),
            move |model, rows| {
                metric(&pick(y, rows), &model.predict(x.pick(rows))?).map_err(renumber(rows))
            },
        ))
    }
}

impl<'a, C, M> Validation<'a, C, M> {
    /// For anything else, such as weighted rows, no targets, or a score of probabilities. The
    /// closures are given rows of a data set of this length.
    pub fn from_fns(
        rows: usize,
        fit: impl Fn(&C, &[usize]) -> Result<M> + Sync + 'a,
        score: impl Fn(&M, &[usize]) -> Result<f64> + Sync + 'a,
    ) -> Self {
        let score = move |model: &M, rows: &[usize]| finite("a score", score(model, rows)?);
        Self { rows, fit: Box::new(fit), score: Box::new(score) }
    }

    fn trial(&self, candidate: &C, split: &Split) -> Result<f64> {
        (self.score)(&(self.fit)(candidate, &split.train)?, &split.test)
    }
}

impl<C: Sync, M> Validation<'_, C, M> {
    /// The score on each split. If any fails, the error counts the failures and gives the first.
    pub fn cross_validate(&self, candidate: &C, splitter: impl Splitter) -> Result<Scores> {
        let splits = splitter.splits(self.rows)?;
        Scores::new(splits.run(|split| self.trial(candidate, split))?.complete()?, &splits)
    }
}

/// The short form of [`Validation::cross_validate`].
///
/// ```
/// use mercer_estimators::prelude::*;
/// use mercer_simulation::prelude::*;
///
/// let (x, y) = (mat![[0.0], [1.0], [2.0], [3.0]], [1.0, 3.0, 5.0, 7.0]);
/// assert!(cross_validate(&Ols::new(), &x, &y, LeaveOneOut, metrics::rmse)?.mean() < 1e-12);
/// # Ok::<(), Error>(())
/// ```
pub fn cross_validate<'a, Y: Clone + Sync, E: Fit<[Y], Model: Predict> + Sync>(
    estimator: &E,
    x: impl Into<Rows<'a>>,
    y: &'a [Y],
    splitter: impl Splitter,
    metric: impl Fn(&[Y], &[<E::Model as Predict>::Output]) -> Result<f64> + Sync + 'a,
) -> Result<Scores> {
    Validation::new(x, y, metric)?.cross_validate(estimator, splitter)
}
