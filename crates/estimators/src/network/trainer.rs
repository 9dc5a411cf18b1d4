//! Levenberg and Marquardt's method, with Nielsen's rule for the damping.

use std::collections::VecDeque;

use faer::MatMut;
use mercer_core::{Context, Ending, Result, Stop, check};
use mercer_linalg_utils::Cholesky;
use mercer_linalg_utils::products::dot;

use super::likelihood::{Bowl, Likelihood, Loss};

/// Training has converged when this many steps gain less than [`TOLERANCE`] of the objective.
const PATIENCE: usize = 10;
const TOLERANCE: f64 = 1e-6;

/// After this many rejections the damping has grown 2¹⁰⁵-fold, and the step is lost in rounding.
const MOST_REJECTIONS: i32 = 14;

/// The last parameter, the output's bias, is not penalised.
pub(super) fn minimize(
    likelihood: &Likelihood,
    lambda: f64,
    mut theta: Vec<f64>,
    stop: Stop,
    context: Context<'_>,
) -> Result<(Vec<f64>, Ending)> {
    let penalised = theta.len() - 1;
    // The damping goes by the loss alone: a heavy penalty's would hold the free bias still.
    let objective = |theta: &[f64]| {
        let (loss, weights) = (likelihood.loss(theta), &theta[..penalised]);
        (Loss { value: loss.value + lambda * dot(weights, weights), ..loss }, loss.value)
    };
    let (mut here, loss) = objective(&theta);
    check::no_overflow("the objective", &[here.value])?;
    let (mut damping, mut recent) = (1e-4 * loss, VecDeque::from([here.value]));
    let (iterations, converged) = stop.iterate(|iteration| {
        let mut bowl = likelihood.bowl(&theta);
        for (j, weight) in theta[..penalised].iter().enumerate() {
            bowl.gradient[j] += 2.0 * lambda * weight;
            bowl.curvature[(j, j)] += 2.0 * lambda;
        }
        let moved = (1..=MOST_REJECTIONS).any(|attempt| {
            if let Some(step) = damped_step(&bowl, damping) {
                let trial = Vec::from_iter(theta.iter().zip(&step).map(|(from, step)| from + step));
                let promised = (damping * dot(&step, &step) - dot(&step, &bowl.gradient)) / 2.0;
                let (there, loss) = objective(&trial);
                if there.value < here.value {
                    let kept = (here.value - there.value) / promised;
                    damping *= (1.0 - (2.0 * kept - 1.0).powi(3)).clamp(1.0 / 3.0, 2.0);
                    // From any lower, the rejections could not raise it far enough again.
                    damping = damping.max(f64::EPSILON * loss);
                    (theta, here) = (trial, there);
                    return true;
                }
            }
            damping *= 2f64.powi(attempt);
            false
        });
        context.report(iteration, &|| here.value, &[], None);
        recent.push_front(here.value);
        recent.truncate(PATIENCE + 1);
        let stalled = recent.get(PATIENCE).is_some_and(|old| old - here.value < TOLERANCE * old);
        Ok(!moved || stalled || (lambda == 0.0 && here.all_right))
    })?;
    Ok((theta, Ending { iterations, objective: here.value, converged }))
}

/// The bottom of the bowl once `damping · ‖step‖² / 2` is added, unless rounding leaves it none.
fn damped_step(bowl: &Bowl, damping: f64) -> Option<Vec<f64>> {
    let factor =
        Cholesky::with_diagonal(bowl.curvature.as_ref(), |entry| entry + damping).ok()??;
    let mut step = Vec::from_iter(bowl.gradient.iter().map(|slope| -slope));
    factor.solve(MatMut::from_column_major_slice_mut(&mut step, bowl.gradient.len(), 1));
    step.iter().all(|entry| entry.abs() <= check::LARGEST).then_some(step)
}
