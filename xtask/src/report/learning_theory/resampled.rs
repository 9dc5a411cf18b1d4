//! Variances estimated from one training set, beside the truth.

use super::polynomials::*;
use crate::report::prelude::*;

/// A way to get many fits of a degree from one training set's targets, and their predictions at some
/// points, with a seed.
pub(super) type Method<'a> =
    &'a (dyn Fn(u32, &[f64], &Mat<f64>, u64) -> mercer_simulation::Result<Predictions> + Sync);

/// A panel for each degree: the method's band on the problem's own training set, and as dashes the
/// band of fresh training sets, moved onto the same mean.
pub(super) fn panels(name: &str, method: Method<'_>, inputs: &Inputs) -> Result<Vec<Plot>> {
    let (process, at) = (process(), drawing_grid());
    let (x, y) = process.sample(&mut inputs.shared_stream())?;
    let panel = |(class, degree): (usize, u32)| {
        let fits = method(degree, &y, &at, inputs.seed())?;
        let own = polynomial(degree).fit(&x, &y)?.predict(&at)?;
        let fresh = process.predictions(&polynomial(degree), &at, inputs.experiment(0, 1000))?;
        let (mut low, mut high) = (vec![], vec![]);
        for (((x, below, above), mean), own) in
            band(&at, &fresh)?.into_iter().zip(fresh.mean()).zip(&own)
        {
            low.push((x, own + below - mean));
            high.push((x, own + above - mean));
        }
        let edge = |points| Series::line(points).thin().dashed().color(Color::Black);
        Ok(frame(format!("{name}, degree {degree}")).with_all([
            Series::band(band(&at, &fits)?).class(class),
            Series::line(curve(&at, &fits.mean())).class(class),
            edge(low).label("the true band's width, about the fit"),
            edge(high),
            Series::markers(curve(&x, &y)).color(Color::Grey).radius(1.8).label("the training set"),
        ]))
    };
    DEGREES.into_iter().enumerate().map(panel).collect()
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
