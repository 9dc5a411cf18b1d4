use faer::Col;

use super::{checked_weights, ones, ratio};
use crate::{Result, check};

/// The root of the mean squared error.
pub fn rmse(truth: &[f64], predicted: &[f64]) -> Result<f64> {
    rmse_weighted(truth, predicted, &ones(truth))
}

/// [`rmse`] with row weights.
pub fn rmse_weighted(truth: &[f64], predicted: &[f64], weights: &[f64]) -> Result<f64> {
    let weights = checked_weights(truth.len(), predicted.len(), weights)?;
    Ok(length(errors(truth, predicted)?, &weights) / weights.iter().sum::<f64>().sqrt())
}

/// The mean absolute error.
pub fn mae(truth: &[f64], predicted: &[f64]) -> Result<f64> {
    mae_weighted(truth, predicted, &ones(truth))
}

/// [`mae`] with row weights.
pub fn mae_weighted(truth: &[f64], predicted: &[f64], weights: &[f64]) -> Result<f64> {
    let weights = checked_weights(truth.len(), predicted.len(), weights)?;
    let terms = errors(truth, predicted)?.zip(&weights).map(|(error, weight)| weight * error);
    Ok(Col::from_iter(terms).norm_l1() / weights.iter().sum::<f64>())
}

/// One less the squared error over that of predicting the truth's own mean. `None` if the truth is
/// constant.
pub fn r_squared(truth: &[f64], predicted: &[f64]) -> Result<Option<f64>> {
    r_squared_weighted(truth, predicted, &ones(truth))
}

/// [`r_squared`] with row weights.
pub fn r_squared_weighted(
    truth: &[f64],
    predicted: &[f64],
    weights: &[f64],
) -> Result<Option<f64>> {
    let weights = checked_weights(truth.len(), predicted.len(), weights)?;
    let error = length(errors(truth, predicted)?, &weights);
    // Measured from the heaviest row's value, a constant is exactly zero.
    let heaviest = (1..truth.len()).fold(0, |a, b| if weights[b] > weights[a] { b } else { a });
    let offsets = || truth.iter().map(|value| value - truth[heaviest]);
    let sum: f64 = offsets().zip(&weights).map(|(offset, weight)| weight * offset).sum();
    let mean = sum / weights.iter().sum::<f64>();
    let spread = length(offsets().map(|offset| offset - mean), &weights);
    Ok(ratio(error, spread).map(|ratio| 1.0 - ratio * ratio))
}

fn errors(truth: &[f64], predicted: &[f64]) -> Result<impl Iterator<Item = f64>> {
    check::entries("target", truth, "finite", f64::is_finite)?;
    check::entries("prediction", predicted, "finite", f64::is_finite)?;
    Ok(truth.iter().zip(predicted).map(|(truth, predicted)| predicted - truth))
}

/// `√Σ w v²`, with no square that could overflow.
fn length(values: impl Iterator<Item = f64>, weights: &[f64]) -> f64 {
    Col::from_iter(values.zip(weights).map(|(value, weight)| weight.sqrt() * value)).norm_l2()
}
