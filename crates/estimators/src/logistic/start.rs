//! Where the descent starts.
//!
//! Newton's first step needs no Hessian but the rows' scatter, and gives the slopes of least squares.
//! They point nearly the right way but fall short, so the next few steps would mostly stretch them.
//! The optimum within their span does that at once. It has so few parameters that a sample of the rows
//! finds it, however rare a column's values are.

use faer::{Mat, MatRef};
use mercer_core::{Context, Sample};
use mercer_linalg_utils::dense;
use mercer_linalg_utils::products::{dot, project};

use super::loss::{Loss, Point};
use super::{curvature, solver};

/// One row in this many is sampled. It is prime, so that a pattern in the rows seldom matches it.
const SAMPLE_STEP: usize = 17;

/// A sample that takes more steps is nearly separable, and a poor guide.
const MOST_ON_SAMPLE: usize = 14;

/// If the first step promises less than this share of the loss, it hardly falls short.
const WEAK: f64 = 0.05;

pub(super) fn choose(loss: &Loss<'_>) -> Point {
    let flat = loss.at(loss.start());
    let enough = loss.rows.len() / SAMPLE_STEP >= (30 * loss.k * loss.k).max(2000);
    if !enough || loss.scatter.is_none() || curvature::relative_cost(loss) > 8.0 {
        return flat;
    }
    let theta = first_span(loss, &flat).and_then(|basis| optimum_within(loss, basis.as_ref()));
    theta.map(|theta| loss.at(theta)).filter(|point| point.value < flat.value).unwrap_or(flat)
}

/// A basis for the slopes of the first step. It is orthonormal, so the penalty keeps its form.
fn first_span(loss: &Loss<'_>, flat: &Point) -> Option<Mat<f64>> {
    let (d, m, mut step) = (loss.rows.width(), loss.k - 1, flat.gradient.clone());
    curvature::factor(loss, flat).ok()?.solve(&mut step);
    if dot(&step, &flat.gradient) / 2.0 < WEAK * flat.value {
        return None;
    }
    let mut basis =
        dense::qr_basis(Mat::from_fn(d, m.min(d), |j, class| step[class * (d + 1) + j]));
    (0..d).filter(|&j| loss.aliased[j]).for_each(|j| basis.row_mut(j).fill(0.0));
    Some(basis)
}

/// The `θ` with slopes in this span that is best for the sample.
fn optimum_within(loss: &Loss<'_>, basis: MatRef<'_, f64>) -> Option<Vec<f64>> {
    let picked = Vec::from_iter((0..loss.rows.len()).step_by(SAMPLE_STEP));
    let coordinates = project(loss.rows.pick(&picked), &loss.origin, basis.transpose());
    let codes = Vec::from_iter(picked.iter().map(|&row| loss.codes[row]));
    let weights = Vec::from_iter(picked.iter().map(|&row| loss.weights.of(row)));
    let sample =
        Sample::deferred((&coordinates).into(), Context::default().weights(&weights)).ok()?;
    let lambda = loss.lambda * (weights.iter().sum::<f64>() / loss.moments.weight());
    let within = Loss::new(&sample, &codes, loss.k, lambda).ok()?;

    let start = Some(within.start()).filter(|theta| theta.iter().all(|value| value.is_finite()))?;
    let (optimum, _) =
        solver::descend(&within, within.at(start), MOST_ON_SAMPLE, Context::default()).ok()?;
    let in_full = |part: &[f64]| {
        let (slopes, level) = part.split_at(basis.ncols());
        dense::times(basis, slopes).into_iter().chain([level[0] - dot(slopes, &within.origin)])
    };
    Some(optimum.theta.chunks(within.stride()).flat_map(in_full).collect())
}
