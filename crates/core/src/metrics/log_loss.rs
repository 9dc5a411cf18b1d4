use faer::MatRef;

use super::{checked_weights, ones};
use crate::{Error, Result, check};

/// The mean of `−ln p`, where `p` is the probability given to a row's true class. It is infinite if
/// any of those is 0: nothing is clipped. The matrix has a column for each of `classes`.
pub fn log_loss<L: PartialEq>(
    truth: &[L],
    classes: &[L],
    probabilities: MatRef<'_, f64>,
) -> Result<f64> {
    log_loss_weighted(truth, classes, probabilities, &ones(truth))
}

/// [`log_loss`] with row weights.
pub fn log_loss_weighted<L: PartialEq>(
    truth: &[L],
    classes: &[L],
    probabilities: MatRef<'_, f64>,
    weights: &[f64],
) -> Result<f64> {
    let weights = checked_weights(truth.len(), probabilities.nrows(), weights)?;
    check::rows("the probabilities", probabilities.into(), classes.len())?;
    let loss = |(row, label): (usize, &L)| {
        let fault =
            |what, value: String, requirement| Error::Entry { what, row, value, requirement };
        let given = probabilities.row(row);
        if given.iter().any(|&p| p < 0.0) || (given.sum() - 1.0).abs() > 1e-5 {
            return Err(fault(
                "sum of the probabilities",
                given.sum().to_string(),
                "1, with none negative",
            ));
        }
        let class = classes.iter().position(|class| class == label);
        let class = class.ok_or_else(|| fault("label", "unknown".into(), "one of the classes"))?;
        Ok(-given[class].ln() * weights[row])
    };
    let counted = truth.iter().enumerate().filter(|&(row, _)| weights[row] > 0.0);
    Ok(counted.map(loss).sum::<Result<f64>>()? / weights.iter().sum::<f64>())
}
