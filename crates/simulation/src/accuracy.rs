use mercer_core::Result;

use crate::Estimate;
use crate::ranges::check_size;

/// How well an estimator `T` does for the true value `θ`.
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// let accuracy = Accuracy::of(&[1.0, 2.0, 3.0], 1.0)?;
/// assert_eq!((accuracy.bias.value, accuracy.variance.value), (1.0, 1.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Accuracy {
    /// `E[T] − θ`.
    pub bias: Estimate,
    /// `E[(T − E[T])²]`.
    pub variance: Estimate,
    /// `E[(T − θ)²]`.
    pub mse: Estimate,
}

impl Accuracy {
    /// From the estimator's values on two or more independent samples. All three estimates are
    /// unbiased, so with `R` values `mse = bias² + (R − 1)/R · variance`.
    pub fn of(values: &[f64], truth: f64) -> Result<Self> {
        check_size("the true value", truth)?;
        let mean = Estimate::mean(values)?;
        Ok(Self {
            bias: Estimate { value: mean.value - truth, ..mean },
            variance: Estimate::variance(values)?,
            mse: Estimate::mean_square(values, truth)?,
        })
    }
}
