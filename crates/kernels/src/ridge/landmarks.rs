//! Ridge regression on Nyström features, from their moments: `(ΦᵀWΦ + λI) w = ΦᵀWy`.

use std::ops::Range;

use faer::{Mat, MatRef};
use mercer_core::Result;
use mercer_linalg_utils::products::add;
use mercer_linalg_utils::{Cholesky, dense, parallel};

use super::{PathPoint, Problem};
use crate::{FeatureMoments, NystroemModel};

/// The share of the penalty by which a shortcut may disturb the equations.
const DISTURBANCE: f64 = 1e-5;

/// The rows whose features are held at a time.
const BLOCK: usize = 256;

pub(super) fn path(
    problem: &Problem<'_>,
    map: &NystroemModel,
    lambdas: &[f64],
) -> Result<Vec<PathPoint>> {
    let Problem { rows, weights, targets, .. } = problem;
    let Some(least) = lambdas.iter().copied().reduce(f64::min) else { return Ok(Vec::new()) };
    let FeatureMoments { weight, mean, scatter: mut products, .. } =
        map.moments(*rows, targets.into(), *weights, DISTURBANCE * least)?;
    dense::add_product(products.as_mut(), weight, dense::column(&mean), dense::row(&mean));
    let count = map.landmarks().nrows();
    let (gram, right) = products.subrows(0, count).split_at_col(count);

    let (mut path, mut solutions) = (Vec::new(), Vec::new());
    for &lambda in lambdas {
        let factor = Cholesky::with_diagonal(gram, |entry| entry + lambda)?;
        let Some(factor) = factor else { continue };
        let mut solution = right.to_owned();
        factor.solve(solution.as_mut());
        path.push(PathPoint {
            lambda,
            functions: map.expansion(solution.as_ref()),
            errors: Vec::new(),
        });
        solutions.push(solution);
    }
    if problem.validated && !path.is_empty() {
        let errors = leave_one_out(problem, map, gram, &path, &solutions)?;
        for (point, errors) in path.iter_mut().zip(errors.chunks(targets.ncols() - 1)) {
            point.errors = errors.to_vec();
        }
    }
    Ok(path)
}

/// Without row `i`, its residual grows by `1 / (1 − hᵢ)`, where `hᵢ = wᵢ φᵢᵀ(ΦᵀWΦ + λI)⁻¹φᵢ`. One
/// set of eigenvectors gives that for every `λ`. The errors come by penalty, and then by target.
fn leave_one_out(
    problem: &Problem<'_>,
    map: &NystroemModel,
    gram: MatRef<'_, f64>,
    path: &[PathPoint],
    solutions: &[Mat<f64>],
) -> Result<Vec<f64>> {
    let (spectrum, targets) = (dense::symmetric_eigen(gram)?, problem.targets.ncols() - 1);
    let gain =
        |axis: usize, point: usize| (spectrum.values[axis].max(0.0) + path[point].lambda).recip();
    let gains = Mat::from_fn(gram.nrows(), path.len(), gain);
    let task = |some: Range<usize>| {
        let mut features = Mat::zeros(some.len(), gram.nrows());
        map.add_features(problem.rows.pick(&Vec::from_iter(some.clone())), features.as_mut())?;
        let mut squares = dense::product(features.as_ref(), spectrum.vectors.as_ref());
        squares
            .col_iter_mut()
            .flat_map(|column| column.iter_mut())
            .for_each(|value| *value *= *value);
        let reach = dense::product(squares.as_ref(), gains.as_ref());
        let mut errors = vec![0.0; path.len() * targets];
        for (point, errors) in errors.chunks_mut(targets).enumerate() {
            let fitted = dense::product(features.as_ref(), solutions[point].as_ref());
            for (i, row) in some.clone().enumerate() {
                let room = 1.0 - problem.weights.of(row) * reach[(i, point)];
                // A row that decides its own fit has no prediction from the others.
                let room = if room > 1e-10 { room } else { f64::NAN };
                let residual =
                    |column| (problem.targets[(row, column)] - fitted[(i, column)]) / room;
                problem.add_errors(row, residual, errors);
            }
        }
        Ok(errors)
    };
    parallel::reduce_chunks(problem.rows.len(), BLOCK, task, |earlier, later| {
        let mut errors = earlier?;
        add(&mut errors, &later?);
        Ok(errors)
    })
}
