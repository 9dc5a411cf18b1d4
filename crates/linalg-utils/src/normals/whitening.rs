use std::f64::consts::TAU;

use faer::{Mat, MatRef};
use mercer_core::{Result, check};

use crate::{Factor, dense};

/// What turns a deviation from a normal's mean into a standard normal one.
#[derive(Clone, Debug)]
pub enum Whitening {
    /// A factor for each column; 0 for one that is left out.
    Diagonal(Vec<f64>),
    /// A direction in each row, and the log of the factor by which they stretch volumes.
    Full(Mat<f64>, f64),
}

impl Whitening {
    /// From the factor of a scatter matrix, and what that is divided by to be a covariance.
    pub fn of(factor: &Factor, divisor: f64) -> Self {
        let directions = factor.whitening() * divisor.sqrt();
        let stretch =
            factor.kept().iter().enumerate().map(|(i, &j)| directions[(i, j)].abs().ln()).sum();
        Self::Full(directions, stretch)
    }

    /// From a covariance matrix, which must be symmetric and positive definite.
    pub fn of_covariance(covariance: MatRef<'_, f64>, width: usize) -> Result<Self> {
        check::length("rows in a covariance matrix", width, covariance.nrows())?;
        check::rows("a covariance matrix", covariance.into(), width)?;
        let agree = |i, j| {
            f64::abs(covariance[(i, j)] - covariance[(j, i)])
                <= 1e-10 * (covariance[(i, i)] * covariance[(j, j)]).sqrt()
        };
        let factor = Factor::new(covariance, &vec![0.0; width], 1e-2, || Mat::zeros(0, width));
        let sound = factor.kept().len() == width && (0..width).all(|j| (0..j).all(|i| agree(i, j)));
        check::require(
            sound,
            "a covariance matrix",
            "singular, indefinite or lopsided",
            "symmetric and positive definite",
        )?;
        Ok(Self::of(&factor, 1.0))
    }

    /// The directions, one to a row.
    pub fn to_matrix(&self) -> Mat<f64> {
        match self {
            Self::Diagonal(scales) => dense::diagonal(scales.len(), |j| scales[j]),
            Self::Full(directions, _) => directions.clone(),
        }
    }

    pub(super) fn log_peak(&self) -> f64 {
        match self {
            Self::Diagonal(scales) => scales
                .iter()
                .filter(|&&scale| scale > 0.0)
                .map(|scale| scale.ln() - TAU.ln() / 2.0)
                .sum(),
            Self::Full(directions, stretch) => stretch - directions.nrows() as f64 * TAU.ln() / 2.0,
        }
    }
}
