use mercer_estimators::prelude::*;

use super::descent::path;
use crate::report::prelude::*;

/// The first bias and slope, and the learning rate, of Problem 7.
pub(super) const START: [f64; 2] = [-0.8, 0.6];
pub(super) const RATE: f64 = 0.001;

/// The points to which Problems 1, 2 and 7 fit a line.
pub(super) struct LineData {
    /// A column of ones, and the inputs.
    pub x: Mat<f64>,
    pub y: Vec<f64>,
    /// The sum of squared residuals.
    pub loss: Quadratic,
    /// The bias and the slope that make it least.
    pub best: [f64; 2],
}

impl LineData {
    pub(super) fn read(inputs: &Inputs) -> Result<Self> {
        let file = inputs.fixture("descent-points.csv")?;
        let (column, y) = (file.matrix(&["x"])?, file.numbers("y")?);
        let x: Mat<f64> = faer::concat![[Mat::<f64>::ones(y.len(), 1), column]];
        let fit = Ols::new().intercept(false).fit(&x, &y).map_err(|error| file.fault(error))?;
        if !fit.aliased().is_empty() {
            return Err(file.fault("a line needs two different values of x"));
        }
        let loss = Quadratic::least_squares(&x, &y)?;
        path(&loss, &START, RATE, 2).map_err(|_| {
            file.fault(format!("x is far too large for steps of {RATE}; rescale it"))
        })?;
        Ok(Self { best: fit.coefficients().try_into()?, x, y, loss })
    }

    /// The four things that "least-squares loss" can mean: a name and a multiple of the sum.
    pub(super) fn scalings(&self) -> [(&'static str, f64); 4] {
        let n = self.y.len() as f64;
        [("sum", 1.0), ("half sum", 0.5), ("mean", 1.0 / n), ("half mean", 0.5 / n)]
    }
}
