//! Variances estimated from one training set, beside the truth.

use super::polynomials::*;
use crate::report::prelude::*;

/// A way to get many fits of a degree from one training set's targets, and their predictions at some
/// points, with a seed.
pub(super) type Method<'a> =
    &'a (dyn Fn(u32, &[f64], &Mat<f64>, u64) -> mercer_simulation::Result<Predictions> + Sync);

/// For each degree, the method's band on the problem's own training set. Below it, that band about the
/// set's own fit, beside the band of fresh training sets about their mean.
pub(super) fn bands(method: Method<'_>, inputs: &Inputs) -> Result<Figure> {
    let (process, at) = (process(), drawing_grid());
    let (x, y) = process.sample(&mut inputs.shared_stream())?;
    let (mut panels, mut close_ups) = (vec![], vec![]);
    for (class, degree) in DEGREES.into_iter().enumerate() {
        let fits = method(degree, &y, &at, inputs.seed())?;
        let resampled = band(&at, &fits)?;
        panels.push(frame(format!("degree {degree}")).with_all([
            Series::band(resampled.clone()).class(class),
            Series::line(curve(&at, &fits.mean())).class(class),
            Series::markers(curve(&x, &y)).color(Color::Grey).radius(1.8).label("the training set"),
        ]));

        let own = polynomial(degree).fit(&x, &y)?.predict(&at)?;
        let fresh = process.predictions(&polynomial(degree), &at, inputs.experiment(0, 1000))?;
        let truth = about(&band(&at, &fresh)?, &fresh.mean());
        let edge = |side: fn(&(f64, f64, f64)) -> (f64, f64)| {
            Series::line(truth.iter().map(side)).thin().dashed().color(Color::Black)
        };
        close_ups.push(close_up("less the fit").with_all([
            Series::band(about(&resampled, &own)).class(class),
            edge(|&(x, low, _)| (x, low)).label("the band of fresh training sets"),
            edge(|&(x, _, high)| (x, high)),
        ]));
    }
    Ok(Figure::panels(3, [panels, close_ups].concat()))
}

/// On each of an experiment's training sets, the variance of the method's fits over the test points,
/// and how many of them failed.
pub(super) fn variances(
    method: Method<'_>,
    degree: u32,
    experiment: MonteCarlo,
) -> Result<(Vec<f64>, usize)> {
    let (process, test) = (process(), test_grid());
    let runs = experiment.run(|rng| {
        let fits = method(degree, &process.sample(rng)?.1, &test, rng.random())?;
        Ok((fits.variance()?.value, fits.failures().len()))
    })?;
    Ok((runs.iter().map(|run| run.0).collect(), runs.iter().map(|run| run.1).sum()))
}
