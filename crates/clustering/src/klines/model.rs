use std::cmp::Ordering;

use faer::{Mat, MatRef};
use mercer_core::{Ending, Predict, Result, RowMajor, Rows, check};
use mercer_linalg_utils::{AffineMap, dense};

use super::alternation::nearest_lines;

/// Fitted lines, by falling slope along the first column. It predicts every line's value.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KLinesModel {
    lines: AffineMap,
    ending: Ending,
}

impl KLinesModel {
    /// By their slopes, so that the numbering does not depend on the start.
    pub(super) fn sorted(lines: AffineMap, ending: Ending) -> Self {
        let mut order = Vec::from_iter(0..lines.levels.len());
        let key = |line: usize| (lines.weights.row(line), lines.levels[line]);
        order.sort_by(|&a, &b| key(b).partial_cmp(&key(a)).unwrap_or(Ordering::Equal));
        let weights = RowMajor::copy_of(lines.weights.rows().pick(&order));
        let levels = order.iter().map(|&line| lines.levels[line]).collect();
        Self { lines: AffineMap { weights, levels, ..lines }, ending }
    }

    /// The slopes, a row for each line.
    pub fn coefficients(&self) -> MatRef<'_, f64> {
        self.lines.weights.view()
    }

    /// Each line's value at zero.
    pub fn intercepts(&self) -> Vec<f64> {
        self.lines.intercepts()
    }

    /// How the best run ended. The objective is the error. An observer sees, at each step, the
    /// labels and a row for each line: its intercept and then its slopes.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// Every line's value, a column each.
    pub fn values<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.lines.apply(x.into())
    }

    /// The line that fits each row and its target best; of equals, the first.
    pub fn assign<'a>(&self, x: impl Into<Rows<'a>>, y: &[f64]) -> Result<Vec<usize>> {
        let x = x.into();
        check::length("targets", x.len(), y.len())?;
        check::rows("the targets", dense::column(y).into(), 1)?;
        Ok(nearest_lines(&self.lines, x, y)?.0.into_iter().map(|label| label as usize).collect())
    }
}

impl Predict for KLinesModel {
    type Output = Vec<f64>;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<Vec<f64>>> {
        Ok(self.values(x)?.row_iter().map(|row| row.iter().copied().collect()).collect())
    }
}
