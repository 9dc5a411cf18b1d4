use super::polynomials::*;
use super::resampled::{Method, bands, variances};
use super::smoother::Smoother;
use crate::report::prelude::*;

const SETS: usize = 200;
const FOLDS: [usize; 2] = [7, 21];

/// Point `i` is in fold `i mod k`, so that every fold spans the grid.
pub(super) fn interleaved(k: usize) -> LeaveOneGroupOut {
    LeaveOneGroupOut::new(&Vec::from_iter((0..training_grid().nrows()).map(|i| i % k)))
}

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (x, test) = (training_grid(), test_grid());
    let refit = |splitter: &dyn Splitter, degree, y: &[f64], at: &Mat<f64>| {
        Predictions::new(
            splitter
                .splits(y.len())?
                .refit(&polynomial(degree), &x, y, |model| model.predict(at))?,
        )
    };
    // Seven fits are too few for a 5% quantile, so the picture deals the folds afresh many times.
    let repeated: Method<'_> =
        &|degree, y, at, seed| refit(&KFold::new(FOLDS[0]).repeated(30).seed(seed), degree, y, at);
    sheet.figure("fold-bands", bands(repeated, inputs)?);

    let (mut exact, mut simulated) = (vec![], vec![]);
    for k in FOLDS {
        let folds: Method<'_> = &|degree, y, at, _| refit(&interleaved(k), degree, y, at);
        let simulate =
            |degree| Ok(Estimate::mean(&variances(folds, degree, inputs.experiment(1, SETS))?.0)?);
        simulated.push(DEGREES.into_iter().map(simulate).collect::<Result<Vec<_>>>()?);
        exact
            .push(DEGREES.into_iter().map(|degree| spread(k, degree)).collect::<Result<Vec<_>>>()?);
    }
    sheet.exact("fold_spread", exact);
    sheet.simulated_rows("fold_spread_simulated", &simulated);
    let truth = DEGREES.into_iter().map(|degree| Ok(Smoother::new(degree, &test)?.variance()));
    sheet.show("truth", truth.collect::<Result<Vec<_>>>()?);
    sheet.show("degrees", DEGREES);
    sheet.show("folds", FOLDS);
    sheet.show("sets", SETS);
    Ok(())
}

/// The expected variance among the `k` fits.
fn spread(k: usize, degree: u32) -> Result<f64> {
    let (splits, test) = (interleaved(k).splits(training_grid().nrows())?, test_grid());
    let matrices = splits.iter().map(|split| Ok(Smoother::without(&split.test, degree, &test)?.0));
    let matrices = matrices.collect::<Result<Vec<_>>>()?;
    let mean = matrices[1..].iter().fold(matrices[0].clone(), |sum, next| sum + next) / k as f64;
    let zero = vec![0.0; test.nrows()];
    let each = matrices.iter().map(|matrix| Smoother(matrix - &mean).mean_square_about(&zero));
    Ok(each.sum::<Result<f64>>()? / k as f64)
}
