//! The dual problem behind every machine, and its optimality conditions.

use std::ops::Range;

use mercer_core::Error;

/// Minimise `½ βᵀKβ − tᵀβ + ε ‖β‖₁` over `lowerᵢ ≤ βᵢ ≤ upperᵢ`, with a given `Σ βᵢ` in each group of
/// rows. The decision function is then `Σ βᵢ k(xᵢ, x) + b`.
///
/// A classifier has `tᵢ = yᵢ = ±1`, `ε = 0` and `βᵢ = yᵢαᵢ` between 0 and `yᵢC`. A regressor has
/// `βᵢ` between `−C` and `C`. Both have one group, whose total is 0. The machines with a `ν` have
/// `t = 0`, and other [`Totals`].
///
/// With the residuals `r = t − Kβ`, raising `βᵢ` lowers the objective at the rate `rᵢ + rise`, and
/// lowering it raises the objective at the rate `rᵢ + fall`. So `β` is optimal when no row gains
/// more by rising than some row of its group loses by falling; any `b` between the two rates is that
/// group's intercept.
#[derive(Clone)]
pub(crate) struct Problem {
    pub(crate) targets: Vec<f64>,
    pub(crate) bounds: Vec<Bounds>,
    pub(crate) epsilon: f64,
    pub(crate) totals: Totals,
    /// The size of a difference in the targets that matters.
    pub(crate) scale: f64,
    /// The largest violation of optimality to accept.
    pub(crate) tolerance: f64,
    /// About how far one row at its bound moves the decision values: the mean price, times the
    /// variance in feature space. Infinite until that is known.
    pub(crate) nudge: f64,
}

/// What the coefficients add up to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Totals {
    Zero,
    /// One group, of positive coefficients.
    Overall(f64),
    /// The negative coefficients are group 0 and the positive ones group 1, each of this size in all.
    EachSign(f64),
}

/// A number for each group. With one group, the second is idle.
pub(crate) type PerGroup = [f64; 2];

/// A margin under this share of the problem's scale cannot be told from none.
const LEAST_MARGIN: f64 = 1e-8;

/// No tolerance is narrowed to less than this share of the problem's scale.
const FINEST: f64 = 1e-12;

/// The share of a one-class margin by which its rows are kept clear of rounding.
const CLEARANCE: f64 = 1e-10;

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) lower: f64,
    pub(crate) upper: f64,
}

impl Bounds {
    /// The largest size of the coefficient: the price of a unit of the row's error.
    pub(crate) fn price(self) -> f64 {
        self.upper.max(-self.lower)
    }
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
    /// The intercepts, with the kernel taken from its space's origin.
    pub(crate) offsets: PerGroup,
    /// `‖w‖² = βᵀKβ`.
    pub(crate) squared_norm: f64,
    /// `w`, if the solver found it directly.
    pub(crate) weights: Option<Vec<f64>>,
    pub(crate) iterations: usize,
}

impl Problem {
    /// With targets that differ by about 1, and no `ε`.
    pub(crate) fn new(
        targets: Vec<f64>,
        bounds: Vec<Bounds>,
        totals: Totals,
        tolerance: f64,
    ) -> Self {
        Self { targets, bounds, epsilon: 0.0, totals, scale: 1.0, tolerance, nudge: f64::INFINITY }
    }

    pub(crate) fn len(&self) -> usize {
        self.targets.len()
    }

    pub(crate) fn has_hard_margin(&self) -> bool {
        self.bounds.iter().any(|bounds| bounds.upper == f64::INFINITY)
    }

    pub(crate) fn mean_price(&self) -> f64 {
        self.bounds.iter().map(|bounds| bounds.price()).sum::<f64>() / self.len() as f64
    }

    pub(crate) fn groups(&self) -> Range<usize> {
        0..if matches!(self.totals, Totals::EachSign(_)) { 2 } else { 1 }
    }

    #[inline]
    pub(crate) fn group(&self, row: usize) -> usize {
        usize::from(matches!(self.totals, Totals::EachSign(_)) && self.bounds[row].upper > 0.0)
    }

    pub(crate) fn group_totals(&self) -> PerGroup {
        match self.totals {
            Totals::Zero => [0.0; 2],
            Totals::Overall(total) => [total, 0.0],
            Totals::EachSign(total) => [-total, total],
        }
    }

    /// Feasible coefficients, of which as few as possible are not zero.
    pub(crate) fn start(&self) -> Vec<f64> {
        let mut left = self.group_totals();
        let take = |(row, bounds): (usize, &Bounds)| {
            let beta = left[self.group(row)].clamp(bounds.lower, bounds.upper);
            left[self.group(row)] -= beta;
            beta
        };
        self.bounds.iter().enumerate().map(take).collect()
    }

    /// A row's offsets as a group sees them: the other group's rows cannot move.
    #[inline]
    pub(crate) fn offsets_in(&self, group: usize, row: usize, beta: f64) -> Offsets {
        match self.group(row) == group {
            true => self.offsets(row, beta),
            false => Offsets { rise: f64::NEG_INFINITY, fall: f64::INFINITY },
        }
    }

    #[inline]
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

    pub(crate) fn rates(&self, group: usize, beta: &[f64], residuals: &[f64]) -> Rates {
        let rows = 0..self.len();
        Rates::best(rows.map(|row| (residuals[row], self.offsets_in(group, row, beta[row]))))
    }

    /// The worst of the groups' violations.
    pub(crate) fn violation(&self, beta: &[f64], residuals: &[f64]) -> f64 {
        let each = self.groups().map(|group| self.rates(group, beta, residuals).violation());
        each.fold(f64::NEG_INFINITY, f64::max)
    }

    /// The violation to accept here. A machine with a `ν` finds its own margin, and if that is
    /// narrow, only a share of it will do.
    pub(crate) fn goal(&self, beta: &[f64], residuals: &[f64]) -> f64 {
        if self.totals == Totals::Zero {
            return self.goal_at_fixed_margin(residuals);
        }
        match self.margin(self.intercepts(beta, residuals)) {
            Some(margin) => (self.tolerance * margin.min(1.0)).max(1e-12 * margin),
            None => LEAST_MARGIN * self.scale,
        }
    }

    /// A tiny `C` or a nearly flat kernel leaves `f` all but constant, and a fixed tolerance would
    /// accept any ranking of the rows. So it narrows with the range of `f`. The best `f` may be
    /// constant, so that range counts as at least ten nudges.
    fn goal_at_fixed_margin(&self, residuals: &[f64]) -> f64 {
        let unit = self.scale.min(1.0);
        let least = (10.0 * self.nudge).min(unit);
        if least == unit {
            return self.tolerance;
        }
        let values = self.targets.iter().zip(residuals).map(|(target, residual)| target - residual);
        let range = values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min);
        (self.tolerance * (range.max(least) / unit)).max(FINEST * self.scale).min(self.tolerance)
    }

    /// The `ρ` of a machine with a `ν`: the size of `w·φ(x)` on its margin, unless it has none.
    pub(crate) fn margin(&self, [first, second]: PerGroup) -> Option<f64> {
        let margin = if self.groups().len() == 2 { (first - second) / 2.0 } else { -first };
        (margin > LEAST_MARGIN * self.scale).then_some(margin)
    }

    pub(crate) fn intercepts(&self, beta: &[f64], residuals: &[f64]) -> PerGroup {
        let mut intercepts = [0.0; 2];
        self.groups().for_each(|group| intercepts[group] = self.intercept(group, beta, residuals));
        intercepts
    }

    /// A solution's intercepts. Of those within the tolerance, one class takes one that leaves only
    /// rows at their bound outside: on discrete data, most of the rows may lie on the boundary.
    pub(crate) fn final_intercepts(&self, beta: &[f64], residuals: &[f64]) -> PerGroup {
        let mut intercepts = self.intercepts(beta, residuals);
        if let Totals::Overall(_) = self.totals {
            let rise = self.rates(0, beta, residuals).rise;
            let clearance = (CLEARANCE * rise.abs()).min(self.goal(beta, residuals) / 10.0);
            intercepts[0] = intercepts[0].max(rise + clearance);
        }
        intercepts
    }

    /// The mean rate of the free rows, which lie on the margin; without any, the middle of the
    /// interval of optimal intercepts, or its one end.
    fn intercept(&self, group: usize, beta: &[f64], residuals: &[f64]) -> f64 {
        let (mut sum, mut total) = (0.0, 0.0);
        let free = |&row: &usize| self.is_free(row, beta[row]) && self.group(row) == group;
        for row in (0..self.len()).filter(free) {
            sum += residuals[row] + self.offsets(row, beta[row]).rise;
            total += 1.0;
        }
        if total > 0.0 {
            return sum / total;
        }
        match self.rates(group, beta, residuals) {
            Rates { rise: f64::NEG_INFINITY, fall } => fall,
            Rates { rise, fall: f64::INFINITY } => rise,
            Rates { rise, fall } => rise.midpoint(fall),
        }
    }

    pub(crate) fn not_converged(&self, iterations: usize) -> Error {
        let advice = match self.totals {
            _ if self.has_hard_margin() => "the classes may not be separable, so use a finite C",
            Totals::Zero => "scale the columns, or lower C",
            _ => "this nu leaves little or no margin, so raise it, or scale the columns",
        };
        Error::NotConverged { iterations, advice }
    }

    pub(crate) fn objective(&self, beta: &[f64], squared_norm: f64) -> f64 {
        let linear =
            beta.iter().zip(&self.targets).map(|(beta, t)| self.epsilon * beta.abs() - t * beta);
        squared_norm / 2.0 + linear.sum::<f64>()
    }
}

/// A size that a few wild values cannot inflate. Of two middle values, it is the greater.
pub(crate) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
