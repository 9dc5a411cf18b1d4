use super::least_risk::best;
use super::polynomials::*;
use super::smoother::{Smoother, mean_square};
use crate::report::prelude::*;

const SETS: usize = 4000;

/// The squared bias, the variance, the noise and their sum.
pub(super) fn exact(degree: u32) -> Result<[f64; 4]> {
    let smoother = Smoother::new(degree, &test_grid())?;
    let bias = mean_square(&smoother.mean(), &process().truth(&test_grid()))?;
    let (variance, noise) = (smoother.variance(), SIGMA * SIGMA);
    Ok([bias, variance, noise, bias + variance + noise])
}

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (process, test, experiment) = (process(), test_grid(), inputs.experiment(0, SETS));
    let simulate = |degree| process.decompose(&polynomial(degree), &test, experiment);
    let simulated = DEGREES.map(simulate).into_iter().collect::<Result<Vec<_>, _>>()?;
    sheet.estimate("cubic_variance", simulated[1].variance);
    sheet.estimate("cubic_mse", simulated[1].error);
    sheet.show("simulated", simulated);
    sheet.exact("exact_decomposition", DEGREES.map(exact).into_iter().collect::<Result<Vec<_>>>()?);

    let line = best(1)?.predict(&test)?;
    let spread = Smoother::new(1, &test)?.mean_square_about(&line)?;
    sheet.exact("linear_about_best_line", [mean_square(&line, &process.truth(&test))?, spread]);

    let by_degree = (1..=8).map(exact).collect::<Result<Vec<_>>>()?;
    let path = |(part, name): (usize, &str)| {
        let points = (1..).map(f64::from).zip(by_degree.iter().map(|parts| parts[part]));
        Series::path(points).class(part).label(name)
    };
    let names = ["squared bias", "variance", "noise", "expected error"];
    let plot = Plot::new(Axis::counts("degree"), "mean square on the test points");
    sheet.figure("by-degree", plot.with_all(names.into_iter().enumerate().map(path)));
    sheet.show("degrees", DEGREES);
    sheet.show("sets", SETS);
    Ok(())
}
