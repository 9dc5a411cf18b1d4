use mercer_estimators::LogisticRule;
use mercer_simulation::bounds::{Binomial, vc_epsilon};

use super::optimism::{CELLS, CLASSES, REPLICATES, SIZES, box_plots, optimisms};
use crate::report::prelude::*;

const ONES: f64 = 0.95;
const LEVEL: f64 = 0.95;
const KEYS: [[&str; 2]; 2] = [
    ["logistic_q95_fair_linear", "logistic_q95_rare_linear"],
    ["logistic_q95_fair_quadratic", "logistic_q95_rare_quadratic"],
];

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (mut rare, mut plots, mut bounds) = (Vec::new(), Vec::new(), Vec::new());
    for ((name, degree, dimension), keys) in CLASSES.into_iter().zip(KEYS) {
        let up = Axis::linear("95% quantile of the optimism").limits(0.0..0.65);
        let mut plot = Plot::new(Axis::log("sample size m"), up).title(name);
        for (problem, (p, label)) in
            [(0.5, "fair labels"), (ONES, "95% ones")].into_iter().enumerate()
        {
            let by_size = optimisms(inputs, LogisticRule, degree, p)?;
            let quantiles =
                by_size.iter().map(|values| high_quantile(values)).collect::<Result<Vec<_>>>()?;
            sheet.simulated(keys[problem], &quantiles);
            let curve =
                SIZES.iter().zip(&quantiles).map(|(&m, quantile)| (m as f64, quantile.value));
            plot = plot.with(Series::path(curve).class(2 + problem).label(label));
            rare.extend((p == ONES).then_some(by_size));
        }
        plots.push(plot);
        bounds.push(vc_epsilon(SIZES[SIZES.len() - 1], dimension, 1.0 - LEVEL)?);
    }
    sheet.figure("box-plots", box_plots(&rare)?);
    sheet.figure("quantiles", Figure::panels(2, plots));
    sheet.exact("vc_bound", bounds);

    let all_ones = SIZES.into_iter().map(|m| Ok(Binomial::new(m, ONES)?.exactly(m)));
    sheet.exact("all_ones_probability", all_ones.collect::<Result<Vec<_>>>()?);
    sheet.show("sizes", SIZES);
    sheet.show("cells", CELLS);
    sheet.show("replicates", REPLICATES);
    Ok(())
}

/// The quantile's rank is binomial. Its error comes from going many standard deviations of the rank
/// each way, because the optimism moves in steps, and a short way may cross none.
fn high_quantile(values: &[f64]) -> Result<Estimate> {
    const REACH: f64 = 8.5;
    let shift = REACH * (LEVEL * (1.0 - LEVEL) / values.len() as f64).sqrt();
    let value = quantile(values, LEVEL)?;
    let [below, above] =
        [value - quantile(values, LEVEL - shift)?, quantile(values, LEVEL + shift)? - value];
    Ok(Estimate { value, standard_error: below.max(above) / REACH })
}
