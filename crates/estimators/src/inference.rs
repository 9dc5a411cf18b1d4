//! Tests and intervals for an estimate with a standard error.

use mercer_core::{Result, check};
use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::beta::beta_reg;

/// A range of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub lower: f64,
    /// The upper end.
    pub upper: f64,
}

impl Interval {
    pub(crate) fn around(center: f64, radius: f64) -> Self {
        Self { lower: center - radius, upper: center + radius }
    }
}

/// An estimated coefficient and its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coefficient {
    /// The estimate.
    pub estimate: f64,
    /// `None` if the column is a combination of earlier ones, or no rows are left to judge by.
    pub standard_error: Option<f64>,
    /// Of the statistic's t distribution; infinite where it is normal.
    pub degrees_of_freedom: f64,
}

impl Coefficient {
    /// The estimate over its standard error: t, or z.
    pub fn statistic(&self) -> Option<f64> {
        Some(self.estimate / self.standard_error?).filter(|statistic| !statistic.is_nan())
    }

    /// The chance of a statistic as far from 0, in either direction, if the coefficient were 0.
    pub fn p_value(&self) -> Option<f64> {
        Some(t_tails(self.statistic()?, self.degrees_of_freedom))
    }

    /// The confidence interval at a level such as 0.95.
    pub fn interval(&self, level: f64) -> Result<Option<Interval>> {
        let around = |error: f64| {
            Ok(Interval::around(self.estimate, error * t_radius(level, self.degrees_of_freedom)?))
        };
        self.standard_error.map(around).transpose()
    }
}

/// The chance that an F variable exceeds `f`.
pub(crate) fn f_tail(f: f64, above: f64, below: f64) -> f64 {
    beta_reg(below / 2.0, above / 2.0, below / (below + above * f))
}

/// The chance that a t variable is at least as far from 0 as `t`.
fn t_tails(t: f64, degrees: f64) -> f64 {
    if degrees <= 1e5 {
        return f_tail(t * t, 1.0, degrees);
    }
    // The beta function loses digits here, just as this normalising transformation becomes exact.
    let squared =
        if degrees.is_finite() { (degrees - 0.5) * (t * t / degrees).ln_1p() } else { t * t };
    2.0 * Normal::standard().sf(squared.sqrt())
}

/// How far from 0 a t variable stays with probability `level`.
pub(crate) fn t_radius(level: f64, degrees: f64) -> Result<f64> {
    check::require(level > 0.0 && level < 1.0, "the level", level, "between 0 and 1")?;
    // Positive numbers are ordered as their bits are, so 63 halvings find it at any size.
    let (mut inside, mut outside) = (0u64, f64::MAX.to_bits());
    while outside - inside > 1 {
        let middle = inside.midpoint(outside);
        match t_tails(f64::from_bits(middle), degrees) > 1.0 - level {
            true => inside = middle,
            false => outside = middle,
        }
    }
    Ok(f64::from_bits(outside))
}
