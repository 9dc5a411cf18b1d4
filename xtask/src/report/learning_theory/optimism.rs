//! The optimism of logistic regression on labels that ignore the inputs, for Exercise 4.

use mercer_estimators::prelude::*;

use super::square::in_square;
use crate::report::prelude::*;

pub(super) const SIZES: [usize; 7] = [3, 4, 5, 10, 25, 50, 100];
pub(super) const REPLICATES: usize = 2000;
/// Each class's name, degree and VC dimension.
pub(super) const CLASSES: [(&str, u32, usize); 2] = [("linear", 1, 3), ("quadratic", 2, 6)];
/// Areas are measured at the middles of this many cells each way.
pub(super) const CELLS: usize = 50;

/// For each size, the optimism in each experiment. A label is 1 with probability `p`.
pub(super) fn optimisms<E>(
    inputs: &Inputs,
    learner: E,
    degree: u32,
    p: f64,
) -> Result<Vec<Vec<f64>>>
where
    E: Fit<[bool], Model = HalfSpace<bool>> + Sync,
{
    let features = PolynomialFeatures::new(degree).for_width(2)?;
    let middle = |cell: usize| (2 * cell + 1) as f64 / CELLS as f64 - 1.0;
    let cells = Mat::from_fn(CELLS * CELLS, 2, |i, j| middle([i / CELLS, i % CELLS][j]));
    let cells = features.transform(&cells)?;
    let risk = |model: &HalfSpace<bool>| -> Result<f64, Error> {
        if p == 0.5 {
            return Ok(0.5);
        }
        let zeros = Share::of(model.predict(&cells)?.into_iter().map(|label| !label))?;
        Ok(1.0 - p + (2.0 * p - 1.0) * zeros.estimate().value)
    };
    let experiments = |m: usize| {
        inputs.experiment(m, REPLICATES).run(|rng| {
            let x = features.transform(&in_square(m, rng)?)?;
            let y = Vec::from_iter((0..m).map(|_| rng.random_bool(p)));
            let model = learner.fit(&x, &y)?;
            Ok(risk(&model)? - (1.0 - metrics::accuracy(&y, &model.predict(&x)?)?))
        })
    };
    Ok(SIZES.into_iter().map(experiments).collect::<Result<_, _>>()?)
}

/// A box for each size and class, side by side.
pub(super) fn box_plots(by_class: &[Vec<Vec<f64>>]) -> Result<Plot> {
    let mut plot =
        Plot::new(Axis::names("sample size m", SIZES.map(|m| m.to_string())), "optimism");
    for (class, by_size) in by_class.iter().enumerate() {
        for (place, values) in by_size.iter().enumerate() {
            let [low, first, median, third, high] =
                [0.0, 0.25, 0.5, 0.75, 1.0].map(|p| quantile(values, p));
            let x = place as f64 + [-0.19, 0.19][class];
            let (median, name) = (median?, CLASSES[class].0);
            plot = plot
                .with(Series::box_plot(x, 0.3, [low?, first?, median, third?, high?]).class(class))
                .with(Series::markers([(x, median)]).class(class).label(name));
        }
    }
    Ok(plot)
}
