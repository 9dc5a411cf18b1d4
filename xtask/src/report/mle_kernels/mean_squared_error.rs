use super::variance_estimator::{MLE, UNBIASED, against_n, formulas, sizes};
use crate::report::prelude::*;

const SIZES: [usize; 3] = [2, 10, 100];

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    sheet.show("sizes", SIZES);
    sheet.exact("mse", SIZES.map(|n| [MLE, UNBIASED].map(|each| each.exact(n as f64)[2])));
    for (name, estimator) in [("mle_simulated", MLE), ("unbiased_simulated", UNBIASED)] {
        let errors = SIZES.iter().map(|&n| Ok(estimator.simulated(inputs, n)?[2]));
        sheet.simulated(name, &errors.collect::<Result<Vec<_>>>()?);
    }

    let [_, _, mse] = against_n(inputs)?;
    let relative = |offset: f64| {
        Series::line(sizes().map(|n| (n, formulas(n, n + offset)[2] / UNBIASED.exact(n)[2])))
    };
    let ratios = Plot::new("sample size n", "MSE relative to divisor n − 1")
        .with(relative(0.0).class(0))
        .with(relative(-1.0).class(1))
        .with(relative(1.0).class(2).dashed().label("divisor n + 1"));
    sheet.figure("mean-squared-error", Figure::panels(2, [mse, ratios]));
    Ok(())
}
