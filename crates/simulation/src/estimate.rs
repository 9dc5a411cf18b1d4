use std::ops::RangeInclusive;

use mercer_core::{Result, Weights, check};
use mercer_linalg_utils::{Moments, dense};

/// A simulated value, and the standard deviation that it would show over other seeds.
///
/// ```
/// use mercer_simulation::prelude::*;
///
/// assert_eq!(Estimate::mean(&[1.0, 3.0])?, Estimate { value: 2.0, standard_error: 1.0 });
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Estimate {
    /// The estimate.
    pub value: f64,
    /// Its standard error.
    pub standard_error: f64,
}

impl Estimate {
    /// The mean of `R ≥ 2` independent values, with the standard error `s/√R`.
    pub fn mean(values: &[f64]) -> Result<Self> {
        check::at_least("the number of replicates", values.len(), 2)?;
        let column = dense::column(values).into();
        check::rows("the replicates", column, 1)?;
        let moments = Moments::of(column, Weights(None));
        let standard_error = (moments.variances()[0] / (values.len() - 1) as f64).sqrt();
        check::no_overflow("the standard error", &[standard_error])?;
        Ok(Self { value: moments.mean()[0], standard_error })
    }

    /// The variance `s²` (divisor `R − 1`) of `R ≥ 2` independent values. Its standard error,
    /// `√((m₄ − (R − 3)/(R − 1) s⁴)/R)`, uses their fourth moment and so assumes no distribution.
    pub fn variance(values: &[f64]) -> Result<Self> {
        let (count, center) = (values.len() as f64, Self::mean(values)?.value);
        let squares = Self::mean_square(values, center)?;
        let value = squares.value * count / (count - 1.0);
        // The formula above, as a sum of two squares in which nothing cancels.
        let of_squares = squares.standard_error * (1.0 - 1.0 / count).sqrt();
        let of_center = value * ((3.0 * count - 1.0) / (count - 1.0) / count.powi(3)).sqrt();
        Ok(Self { value, standard_error: of_squares.hypot(of_center) })
    }

    /// The mean of `(value − center)²`.
    pub(crate) fn mean_square(values: &[f64], center: f64) -> Result<Self> {
        // In these units the fourth powers neither overflow nor vanish.
        let unit =
            values.iter().map(|value| (value - center).abs()).fold(check::SMALLEST, f64::max);
        let squares: Vec<f64> =
            values.iter().map(|value| ((value - center) / unit).powi(2)).collect();
        let Self { value, standard_error } = Self::mean(&squares)?;
        Ok(Self { value: value * unit * unit, standard_error: standard_error * unit * unit })
    }

    /// The values within `z` standard errors; `z = 1.96` gives about 95% confidence.
    pub fn interval(&self, z: f64) -> RangeInclusive<f64> {
        self.value - z * self.standard_error..=self.value + z * self.standard_error
    }
}
