//! The same problem in units of its own size. The method multiplies multipliers by surpluses and by
//! squared values, and on very large or small data those products leave the range of `f64`.

use faer::Mat;
use mercer_core::Rows;
use mercer_linalg_utils::extent;

use crate::problem::{Bounds, Problem, Solution};

/// Spreads within this factor of 1 are worked on as they are, with no copy of the rows.
const ORDINARY: f64 = 1e20;

/// Powers of two, so that dividing by them is exact.
#[derive(Clone, Copy)]
pub(super) struct Units {
    length: f64,
    target: f64,
}

impl Units {
    /// From the columns' spreads and the targets', if either calls for a change.
    pub(super) fn if_extreme(problem: &Problem, spreads: &[f64]) -> Option<Self> {
        let unit = |size: f64| {
            let extreme = size.is_normal() && !(ORDINARY.recip()..ORDINARY).contains(&size);
            if extreme { size.log2().round().exp2() } else { 1.0 }
        };
        // Midway, so that unequal columns all stay in range.
        let (narrowest, widest) = extent(spreads.iter().copied().filter(|&spread| spread > 0.0));
        let units =
            Self { length: unit(narrowest.sqrt() * widest.sqrt()), target: unit(problem.scale) };
        // Where `C` does not suit the data's size, the change would only make `C` extreme instead.
        let price = problem.bounds.iter().map(|bounds| bounds.price()).fold(0.0, f64::max);
        let octaves = |factor: f64| (price * factor).log2().abs();
        let helps = problem.has_hard_margin() || octaves(units.per_coefficient()) < octaves(1.0);
        (helps && (units.length, units.target) != (1.0, 1.0)).then_some(units)
    }

    /// What a coefficient `β` is multiplied by, given that `f = Σ βᵢ xᵢ·x`.
    fn per_coefficient(self) -> f64 {
        self.length / self.target * self.length
    }

    /// The problem, and its rows as taken from the origin.
    pub(super) fn apply(
        self,
        problem: &Problem,
        rows: Rows<'_>,
        origin: &[f64],
    ) -> (Problem, Mat<f64>) {
        let factor = self.per_coefficient();
        let bounds = |it: &Bounds| Bounds { lower: it.lower * factor, upper: it.upper * factor };
        let problem = Problem {
            targets: problem.targets.iter().map(|target| target / self.target).collect(),
            bounds: problem.bounds.iter().map(bounds).collect(),
            epsilon: problem.epsilon / self.target,
            scale: problem.scale / self.target,
            tolerance: problem.tolerance / self.target,
            ..*problem
        };
        let value = |i, j| (rows.value(i, j) - origin[j]) / self.length;
        (problem, Mat::from_fn(rows.len(), rows.width(), value))
    }

    /// A solution of that problem, in the data's own units.
    pub(super) fn undo(self, solution: Solution) -> Solution {
        let (factor, slope) = (self.per_coefficient(), self.target / self.length);
        Solution {
            coefficients: solution.coefficients.iter().map(|beta| beta / factor).collect(),
            offsets: solution.offsets.map(|offset| offset * self.target),
            squared_norm: solution.squared_norm * slope * slope,
            weights: solution.weights.map(|w| w.iter().map(|w| w * slope).collect()),
            ..solution
        }
    }
}
