//! Where a regressor's squared error comes from.

mod predictions;
mod process;

pub use predictions::Predictions;
pub use process::Process;

use crate::Estimate;

/// The expected squared error at some test rows, and its three parts. Each is a mean over those rows,
/// and `f̂` is the fit to a random training set.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Decomposition {
    /// `(E f̂ − f)²`. From `R` training sets it is too high by about `variance / R`.
    pub bias_squared: Estimate,
    /// `E (f̂ − E f̂)²`, with the divisor `R`: too low by the same amount.
    pub variance: Estimate,
    /// `E (y − f)²`.
    pub noise: Estimate,
    /// `E (f̂ − y)²`, measured on its own.
    pub error: Estimate,
    /// The error less the three parts. Its expectation is 0.
    pub remainder: Estimate,
    /// How many fits failed, and so have no part in these.
    pub failed: usize,
}
