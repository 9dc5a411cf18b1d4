use mercer_estimators::{BestLine, LogisticRule};
use mercer_simulation::bounds::cover_share;

use super::optimism::{CLASSES, REPLICATES, SIZES, box_plots, optimisms};
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (mut logistic, mut exact, mut seen) = (Vec::new(), Vec::new(), Vec::new());
    for (_, degree, dimension) in CLASSES {
        let by_size = optimisms(inputs, LogisticRule, degree, 0.5)?;
        for (m, values) in SIZES.into_iter().zip(&by_size) {
            exact.push(cover_share(m, dimension)?);
            seen.push(Share::of(values.iter().map(|&value| value == 0.5))?.estimate());
        }
        logistic.push(by_size);
    }
    sheet.exact("separable_probability", Vec::from_iter(exact.chunks(SIZES.len())));
    sheet.show("separable_seen", Vec::from_iter(seen.chunks(SIZES.len())));
    sheet.figure("box-plots", box_plots(&logistic)?);

    let best_lines = optimisms(inputs, BestLine, 1, 0.5)?;
    let learners = [
        ("logistic_mean_optimism_linear", "linear, logistic", &logistic[0]),
        ("logistic_mean_optimism_quadratic", "quadratic, logistic", &logistic[1]),
        ("erm_mean_optimism_linear", "linear, fewest errors", &best_lines),
    ];
    let mut plot = Plot::new(Axis::log("sample size m"), Axis::log("mean optimism"));
    for (class, (key, name, by_size)) in learners.into_iter().enumerate() {
        let means =
            by_size.iter().map(|values| Estimate::mean(values)).collect::<Result<Vec<_>, _>>()?;
        sheet.simulated(key, &means);
        plot = plot.with_all(curve_with_errors(&SIZES.map(|m| m as f64), &means, class, name));
    }
    sheet.figure("mean-optimism", plot);
    sheet.show("sizes", SIZES);
    sheet.show("replicates", REPLICATES);
    Ok(())
}
