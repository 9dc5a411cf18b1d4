//! The choice of solver.
//!
//! Features of far more rows than columns go to the primal solver, whose time is linear in the rows.
//!
//! Otherwise, decomposition is quick on most problems, but can take for ever on ill-conditioned ones.
//! The solvers on features take a few dozen steps whatever the conditioning, but each costs the
//! square of the number of features. Nothing tells in advance which is cheaper, so decomposition
//! gets a growing allowance, and another takes over once it would cost no more than that.
//!
//! A small linear problem is solved exactly: from a rough solution if it is well scaled and has one
//! optimum, and otherwise by the interior-point method.

use mercer_core::{Context, Error, Result, Rows, Transform, Weights};
use mercer_kernels::{FeatureSpace, Kernel, NystroemModel};
use mercer_linalg_utils::products::combine;

use crate::decomposition::{Decomposition, Outcome};
use crate::primal::{self, Features};
use crate::problem::{Problem, Solution, Totals};
use crate::source::Source;
use crate::{interior_point, vertex};

/// In multiply-adds: about a millisecond's work, about a second's, and about a minute's.
const SMALL_EFFORT: f64 = 1e8;
const FAIR_EFFORT: f64 = 2e10;
const GREAT_EFFORT: f64 = 5e12;

/// With a larger nudge, beside the scale, the primal solver may crawl.
const STIFF_NUDGE: f64 = 1e3;

/// Whether there are rows enough for the primal solver to be the quickest.
pub(crate) fn is_tall(rows: usize, features: usize) -> bool {
    rows >= features.max(1000).saturating_mul(4)
}

/// Solves on the features of a Nyström map, holding them only if they are few.
pub(crate) fn solve_on_landmarks(
    problem: &Problem,
    map: &NystroemModel,
    rows: Rows<'_>,
    budget: usize,
    context: Context<'_>,
) -> Result<Solution> {
    let (n, m) = (rows.len(), map.landmarks().nrows());
    let streamed = || primal::solve(problem, Features::Landmarks(map), rows, context);
    if n * m > budget / 2 {
        return streamed();
    }
    if is_tall(n, m) {
        return streamed().or_else(|error| match error {
            Error::NotConverged { .. } if problem.totals == Totals::Zero => {
                let features = map.transform(rows)?;
                interior_point::solve(problem, (&features).into(), &vec![0.0; m], context)
            }
            error => Err(error),
        });
    }
    let features = map.transform(rows)?;
    let space = FeatureSpace::at_zero(&Kernel::Linear, (&features).into(), Weights::default())?;
    solve(problem, Source::Computed(&space), (&features).into(), budget - n * m, context)
}

/// Solves a problem on these rows, holding at most `budget` kernel values. A linear kernel's
/// solution has its `w`.
pub(crate) fn solve(
    problem: &Problem,
    source: Source<'_>,
    rows: Rows<'_>,
    budget: usize,
    context: Context<'_>,
) -> Result<Solution> {
    let (n, d) = (rows.len() as f64, rows.width() as f64);
    let first_allowance = (4.0 * n * n * source.cost(rows) as f64).max(SMALL_EFFORT);
    let origin = match source {
        Source::Computed(space) if matches!(space.kernel(), Kernel::Linear) => Some(space.origin()),
        _ => None,
    };
    let direct = origin.filter(|_| 4.0 * d * d <= (budget as f64).max(1e6));
    if let Some(origin) = direct.filter(|_| is_tall(rows.len(), rows.width())) {
        return on_features(problem, rows, origin, context);
    }
    let linear = direct.is_some();
    let direct_cost = if linear { 40.0 * (n + d) * d * d } else { f64::INFINITY };
    if let Some(origin) = direct.filter(|_| direct_cost <= first_allowance)
        && let Some(solution) = from_rough(problem, rows, origin)
    {
        let objective = || problem.objective(&solution.coefficients, solution.squared_norm);
        context.report(solution.iterations, &objective, &[], None);
        return Ok(solution);
    }

    let mut decomposition = Decomposition::new(problem, source, rows, budget, context)?;
    let with_weights = |solution: Solution| Solution {
        weights: origin.map(|origin| combine(rows, origin, &solution.coefficients)),
        ..solution
    };
    let (mut allowance, mut rank_tried) = (first_allowance, 0);
    while allowance < direct_cost || decomposition.is_solved() {
        match decomposition.run(allowance)? {
            Outcome::Solved => return Ok(with_weights(decomposition.into_solution())),
            Outcome::Swamped if linear => break,
            Outcome::Swamped => return Err(swamped(problem)),
            Outcome::Unfinished if allowance > (1000.0 * first_allowance).max(GREAT_EFFORT) => {
                return Err(decomposition.not_converged());
            }
            Outcome::Unfinished => {}
        }
        // A failed attempt to factor should cost a fraction of the work so far.
        let rank = ((allowance / (160.0 * n)).sqrt() as usize).min(budget / (4 * rows.len()));
        if rank > rank_tried && !linear {
            if let Some(features) = decomposition.factor(rank)? {
                return through_factor(problem, (&features).into(), decomposition, allowance)
                    .map(with_weights);
            }
            rank_tried = if rank >= rows.len() { usize::MAX } else { rank };
        }
        if allowance >= FAIR_EFFORT && !linear && decomposition.is_losing_its_margin() {
            return Err(decomposition.not_converged());
        }
        allowance *= 4.0;
    }
    drop(decomposition);
    on_features(problem, rows, direct.expect("only a linear problem has a direct cost"), context)
}

/// A linear problem's exact solution, if the primal solver's rough one leads to it.
fn from_rough(problem: &Problem, rows: Rows<'_>, origin: &[f64]) -> Option<Solution> {
    let suits = problem.totals == Totals::Zero && problem.nudge <= STIFF_NUDGE * problem.scale;
    // The rows' residuals lie about 1/n apart, so this seldom takes one for another.
    let tolerance = 0.02 * problem.scale / problem.len() as f64;
    let rough = suits.then(|| Problem { tolerance, ..problem.clone() })?;
    let solution = primal::solve(&rough, Features::Columns(origin), rows, Context::default());
    vertex::settle(problem, rows, origin, solution.ok()?)
}

/// Solves with the rows as features. The interior-point method takes more time and memory on many
/// rows, but no scaling stalls it.
fn on_features(
    problem: &Problem,
    rows: Rows<'_>,
    origin: &[f64],
    context: Context<'_>,
) -> Result<Solution> {
    let balanced = problem.totals == Totals::Zero;
    if is_tall(rows.len(), rows.width()) || !balanced {
        match primal::solve(problem, Features::Columns(origin), rows, context) {
            Err(Error::NotConverged { .. }) if balanced => {}
            result => return result,
        }
    }
    interior_point::solve(problem, rows, origin, context)
}

/// Solves on a factor of the Gram matrix, then checks and polishes with the kernel itself.
fn through_factor(
    problem: &Problem,
    features: Rows<'_>,
    mut decomposition: Decomposition<'_>,
    allowance: f64,
) -> Result<Solution> {
    let origin = vec![0.0; features.width()];
    match on_features(problem, features, &origin, Context::default()) {
        Err(Error::NotConverged { .. }) => return Err(swamped(problem)),
        solution => decomposition.restart_from(solution?)?,
    }
    match decomposition.run(4.0 * allowance + 100.0 * SMALL_EFFORT)? {
        Outcome::Solved => Ok(decomposition.into_solution()),
        Outcome::Swamped | Outcome::Unfinished => Err(swamped(problem)),
    }
}

/// Why the coefficients grew until rounding swamped the decision values.
fn swamped(problem: &Problem) -> Error {
    if problem.has_hard_margin() {
        Error::NotSeparable
    } else if problem.totals == Totals::Zero {
        Error::Precision("the decision values at this C")
    } else {
        Error::Precision("the decision values at this nu")
    }
}
