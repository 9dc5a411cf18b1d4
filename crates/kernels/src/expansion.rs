use faer::{Mat, MatRef};
use mercer_core::{Result, RowMajor, Rows, check};

use crate::{FeatureSpace, Kernel, KernelSums, Term};

/// Several functions `levelₒ + Σⱼ aⱼₒ k(x, zⱼ)` over the same rows `zⱼ`: what a kernel method learns.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Expansion {
    space: FeatureSpace,
    rows: RowMajor,
    coefficients: RowMajor,
    levels: Vec<f64>,
}

impl Expansion {
    /// With a column of coefficients for each function, and levels of zero.
    pub fn new(space: &FeatureSpace, rows: Rows<'_>, coefficients: MatRef<'_, f64>) -> Self {
        Self {
            space: space.clone(),
            rows: RowMajor::copy_of(rows),
            coefficients: RowMajor::copy_of(coefficients.into()),
            levels: vec![0.0; coefficients.ncols()],
        }
    }

    /// The same functions, at these levels.
    pub fn at_levels(self, levels: Vec<f64>) -> Self {
        Self { levels, ..self }
    }

    /// Each function, with its level, times its own factor.
    pub fn scaled(mut self, factors: &[f64]) -> Self {
        for values in self.coefficients.iter_mut().chain([&mut self.levels[..]]) {
            values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
        }
        self
    }

    /// The kernel, with the `gamma` that was used.
    pub fn kernel(&self) -> &Kernel {
        self.space.kernel()
    }

    /// The space that the rows are in.
    pub fn space(&self) -> &FeatureSpace {
        &self.space
    }

    /// The rows `zⱼ`.
    pub fn rows(&self) -> MatRef<'_, f64> {
        self.rows.view()
    }

    /// A row for each `zⱼ`, and a column for each function.
    pub fn coefficients(&self) -> MatRef<'_, f64> {
        self.coefficients.view()
    }

    /// Each function's constant term.
    pub fn levels(&self) -> &[f64] {
        &self.levels
    }

    /// The functions without their levels, ready to be evaluated many times.
    pub fn sums(&self) -> Result<KernelSums<'_>> {
        let shape = (self.rows.len(), self.levels.len());
        check::intact(
            self.coefficients().shape() == shape,
            "its coefficients are the wrong shape",
        )?;
        let terms = self.coefficients.iter().enumerate().flat_map(|(row, weights)| {
            weights.iter().enumerate().map(move |(output, &weight)| Term { row, output, weight })
        });
        KernelSums::new(&self.space, self.rows.rows(), self.levels.len(), terms.collect())
    }

    /// The values, a row for each row of `x` and a column for each function.
    pub fn evaluate(&self, x: Rows<'_>) -> Result<Mat<f64>> {
        let mut values = self.sums()?.evaluate(x)?;
        for (column, level) in values.col_iter_mut().zip(&self.levels) {
            column.iter_mut().for_each(|value| *value += level);
        }
        Ok(values)
    }
}
