//! The exact solution of a linear problem, from a rough one.
//!
//! Once it is known which coefficients are at zero or at a bound, the others solve a few linear
//! equations: their rows lie on the margin. A rough solution nearly always tells which those are, and
//! the optimality conditions then prove it.

use mercer_core::{Rows, Weights};
use mercer_linalg_utils::products::{centred, combine, dot, project};
use mercer_linalg_utils::{Factor, dense};

use crate::problem::{Bounds, Offsets, Problem, Solution};

/// The violation that counts as rounding, beside the problem's scale.
const EXACT: f64 = 1e-10;

/// By this share, a row must be clear of the margin, a coefficient of its limits, and a row on the
/// margin of the others' span. Any nearer, and the coefficients may not be unique.
const CLEARANCE: f64 = 1e-7;

/// The optimum of a problem whose total is 0, if it is plainly the only one and has the same free
/// rows as `rough`. The features are the rows less `origin`.
pub(crate) fn settle(
    problem: &Problem,
    rows: Rows<'_>,
    origin: &[f64],
    rough: Solution,
) -> Option<Solution> {
    let mut beta = rough.coefficients;
    let (free, fixed): (Vec<usize>, Vec<usize>) =
        (0..problem.len()).partition(|&row| problem.is_free(row, beta[row]));
    if let [first, others @ ..] = &free[..] {
        beta[*first] -= beta.iter().sum::<f64>();
        let steps = steps_to_margin(problem, rows, origin, &beta, *first, others)?;
        others.iter().zip(&steps).for_each(|(&row, step)| beta[row] += step);
        beta[*first] -= steps.iter().sum::<f64>();
    }

    let w = combine(rows, origin, &beta);
    let values = project(rows, origin, dense::row(&w));
    let residuals =
        Vec::from_iter(problem.targets.iter().zip(values.col_as_slice(0)).map(|(t, f)| t - f));
    let offsets = problem.final_intercepts(&beta, &residuals);
    let is_inside = |&row: &usize| {
        let bounds @ Bounds { lower, upper } = problem.bounds[row];
        beta[row].abs().min(upper - beta[row]).min(beta[row] - lower) > CLEARANCE * bounds.price()
    };
    let is_off_margin = |&row: &usize| {
        let (Offsets { rise, fall }, error) =
            (problem.offsets(row, beta[row]), residuals[row] - offsets[0]);
        (-error - rise).min(error + fall) > CLEARANCE * problem.scale
    };
    let proved = free.iter().all(is_inside)
        && fixed.iter().all(is_off_margin)
        && problem.violation(&beta, &residuals) <= EXACT * problem.scale;
    proved.then(|| Solution {
        coefficients: beta,
        offsets,
        squared_norm: dot(&w, &w),
        weights: Some(w),
        iterations: rough.iterations,
    })
}

/// What the other free rows must take from the first's coefficient for all to lie on the margin.
/// `None` if that is not unique.
fn steps_to_margin(
    problem: &Problem,
    rows: Rows<'_>,
    origin: &[f64],
    beta: &[f64],
    first: usize,
    others: &[usize],
) -> Option<Vec<f64>> {
    if others.is_empty() || others.len() > rows.width() {
        return others.is_empty().then(Vec::new);
    }
    let edges = centred(rows.pick(others), &rows.row(first), Weights(None));
    let noise = Vec::from_iter(edges.iter().map(|edge| CLEARANCE * dot(edge, edge).sqrt()));
    let gram = dense::product(edges.view(), edges.view().transpose());
    let factor = Factor::new(gram.as_ref(), &noise, 1e-6, || edges.view().transpose().to_owned());

    let w = combine(rows, origin, beta);
    let level = |row: usize| problem.targets[row] + problem.offsets(row, beta[row]).rise;
    let shortfall = |(&row, edge)| level(row) - level(first) - dot(edge, &w);
    let mut steps = Vec::from_iter(others.iter().zip(edges.iter()).map(shortfall));
    factor.solve(&mut steps);
    (factor.kept().len() == others.len()).then_some(steps)
}
