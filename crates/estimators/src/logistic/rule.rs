use mercer_core::{Context, Error, Fit, Result, RowMajor, Rows, Sample};
use mercer_linalg_utils::{AffineMap, Separator};

use super::Logistic;
use crate::HalfSpace;
use crate::two_classes::TwoClasses;

/// The penalty, for each unit of weight, that stands in for the limit of none.
const VANISHING: f64 = 1e-10;

/// Unpenalised logistic regression as a rule that always answers, for experiments on small samples.
/// Where [`Logistic`] finds that no finite fit is best, this takes what the fits tend to.
///
/// | the data | the classifier |
/// |---|---|
/// | one class | that class, everywhere |
/// | two that a hyperplane separates | the [`Separator`]'s hyperplane of widest margin, which makes no error |
/// | two that it separates but for rows on it | the fit with `λ = 10⁻¹⁰` for each unit of weight, on columns scaled to run from −1 to 1. It gets the other rows right unless they lie within about 10⁻⁴ of the hyperplane, and fits the rows on it by themselves |
/// | two that overlap | the maximum-likelihood fit |
///
/// # Cost
///
/// A test of separability and, if that fails, one or two [`Logistic`] fits.
///
/// # Errors
///
/// [`Error::Parameter`] if there are more than two classes.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let x = mat![[0.0], [1.0], [3.0], [4.0]];
/// let model = LogisticRule.fit(&x, &[0, 0, 1, 1])?;
/// assert_eq!(model.predict(&mat![[1.9], [2.1]])?, [0, 1]);
/// assert_eq!(LogisticRule.fit(&x, &[7; 4])?.predict(&mat![[99.0]])?, [7]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct LogisticRule;

impl<L: PartialOrd + Clone> Fit<[L]> for LogisticRule {
    type Model = HalfSpace<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<HalfSpace<L>> {
        let sample = Sample::new(x, context)?;
        let TwoClasses { names, later } = TwoClasses::of(&sample, y)?;
        Ok(HalfSpace { score: score(&sample, &later, context)?, classes: names })
    }
}

fn score(sample: &Sample<'_>, later: &[bool], context: Context<'_>) -> Result<AffineMap> {
    let separator = Separator::new(sample.rows())?;
    if let Some(hyperplane) = separator.hyperplane(later)? {
        return Ok(hyperplane);
    }
    let codes: Vec<u32> = later.iter().map(|&later| later.into()).collect();
    let log_odds = |lambda: f64, sample: &Sample<'_>| {
        let both = Logistic { lambda }.fit_codes(sample, &codes, 2, context)?.scores;
        let weights = RowMajor::new(both.origin.len(), both.weights.row(1).to_vec())?;
        Ok(AffineMap { weights, levels: vec![both.levels[1]], origin: both.origin })
    };
    match log_odds(0.0, sample) {
        Err(Error::Separated { .. } | Error::NotConverged { .. }) => {
            let scaled = Sample::new(separator.scaled().rows(), sample.context())?;
            let weight: f64 = (0..later.len()).map(|row| sample.weights().of(row)).sum();
            separator.units().unscale(log_odds(VANISHING * weight, &scaled)?)
        }
        outcome => outcome,
    }
}
