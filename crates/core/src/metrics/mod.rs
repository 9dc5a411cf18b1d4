//! How good predictions are. The truth always comes first.
//!
//! A ratio with no cases, such as the precision of a class that is never predicted, is `None`: never
//! 0, 1 or NaN. An average over classes leaves such classes out.
//!
//! ```
//! use mercer_core::metrics::{ConfusionMatrix, rmse};
//!
//! let table = ConfusionMatrix::new(&["cat", "cat", "dog"], &["cat", "cat", "cat"])?;
//! assert_eq!(table.true_positive_rate(&"dog"), Some(0.0));
//! assert_eq!(table.precision(&"dog"), None);
//! assert_eq!(rmse(&[1.0, 5.0], &[3.0, 3.0])?, 2.0);
//! # Ok::<(), mercer_core::Error>(())
//! ```

mod confusion;
mod probability;
mod regression;

pub use confusion::{Average, ConfusionMatrix, accuracy};
pub use probability::{Roc, RocPoint, log_loss};
pub use regression::{mae, r_squared, rmse};

use crate::{Error, Result, check};

fn check_lengths(truths: usize, predictions: usize) -> Result<()> {
    check::length("predictions", truths, predictions)?;
    if truths == 0 { Err(Error::Empty("rows")) } else { Ok(()) }
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}
