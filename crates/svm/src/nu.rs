//! The machines that fix `Σ αᵢ` at the share `ν` of its greatest value, and find their own margin.
//!
//! A row inside the margin has its `α` at the bound, and only support vectors have any. So `ν` is at
//! least the share of the former, and at most the share of the latter.

use mercer_core::{Error, Result, check};
use mercer_kernels::Kernel;

use crate::problem::{Bounds, Problem, Solution, Totals, median};

/// Each class of a pair must be able to carry half of the total. These are the classes' weights.
pub(crate) fn check_feasible(nu: f64, weights: &[f64]) -> Result<()> {
    let least = weights.iter().copied().fold(f64::INFINITY, f64::min);
    let most = 2.0 * least / (least + weights.iter().copied().fold(0.0, f64::max));
    let shown = (most * 1e6).floor() / 1e6;
    let requirement = format_args!(
        "above 0 and at most {}, twice the smaller class's share of a pair of classes; more is infeasible",
        if shown > 0.0 { shown } else { most }
    );
    check::require(nu > 0.0 && nu <= most * (1.0 + 1e-12), "nu", nu, requirement)
}

/// The problem of one class if no bound is negative, and otherwise of two.
pub(crate) fn problem(nu: f64, bounds: Vec<Bounds>, tolerance: f64) -> Problem {
    let positive: f64 = bounds.iter().map(|bounds| bounds.upper).sum();
    let negative: f64 = bounds.iter().map(|bounds| -bounds.lower).sum();
    let totals = match negative > 0.0 {
        true => Totals::EachSign((nu * positive.midpoint(negative)).min(positive).min(negative)),
        false => Totals::Overall(nu * positive),
    };
    Problem::new(vec![0.0; bounds.len()], bounds, totals, tolerance)
}

/// With no targets to give a scale, it is what a typical support vector adds to its own value.
pub(crate) fn scale(problem: &Problem, diagonal: &[f64]) -> f64 {
    let own_value = match problem.totals {
        // One class rests on the rows nearest the origin, however far a long tail reaches.
        Totals::Overall(_) => median(diagonal.iter().copied().filter(|&k| k > 0.0)).unwrap_or(0.0),
        _ => diagonal.iter().sum::<f64>() / problem.len() as f64,
    };
    let scale = problem.mean_price().min(problem.group_totals()[0].abs()) * own_value;
    if scale.is_normal() { scale.abs() } else { 1.0 }
}

/// Refuses a solution without a margin, whose decisions would be rounding error. A classifier is
/// scaled so that `f = ±1` on its margin, as in LIBSVM.
pub(crate) fn conclude(
    nu: f64,
    kernel: &Kernel,
    problem: &Problem,
    mut solution: Solution,
) -> Result<Solution> {
    let classifies = problem.groups().len() == 2;
    let Some(margin) = problem.margin(solution.offsets) else {
        let cause = match kernel {
            _ if classifies => {
                "the classes overlap too much; raise nu, scale the columns, or try another kernel"
            }
            // Exactly, these always leave one.
            Kernel::Rbf { .. } | Kernel::Laplacian { .. } => {
                "more than that share of the rows is far from every landmark; raise nu or the landmarks, or lower gamma"
            }
            _ => "with this kernel the rows surround the origin; try an RBF kernel",
        };
        return Err(Error::Input(format!("nu = {nu} leaves no margin: {cause}")));
    };
    if classifies {
        let weights = solution.weights.iter_mut().flatten();
        solution.coefficients.iter_mut().chain(weights).for_each(|value| *value /= margin);
        solution.offsets = [solution.offsets[0].midpoint(solution.offsets[1]) / margin; 2];
        solution.squared_norm = solution.squared_norm / margin / margin;
    }
    Ok(solution)
}
