//! An iterate of the interior-point method, and the solution that it stands for.

use faer::MatRef;
use mercer_core::Rows;
use mercer_linalg_utils::products::{combine, dot, project};

use crate::problem::{Bounds, Problem};

/// One constraint `sign (f(x) − target) + shortfall = surplus`. A classifier has one for each row,
/// and a regressor two.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) row: usize,
    pub(super) sign: f64,
    pub(super) target: f64,
    /// The multiplier, which is complementary to the surplus.
    pub(super) alpha: f64,
    pub(super) surplus: f64,
    /// `C − α`, which is complementary to the shortfall.
    pub(super) room: f64,
    pub(super) shortfall: f64,
}

impl Side {
    /// This side's part of the duality gap.
    pub(super) fn gap(&self) -> f64 {
        self.alpha * self.surplus + self.room * self.shortfall
    }
}

pub(super) struct Point<'a> {
    problem: &'a Problem,
    pub(super) rows: Rows<'a>,
    pub(super) origin: Vec<f64>,
    pub(super) w: Vec<f64>,
    pub(super) b: f64,
    /// `w·(x − origin)` for each row.
    pub(super) values: Vec<f64>,
    pub(super) sides: Vec<Side>,
}

/// Each side's `α` and `C − α` at some gap.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) gap: f64,
    multipliers: Vec<(f64, f64)>,
}

impl<'a> Point<'a> {
    /// A start in the middle of the bounds. Multipliers shrink readily but grow slowly, so a hard
    /// margin starts likewise, under a bound that only a margin lost in rounding could reach.
    pub(super) fn start(
        problem: &'a Problem,
        rows: Rows<'a>,
        origin: Vec<f64>,
        spreads: &[f64],
    ) -> Self {
        let narrowest = spreads.iter().copied().filter(|&spread| spread > 0.0).reduce(f64::min);
        let ample = (f64::EPSILON * narrowest.unwrap_or(1.0)).powi(-2).min(1e300);
        let surplus = problem.targets.iter().fold(problem.scale, |largest, t| t.abs().max(largest));
        // Likewise the surpluses, which a narrow margin makes as large as the bounds allow.
        let surplus = surplus * stiffness(problem, spreads).sqrt().clamp(1.0, 1e12);
        let mut sides = Vec::new();
        for (row, &Bounds { lower, upper }) in problem.bounds.iter().enumerate() {
            for (sign, bound) in
                [(1.0, upper), (-1.0, -lower)].into_iter().filter(|side| side.1 > 0.0)
            {
                let target = problem.targets[row] - sign * problem.epsilon;
                let alpha = if bound.is_finite() { bound / 2.0 } else { ample };
                sides.push(Side {
                    row,
                    sign,
                    target,
                    alpha,
                    surplus,
                    room: alpha,
                    shortfall: surplus,
                });
            }
        }
        Self {
            problem,
            rows,
            w: vec![0.0; origin.len()],
            origin,
            b: 0.0,
            values: vec![0.0; rows.len()],
            sides,
        }
    }

    /// `direction·(x − origin)` for each row.
    pub(super) fn along(&self, direction: &[f64], origin: &[f64]) -> Vec<f64> {
        let direction = MatRef::from_row_major_slice(direction, 1, direction.len());
        project(self.rows, origin, direction).col_as_slice(0).to_vec()
    }

    pub(super) fn gap(&self) -> f64 {
        self.sides.iter().map(Side::gap).sum()
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot {
            gap: self.gap(),
            multipliers: self.sides.iter().map(|side| (side.alpha, side.room)).collect(),
        }
    }

    /// Whether `w` puts one class wholly above the other.
    pub(super) fn separates(&self) -> bool {
        let lowest = |sign: f64| {
            let class = self.sides.iter().filter(|side| side.sign == sign);
            class.map(|side| sign * self.values[side.row]).fold(f64::INFINITY, f64::min)
        };
        lowest(1.0) + lowest(-1.0) > 0.5
    }

    /// Whether `Σ βᵢ = 0` and `w = Σ βᵢxᵢ`: so nearly that the duality gap grows by no more than
    /// `slack`, or else in each column to within the share `rounding` of its terms.
    pub(super) fn is_stationary(
        &self,
        beta: &[f64],
        spreads: &[f64],
        slack: f64,
        rounding: f64,
    ) -> bool {
        let total = beta.iter().map(|beta| beta.abs()).sum::<f64>();
        let mut errors = combine(self.rows, &self.origin, beta);
        errors.iter_mut().zip(&self.w).for_each(|(sum, w)| *sum -= w);
        let blurred = errors
            .iter()
            .zip(spreads)
            .all(|(error, spread)| error.abs() <= rounding * total * spread);
        beta.iter().sum::<f64>().abs() <= rounding.max(1e-9) * total
            && (blurred || dot(&errors, &errors) <= slack)
    }

    /// The typical size of the terms in a decision value.
    pub(super) fn reach(&self, spreads: &[f64]) -> f64 {
        self.w.iter().zip(spreads).map(|(w, spread)| w.abs() * spread).sum()
    }

    pub(super) fn residuals(&self) -> Vec<f64> {
        self.problem
            .targets
            .iter()
            .zip(&self.values)
            .map(|(target, value)| target - value)
            .collect()
    }

    pub(super) fn coefficients(&self) -> Vec<f64> {
        let mut beta = vec![0.0; self.rows.len()];
        self.sides.iter().for_each(|side| beta[side.row] += side.sign * side.alpha);
        beta
    }

    /// The coefficients, with those that tend to zero or to a bound put there.
    ///
    /// While the gap falls a hundredfold, a vanishing quantity falls at least tenfold and any other
    /// hardly moves (Tapia's indicator). Unlike a threshold, this holds at any scale.
    pub(super) fn rounded_coefficients(&self, earlier: &Snapshot) -> Vec<f64> {
        let mut beta = vec![0.0; self.rows.len()];
        let hard = self.problem.has_hard_margin();
        for (side, &(alpha, room)) in self.sides.iter().zip(&earlier.multipliers) {
            let Bounds { lower, upper } = self.problem.bounds[side.row];
            if side.room < 0.3 * room && !hard {
                beta[side.row] += if side.sign > 0.0 { upper } else { lower };
            } else if side.alpha >= 0.3 * alpha {
                beta[side.row] += side.sign * side.alpha;
            }
        }
        // The free rows absorb what rounding took from `Σ β = 0`, each in proportion to its room.
        let room = |row: usize, beta: f64| {
            let Bounds { lower, upper } = self.problem.bounds[row];
            beta.abs().min(upper - beta).min(beta - lower)
        };
        let total: f64 = beta.iter().enumerate().map(|(row, &beta)| room(row, beta)).sum();
        let share =
            if total > 0.0 { (beta.iter().sum::<f64>() / total).clamp(-0.5, 0.5) } else { 0.0 };
        beta.into_iter().enumerate().map(|(row, beta)| beta - share * room(row, beta)).collect()
    }
}

/// `w·(point − origin)`.
pub(super) fn value_at(w: &[f64], origin: &[f64], point: &[f64]) -> f64 {
    w.iter().zip(origin).zip(point).map(|((w, origin), point)| w * (point - origin)).sum()
}

/// How far the price of a violation outweighs `‖w‖²` along the widest column: `C σ²`, without units.
pub(super) fn stiffness(problem: &Problem, spreads: &[f64]) -> f64 {
    let price = problem.bounds.iter().map(|bounds| bounds.price()).fold(0.0, f64::max);
    let widest = spreads.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    price * widest * widest / problem.scale
}
