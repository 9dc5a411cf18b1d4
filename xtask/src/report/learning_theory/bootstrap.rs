use super::polynomials::*;
use super::resampled::{Method, bands, variances};
use super::smoother::{Smoother, mean_square};
use crate::report::prelude::*;

const SETS: usize = 100;
const RESAMPLES: usize = 200;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (x, n) = (training_grid(), training_grid().nrows());
    let bootstrap = |seed| Bootstrap::new(RESAMPLES).seed(seed);
    let pairs: Method<'_> = &|degree, y, at, seed| {
        let predict = |model: Model| match model.last.aliased().first() {
            Some(&column) => Err(Error::Singular { column }),
            None => model.predict(at),
        };
        Predictions::new(bootstrap(seed).refit_pairs(&polynomial(degree), &x, y, predict)?)
    };
    let residuals: Method<'_> = &|degree, y, at, seed| {
        let predict = |model: Model| model.predict(at);
        Predictions::new(bootstrap(seed).refit_residuals(&polynomial(degree), &x, y, 0, predict)?)
    };
    sheet.figure("pairs", bands(pairs, inputs)?);
    sheet.figure("residuals", bands(residuals, inputs)?);

    let (mut table, mut expected, mut simulated, mut failed) = (vec![], vec![], vec![], 0);
    for degree in DEGREES {
        let (truth, hat) =
            (Smoother::new(degree, &test_grid())?.variance(), Smoother::new(degree, &x)?);
        let misfit = mean_square(&hat.mean(), &process().truth(&x))? / (SIGMA * SIGMA);
        let kept = 1.0 - f64::from(degree + 1) / n as f64;
        expected.push(truth * (misfit + kept));
        simulated
            .push(Estimate::mean(&variances(residuals, degree, inputs.experiment(1, SETS))?.0)?);

        let (by_pairs, failures) = variances(pairs, degree, inputs.experiment(1, SETS))?;
        let quartiles = [0.25, 0.5, 0.75].map(|p| quantile(&by_pairs, p));
        let quartiles = quartiles.into_iter().collect::<Result<Vec<_>, _>>()?;
        table.push(json!({ "degree": degree, "truth": truth, "pairs": quartiles, "kept": kept }));
        failed += failures;
    }
    sheet.exact("residual_bootstrap_variance", expected);
    sheet.simulated("residual_bootstrap_simulated", &simulated);
    sheet.exact("degree8_underdetermined", distinct_points(n)[..9].iter().sum::<f64>());
    sheet.show(
        "distinct",
        (0..).zip(distinct_points(n)).map(|(k, p)| f64::from(k) * p).sum::<f64>(),
    );
    sheet.show("end_missed", 2.0 * missed(1, n) - missed(2, n));
    sheet.show("table", table);
    sheet.show("effort", json!({ "sets": SETS, "resamples": RESAMPLES, "failed": failed }));
    Ok(())
}

/// The chance that a resample has none of `k` given points.
fn missed(k: usize, n: usize) -> f64 {
    (1.0 - k as f64 / n as f64).powi(n as i32)
}

/// The chance of each number of distinct points in a resample, built up a draw at a time.
fn distinct_points(n: usize) -> Vec<f64> {
    let mut chances = vec![0.0; n + 1];
    chances[0] = 1.0;
    for _ in 0..n {
        for k in (1..=n).rev() {
            chances[k] = (chances[k] * k as f64 + chances[k - 1] * (n - k + 1) as f64) / n as f64;
        }
        chances[0] = 0.0;
    }
    chances
}
