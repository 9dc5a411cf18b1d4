//! The dual problem behind every machine, and its optimality conditions.

/// Minimise `½ βᵀKβ − tᵀβ + ε ‖β‖₁` over `Σ βᵢ = 0` and `lowerᵢ ≤ βᵢ ≤ upperᵢ`. The decision
/// function is then `Σ βᵢ k(xᵢ, x) + b`.
///
/// A classifier has `tᵢ = yᵢ = ±1`, `ε = 0` and `βᵢ = yᵢαᵢ` between 0 and `yᵢC`. A regressor has
/// `βᵢ` between `−C` and `C`. Zero is always feasible.
///
/// With the residuals `r = t − Kβ`, raising `βᵢ` lowers the objective at the rate `rᵢ + rise`, and
/// lowering it raises the objective at the rate `rᵢ + fall`. So `β` is optimal when no row gains
/// more by rising than some row loses by falling; any `b` between the two rates is the intercept.
pub(crate) struct Problem {
    pub(crate) targets: Vec<f64>,
    pub(crate) bounds: Vec<Bounds>,
    pub(crate) epsilon: f64,
    /// The size of a difference in the targets that matters.
    pub(crate) scale: f64,
    /// The largest violation of optimality to accept.
    pub(crate) tolerance: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) lower: f64,
    pub(crate) upper: f64,
}

/// What a row's residual is offset by when its coefficient rises, and when it falls. Where a bound
/// is in the way, the offset is the infinity that keeps the row from being chosen.
#[derive(Clone, Copy)]
pub(crate) struct Offsets {
    pub(crate) rise: f64,
    pub(crate) fall: f64,
}

/// The best rate for raising a coefficient, and the best for lowering one.
#[derive(Clone, Copy)]
pub(crate) struct Rates {
    pub(crate) rise: f64,
    pub(crate) fall: f64,
}

impl Rates {
    pub(crate) fn best(rows: impl Iterator<Item = (f64, Offsets)>) -> Self {
        let none = Self { rise: f64::NEG_INFINITY, fall: f64::INFINITY };
        rows.fold(none, |best, (residual, offsets)| Self {
            rise: best.rise.max(residual + offsets.rise),
            fall: best.fall.min(residual + offsets.fall),
        })
    }

    /// How far the optimality conditions are from holding: LIBSVM's stopping measure.
    pub(crate) fn violation(self) -> f64 {
        self.rise - self.fall
    }
}

/// A solved problem.
pub(crate) struct Solution {
    pub(crate) coefficients: Vec<f64>,
    /// The intercept, with the kernel taken from its space's origin.
    pub(crate) offset: f64,
    /// `‖w‖² = βᵀKβ`.
    pub(crate) squared_norm: f64,
    /// `w`, if the solver found it directly.
    pub(crate) weights: Option<Vec<f64>>,
    pub(crate) iterations: usize,
}

impl Problem {
    pub(crate) fn len(&self) -> usize {
        self.targets.len()
    }

    pub(crate) fn has_hard_margin(&self) -> bool {
        self.bounds.iter().any(|bounds| bounds.upper == f64::INFINITY)
    }

    pub(crate) fn offsets(&self, row: usize, beta: f64) -> Offsets {
        let (Bounds { lower, upper }, epsilon) = (self.bounds[row], self.epsilon);
        let (rise, fall) = (
            if beta < 0.0 { epsilon } else { -epsilon },
            if beta > 0.0 { -epsilon } else { epsilon },
        );
        Offsets {
            rise: if beta < upper { rise } else { f64::NEG_INFINITY },
            fall: if beta > lower { fall } else { f64::INFINITY },
        }
    }

    /// Whether a coefficient is strictly between zero and a bound.
    pub(crate) fn is_free(&self, row: usize, beta: f64) -> bool {
        beta != 0.0 && self.bounds[row].lower < beta && beta < self.bounds[row].upper
    }

    pub(crate) fn rates(&self, beta: &[f64], residuals: &[f64]) -> Rates {
        Rates::best((0..self.len()).map(|row| (residuals[row], self.offsets(row, beta[row]))))
    }

    /// The mean rate of the free rows, which lie on the margin; without any, the middle of the
    /// interval of optimal intercepts.
    pub(crate) fn intercept(&self, beta: &[f64], residuals: &[f64]) -> f64 {
        let (mut sum, mut total) = (0.0, 0.0);
        for row in (0..self.len()).filter(|&row| self.is_free(row, beta[row])) {
            sum += residuals[row] + self.offsets(row, beta[row]).rise;
            total += 1.0;
        }
        if total > 0.0 {
            return sum / total;
        }
        let Rates { rise, fall } = self.rates(beta, residuals);
        rise.midpoint(fall)
    }

    pub(crate) fn objective(&self, beta: &[f64], squared_norm: f64) -> f64 {
        let linear =
            beta.iter().zip(&self.targets).map(|(beta, t)| self.epsilon * beta.abs() - t * beta);
        squared_norm / 2.0 + linear.sum::<f64>()
    }
}
