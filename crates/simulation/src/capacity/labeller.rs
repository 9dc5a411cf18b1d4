use mercer_core::{Context, Error, Fit, Predict, Result, Rows, Transform};
use mercer_linalg_utils::Separator;

/// Says whether some classifier of its class gives these rows just these labels. It may miss one
/// that does, and then counts and dimensions are lower bounds; it must not claim one falsely.
pub trait Labeller: Fn(Rows<'_>, &[bool]) -> Result<bool> + Sync {}

impl<F: Fn(Rows<'_>, &[bool]) -> Result<bool> + Sync> Labeller for F {}

/// The linear classifiers with an intercept, as [`Separator`] decides them.
pub fn hyperplanes(x: Rows<'_>, labels: &[bool]) -> Result<bool> {
    Ok(Separator::new(x)?.hyperplane(labels)?.is_some())
}

/// The linear classifiers on the features that a map gives. For a map that is a closure, write
/// `|x, labels| hyperplanes((&map(x)).into(), labels)`.
pub fn hyperplanes_after(features: &(impl Transform + Sync)) -> impl Labeller {
    |x: Rows<'_>, labels: &[bool]| hyperplanes((&features.transform(x)?).into(), labels)
}

/// An estimator, judged by what its model predicts for the training rows.
///
/// One that refuses a single class is taken to hold the constants, and a hard margin that does not
/// exist is a miss. Any other failure to fit is an error.
pub fn fitting<E>(estimator: &E) -> impl Labeller
where
    E: Fit<[bool], Model: Predict<Output = bool>> + Sync,
{
    |x: Rows<'_>, labels: &[bool]| match estimator.fit_with(x, labels, Context::default()) {
        Ok(model) => Ok(model.predict(x)? == labels),
        Err(Error::OneClass) => Ok(true),
        Err(Error::NotSeparable) => Ok(false),
        Err(error) => Err(error),
    }
}
