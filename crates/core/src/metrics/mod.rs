//! How good predictions are. The truth always comes first.
//!
//! Each metric has a `_weighted` form, which counts a row as often as its weight says. Lists of
//! different lengths, empty lists, NaN, and weights that are negative or all 0 are errors.
//!
//! A ratio with no cases, such as the precision of a class that is never predicted, is `None`: never
//! 0, 1 or NaN. An average over classes leaves such classes out.
//!
//! ```
//! use mercer_core::metrics::{ConfusionMatrix, mae_weighted, rmse};
//!
//! let table = ConfusionMatrix::new(&["cat", "cat", "dog"], &["cat", "cat", "cat"])?;
//! assert_eq!(table.true_positive_rate(&"dog"), Some(0.0));
//! assert_eq!(table.precision(&"dog"), None);
//! assert_eq!(rmse(&[1.0, 5.0], &[3.0, 3.0])?, 2.0);
//! assert_eq!(mae_weighted(&[1.0, 7.0], &[3.0, 3.0], &[3.0, 1.0])?, 2.5);
//! # Ok::<(), mercer_core::Error>(())
//! ```

mod confusion;
mod log_loss;
mod regression;
mod roc;

pub use confusion::{Average, ConfusionMatrix, accuracy, accuracy_weighted};
pub use log_loss::{log_loss, log_loss_weighted};
pub use regression::{mae, mae_weighted, r_squared, r_squared_weighted, rmse, rmse_weighted};
pub use roc::{Roc, RocPoint};

use crate::{Error, Result, check};

/// Checks that there are rows, each with a prediction and a weight. Gives the weights in a unit near
/// the largest, so that their products stay in range; as a power of two, it rounds nothing.
fn checked_weights(truths: usize, predictions: usize, weights: &[f64]) -> Result<Vec<f64>> {
    check::length("predictions", truths, predictions)?;
    if truths == 0 {
        return Err(Error::Empty("rows"));
    }
    check::weights(weights, truths)?;
    let unit = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max).log2().floor().exp2();
    Ok(weights.iter().map(|weight| weight / unit).collect())
}

fn ones<T>(truth: &[T]) -> Vec<f64> {
    vec![1.0; truth.len()]
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}
