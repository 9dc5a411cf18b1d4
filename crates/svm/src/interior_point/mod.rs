//! The solver for badly scaled features, or few rows: Mehrotra's predictor-corrector method on the primal,
//!
//! minimise `½‖w‖² + Σ Cᵢξᵢ` over `yᵢ (w·xᵢ + b − tᵢ) + ξᵢ = sᵢ` and `ξ, s ≥ 0`,
//!
//! whose multipliers `α` are the dual's coefficients. A step costs `O(nd²)`, and a few dozen reach
//! the optimum to rounding, whatever the scales of the columns or of `C`.

mod newton;
mod point;
mod units;

use mercer_core::{Context, Error, Result, Rows, Weights};
use mercer_linalg_utils::products::{dot, project};
use mercer_linalg_utils::{Moments, Scatter, dense, row_space};
use point::{Point, value_at};
use units::Units;

use crate::problem::{Problem, Solution};

const MOST_ITERATIONS: usize = 200;

/// From this relative gap on, each point is tried as the solution.
const NEAR: f64 = 1e-6;

/// Gaps and violations this small, relative to the problem, are as good as the arithmetic allows.
const FINAL_GAP: f64 = 1e-13;
const FINAL_VIOLATION: f64 = 1e-9;

/// Beyond this [`point::stiffness`], rounding among collinear columns would pass for a direction.
const STIFF: f64 = 1e10;

/// Solves a problem whose total is 0, with the rows as features. The offset that it gives is the
/// decision value at `origin`.
pub(crate) fn solve(
    problem: &Problem,
    rows: Rows<'_>,
    origin: &[f64],
    context: Context<'_>,
) -> Result<Solution> {
    let moments = Moments::of(rows, Weights::default());
    if let Some(units) = Units::if_extreme(problem, &spreads_of(&moments)) {
        let ((problem, rows), zero) = (units.apply(problem, rows, origin), vec![0.0; origin.len()]);
        // The observer would see objectives in the wrong units.
        return solve(&problem, (&rows).into(), &zero, Context::default()).map(|it| units.undo(it));
    }

    let stiff = point::stiffness(problem, &spreads_of(&moments)) > STIFF;
    let span = stiff.then(|| {
        row_space(Scatter::root(&[rows], Weights::default()).as_ref(), &moments.rounding(rows))
    });
    let varying = moments.variances().iter().filter(|&&variance| variance > 0.0).count();
    // The optimal `w` lies in the span of the rows, so the problem is the same in its coordinates.
    let Some(basis) = span.filter(|basis| (1..varying).contains(&basis.ncols())) else {
        return follow_path(problem, rows, origin, &moments, context);
    };
    let coordinates = project(rows, origin, basis.transpose());
    let (rows, zero) = (Rows::from(&coordinates), vec![0.0; basis.ncols()]);
    let solution =
        follow_path(problem, rows, &zero, &Moments::of(rows, Weights::default()), context)?;
    Ok(Solution { weights: solution.weights.map(|w| dense::times(basis.as_ref(), &w)), ..solution })
}

fn follow_path(
    problem: &Problem,
    rows: Rows<'_>,
    origin: &[f64],
    moments: &Moments,
    context: Context<'_>,
) -> Result<Solution> {
    let spreads = spreads_of(moments);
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
        let gap = point.gap() / objective.abs();

        // At the optimum of a hard margin's stand-in, any separating plane would have shown.
        if gap < FINAL_GAP && problem.has_hard_margin() && !point.separates() {
            return Err(Error::NotSeparable);
        }
        // A narrow margin makes `w` long, and every test can only be as sharp as `w·x` is exact.
        let noise = 100.0 * f64::EPSILON * point.reach(&spreads) / problem.scale;
        let floor = noise.clamp(FINAL_VIOLATION, 1e-3);
        let feasible = !problem.has_hard_margin() || point.separates();
        if gap >= NEAR.max(floor)
            || !feasible
            || !point.is_stationary(
                &beta,
                &spreads,
                1e-12 * objective.abs(),
                noise.clamp(1e-13, 1e-3),
            )
        {
            setbacks += usize::from(best.is_some());
            continue;
        }
        let (coefficients, residuals) =
            (point.rounded_coefficients(&history[0]), point.residuals());
        let balanced = coefficients.iter().sum::<f64>().abs()
            <= 1e-11 * coefficients.iter().map(|beta| beta.abs()).sum::<f64>();
        let violation = if balanced {
            problem.violation(&coefficients, &residuals) / problem.scale
        } else {
            f64::INFINITY
        };
        if best.as_ref().is_some_and(|&(least, _)| violation > least.max(floor)) {
            setbacks += 1;
        } else if violation <= floor.max(problem.tolerance / problem.scale) {
            let shift = value_at(&point.w, &point.origin, origin);
            let offsets = problem.final_intercepts(&coefficients, &residuals).map(|b| b + shift);
            let weights = Some(point.w.clone());
            best = Some((
                violation,
                Solution { coefficients, offsets, squared_norm, weights, iterations },
            ));
            if violation <= floor && gap <= noise.max(FINAL_GAP) {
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

fn spreads_of(moments: &Moments) -> Vec<f64> {
    moments.variances().into_iter().map(f64::sqrt).collect()
}
