use faer::Col;

use super::check_lengths;
use crate::{Result, check};

/// The root of the mean squared error.
pub fn rmse(truth: &[f64], predicted: &[f64]) -> Result<f64> {
    Ok(errors(truth, predicted)?.norm_l2() / (truth.len() as f64).sqrt())
}

/// The mean absolute error.
pub fn mae(truth: &[f64], predicted: &[f64]) -> Result<f64> {
    Ok(errors(truth, predicted)?.norm_l1() / truth.len() as f64)
}

/// One less the squared error over that of predicting the truth's own mean. `None` if the truth is
/// constant.
pub fn r_squared(truth: &[f64], predicted: &[f64]) -> Result<Option<f64>> {
    let error = errors(truth, predicted)?.norm_l2();
    // Measured from one of the values, a constant is exactly zero.
    let mean = truth.iter().map(|value| value - truth[0]).sum::<f64>() / truth.len() as f64;
    let spread = Col::from_iter(truth.iter().map(|value| value - truth[0] - mean)).norm_l2();
    Ok(super::ratio(error, spread).map(|ratio| 1.0 - ratio * ratio))
}

fn errors(truth: &[f64], predicted: &[f64]) -> Result<Col<f64>> {
    check_lengths(truth.len(), predicted.len())?;
    check::entries("target", truth, "finite", f64::is_finite)?;
    check::entries("prediction", predicted, "finite", f64::is_finite)?;
    Ok(Col::from_iter(truth.iter().zip(predicted).map(|(truth, predicted)| predicted - truth)))
}
