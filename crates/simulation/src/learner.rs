use mercer_core::{Context, Error, Fit, Predict, Result, Rows, Sample, check};

/// A closure as an estimator: from rows and their targets, it makes a rule for one row.
///
/// # Cost
///
/// The closure's own.
///
/// # Errors
///
/// The closure's own, and [`Error::Parameter`] if the rows have weights, which it could not see.
///
/// # Example
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// let greatest = Learner(|_: Rows<'_>, y: &[f64]| {
///     let most = y.iter().copied().fold(f64::MIN, f64::max);
///     Ok(move |_: &[f64]| most)
/// });
/// assert_eq!(greatest.fit(&mat![[0.0], [1.0]], &[5.0, 3.0])?.predict(&mat![[7.0]])?, [5.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Learner<F>(pub F);

/// What a [`Learner`] learnt.
#[derive(Clone, Copy, Debug)]
pub struct LearnerModel<G> {
    rule: G,
    width: usize,
}

impl<Y, G, F: Fn(Rows<'_>, &[Y]) -> Result<G>> Fit<[Y]> for Learner<F> {
    type Model = LearnerModel<G>;

    fn fit_with(&self, x: Rows<'_>, y: &[Y], context: Context<'_>) -> Result<LearnerModel<G>> {
        let unweighted = Sample::new(x, context)?.weights().0.is_none();
        check::require(unweighted, "the sample", "weighted", "unweighted for a closure")?;
        check::length("targets", x.len(), y.len())?;
        Ok(LearnerModel { rule: self.0(x, y)?, width: x.width() })
    }
}

impl<Output, G: Fn(&[f64]) -> Output> Predict for LearnerModel<G> {
    type Output = Output;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<Output>> {
        let x = x.into();
        check::queries(x, self.width)?;
        Ok((0..x.len()).map(|row| (self.rule)(&x.row(row))).collect())
    }
}

/// The targets of some rows.
pub(crate) fn pick<Y: Clone>(y: &[Y], rows: &[usize]) -> Vec<Y> {
    rows.iter().map(|&row| y[row].clone()).collect()
}

/// Checks the whole data first, so that a bad cell is named by its own row and not its place in a fold.
pub(crate) fn check_data<Y>(x: Rows<'_>, y: &[Y]) -> Result<()> {
    Sample::new(x, Context::default())?;
    check::length("targets", x.len(), y.len())
}

/// Fits on some rows, which may repeat.
pub(crate) fn fit_on<Y: Clone, E: Fit<[Y]>>(
    estimator: &E,
    x: Rows<'_>,
    y: &[Y],
    rows: &[usize],
) -> Result<E::Model> {
    estimator.fit_with(x.pick(rows), &pick(y, rows), Context::default()).map_err(renumber(rows))
}

/// Makes an error about one of some picked targets name that target's row in the whole data.
pub(crate) fn renumber(rows: &[usize]) -> impl Fn(Error) -> Error {
    |mut error| {
        if let Error::Entry { row, .. } = &mut error {
            *row = *rows.get(*row).unwrap_or(row);
        }
        error
    }
}
