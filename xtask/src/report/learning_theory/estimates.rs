use super::decomposition::exact;
use super::polynomials::*;
use crate::report::prelude::*;

const REPEATS: usize = 300;
const SETS: usize = 100;
const NAMES: [&str; 6] =
    ["squared bias", "variance", "noise", "their sum", "error, measured", "error less the sum"];

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (process, test) = (process(), test_grid());
    let runs = inputs.experiment(1, REPEATS).run(|rng| {
        let parts =
            process.decompose(&polynomial(3), &test, MonteCarlo::new(SETS).seed(rng.random()))?;
        let Decomposition { bias_squared, variance, noise, error, remainder, .. } = parts;
        let sum = error.value - remainder.value;
        Ok([bias_squared.value, variance.value, noise.value, sum, error.value, remainder.value])
    })?;
    let [bias, variance, noise, error] = exact(3)?;
    let (mut panels, mut means, mut spreads) = (vec![], vec![], vec![]);
    for (term, exact) in [bias, variance, noise, error, error, 0.0].into_iter().enumerate() {
        let values: Vec<f64> = runs.iter().map(|run| run[term]).collect();
        let range = quantile(&values, 0.0)?.min(exact)..quantile(&values, 1.0)?;
        panels.push(Plot::new(NAMES[term], "share of the repeats").with_all([
            Series::histogram(&values, range, 16).class(term.min(3)),
            Series::vertical(exact).color(Color::Black).label("exact"),
        ]));
        means.push(Estimate::mean(&values)?);
        spreads.push(Estimate::variance(&values)?.value.sqrt());
    }
    sheet.simulated("repeated_means", &means);
    sheet.show("spreads", spreads);
    sheet.show("variance", variance);
    sheet.show("effort", json!({ "repeats": REPEATS, "sets": SETS }));
    sheet.figure("estimates", Figure::panels(3, panels));
    Ok(())
}
