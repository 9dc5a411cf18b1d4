//! The solver for explicit features: Mehrotra's predictor-corrector method on the primal,
//!
//! minimise `½‖w‖² + Σ Cᵢξᵢ` over `yᵢ (w·xᵢ + b − tᵢ) + ξᵢ = sᵢ` and `ξ, s ≥ 0`,
//!
//! whose multipliers `α` are the dual's coefficients. A step costs `O(nd²)`, and a few dozen reach
//! the optimum to rounding, whatever the scales of the columns or of `C`.

mod newton;
mod point;

use mercer_core::{Context, Error, Result, Rows, Weights};
use mercer_linalg_utils::Moments;
use mercer_linalg_utils::products::{combine, dot};
use point::Point;

use crate::problem::{Problem, Solution};

const MOST_ITERATIONS: usize = 300;

/// Gaps and violations this small, relative to the problem, are as good as the arithmetic allows.
const FINAL_GAP: f64 = 1e-13;
const FINAL_VIOLATION: f64 = 1e-9;

/// Solves with the rows as features. The offset that it gives is the decision value at `origin`.
pub(crate) fn solve(
    problem: &Problem,
    rows: Rows<'_>,
    origin: &[f64],
    context: Context<'_>,
) -> Result<Solution> {
    let moments = Moments::of(rows, Weights::default());
    let spreads: Vec<f64> = moments.variances().into_iter().map(f64::sqrt).collect();
    let mut point = Point::start(problem, rows, moments.mean(), &spreads);
    // The multipliers at two earlier gaps: comparing with the older shows which ones are vanishing.
    let mut history = [point.snapshot(), point.snapshot()];
    let mut best: Option<(f64, Solution)> = None;
    let (mut iterations, mut setbacks) = (0, 0);

    while iterations < MOST_ITERATIONS && setbacks < 5 && newton::step(&mut point) {
        iterations += 1;
        let (beta, squared_norm) = (point.coefficients(), dot(&point.w, &point.w));
        let objective = problem.objective(&beta, squared_norm);
        context.report(iterations, &|| objective, &[], None);
        if point.gap() < history[1].gap / 100.0 {
            history = [history[1].clone(), point.snapshot()];
        }
        // Both tests are column by column, so that units do not matter.
        let balances = |w: &[f64], tolerance: f64| {
            let allowed = tolerance * beta.iter().map(|beta| beta.abs()).sum::<f64>();
            let columns = combine(rows, &point.origin, &beta).into_iter().zip(w).zip(&spreads);
            beta.iter().sum::<f64>().abs() <= allowed && { columns }
                .all(|((sum, w), spread)| (sum - w).abs() <= allowed * spread)
        };
        // If `Σ βᵢxᵢ = 0`, the classes' convex hulls share a point.
        if problem.has_hard_margin()
            && !point.separates()
            && balances(&vec![0.0; origin.len()], 1e-13)
        {
            return Err(Error::NotSeparable);
        }
        let gap = point.gap() / objective.abs();
        if gap > 1e-6 || !balances(&point.w, 1e-9) {
            setbacks += usize::from(best.is_some());
            continue;
        }
        let (coefficients, residuals) =
            (point.rounded_coefficients(&history[0]), point.residuals());
        let violation =
            problem.rates(&coefficients, &residuals).violation().max(0.0) / problem.scale;
        if best.as_ref().is_some_and(|&(least, _)| violation > least.max(FINAL_VIOLATION)) {
            setbacks += 1;
        } else if violation * problem.scale
            <= problem.tolerance.max(FINAL_VIOLATION * problem.scale)
        {
            let shift: Vec<f64> =
                origin.iter().zip(&point.origin).map(|(to, from)| to - from).collect();
            let offset = problem.intercept(&coefficients, &residuals) + dot(&point.w, &shift);
            let weights = Some(point.w.clone());
            best = Some((
                violation,
                Solution { coefficients, offset, squared_norm, weights, iterations },
            ));
            if violation <= FINAL_VIOLATION && gap <= FINAL_GAP {
                break;
            }
        }
    }
    match best {
        Some((_, solution)) => Ok(solution),
        None if problem.has_hard_margin() && !point.separates() => Err(Error::NotSeparable),
        None => Err(Error::NotConverged { iterations, advice: "scale the columns, or lower C" }),
    }
}
