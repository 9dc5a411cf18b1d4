//! Densities and regressions from a Gaussian bump on every row.

mod bandwidth;
mod bumps;
mod far;
mod kde;
mod local_linear;
mod moments;
mod regression;
mod sums;

pub use bandwidth::Bandwidth;
pub use kde::{Kde, KdeModel, Neighborhood};
pub use regression::{KernelRegression, KernelRegressionModel, KernelRegressionsModel};
