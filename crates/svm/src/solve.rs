//! The choice of solver.
//!
//! Decomposition is quick on most kernel problems, but can take for ever on ill-conditioned ones.
//! The interior-point method takes a few dozen steps whatever the conditioning, but each costs the
//! square of the number of features. Nothing tells in advance which is cheaper, so decomposition
//! gets a growing allowance, and the other takes over once it would cost no more than that.

use mercer_core::{Context, Error, Result, Rows};
use mercer_kernels::{FeatureSpace, Kernel, gram_factor};

use crate::decomposition::{Decomposition, Outcome};
use crate::interior_point;
use crate::problem::{Problem, Solution};

/// In multiply-adds: about a millisecond's work, and about a minute's.
const SMALL_EFFORT: f64 = 1e8;
const GREAT_EFFORT: f64 = 5e12;

/// Solves a problem on these rows, holding at most `budget` kernel values.
pub(crate) fn solve(
    problem: &Problem,
    space: &FeatureSpace,
    rows: Rows<'_>,
    budget: usize,
    context: Context<'_>,
) -> Result<Solution> {
    let (n, d) = (rows.len() as f64, rows.width() as f64);
    let first_allowance = (4.0 * n * n * (d + 24.0)).max(SMALL_EFFORT);
    let linear =
        matches!(space.kernel(), Kernel::Linear) && 4.0 * d * d <= (budget as f64).max(1e6);
    let direct_cost = if linear { 40.0 * (n + d) * d * d } else { f64::INFINITY };

    let mut decomposition = Decomposition::new(problem, space, rows, budget, context)?;
    let (mut allowance, mut rank_tried) = (first_allowance, 0);
    while allowance < direct_cost || decomposition.is_solved() {
        match decomposition.run(allowance)? {
            Outcome::Solved => return Ok(decomposition.into_solution()),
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
            decomposition.release_cache();
            if let Some(features) = gram_factor(space, rows, rank)? {
                return through_factor(problem, (&features).into(), decomposition, allowance);
            }
            rank_tried = if rank >= rows.len() { usize::MAX } else { rank };
        }
        allowance *= 4.0;
    }
    drop(decomposition);
    interior_point::solve(problem, rows, space.origin(), context)
}

/// Solves on a factor of the Gram matrix, then checks and polishes with the kernel itself.
fn through_factor(
    problem: &Problem,
    features: Rows<'_>,
    mut decomposition: Decomposition<'_>,
    allowance: f64,
) -> Result<Solution> {
    let origin = vec![0.0; features.width()];
    match interior_point::solve(problem, features, &origin, Context::default()) {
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
    } else {
        Error::Precision("the decision values at this C")
    }
}
