//! The objective's Hessian, as a factor.
//!
//! A row's covariance over the classes is `Σ pₐpᵦ (eₐ − eᵦ)(eₐ − eᵦ)ᵀ` over the pairs of classes. So
//! the Hessian is a sum of weighted scatters, one for each pair, in which nothing cancels.

use faer::Mat;
use mercer_core::{Result, Weights, check};
use mercer_linalg_utils::{Factor, Moments, Scatter, dense, parallel};

use super::loss::{Loss, Point};
use super::odds::probabilities;

/// About the multiply-adds in [`factor`], beside those in one evaluation of the objective.
pub(super) fn relative_cost(loss: &Loss<'_>) -> f64 {
    let (d, k) = (loss.stride() as f64, loss.k as f64);
    passes(loss, k * (k - 1.0) / 2.0, ((k - 1.0) * d).powi(3))
}

/// The same for [`by_class`], which is only for a penalised softmax whose blocks take little memory.
pub(super) fn relative_cost_by_class(loss: &Loss<'_>) -> f64 {
    let (d, k) = (loss.stride() as f64, loss.k as f64);
    let suits = loss.k > 2 && loss.lambda > 0.0 && k * d * d < 3e7;
    if suits { passes(loss, k, k * d.powi(3)) } else { f64::INFINITY }
}

fn passes(loss: &Loss<'_>, scatters: f64, factoring: f64) -> f64 {
    let (n, d, k) = (loss.rows.len() as f64, loss.stride() as f64, loss.k as f64);
    (scatters * n * (d * d / 2.0 + 24.0 * d + 100.0) + factoring)
        / (n * (d * (16.0 + 3.0 * k) + 200.0 * k))
}

/// A class whose probability is below this share of the loss no longer pulls on a row.
const RULED_OUT: f64 = 1e-11;

pub(super) fn factor(loss: &Loss<'_>, point: &Point) -> Result<Factor> {
    let d = loss.rows.width();
    // At the start every row has the same probabilities, so one scatter serves every pair.
    let alike = point.theta.chunks(d + 1).all(|part| part[..d].iter().all(|&w| w == 0.0));
    let probabilities =
        probabilities(loss.k, if alike { point.scores.row(0) } else { point.scores.values() });
    let of = |row: usize| probabilities.row(if alike { 0 } else { row });
    over_pairs(loss, |row, a, b| of(row)[a] * of(row)[b], alike, &vec![0.0; d + 1])
}

/// Each class's own block of the Hessian, as if the first class had parameters too.
pub(super) fn by_class(loss: &Loss<'_>, point: &Point) -> Vec<Factor> {
    let probabilities = probabilities(loss.k, point.scores.values());
    let noise = with_aliases(loss, &vec![0.0; loss.stride()], loss.stride());
    let factor = |class: usize| {
        let weight = |(row, p): (usize, &[f64])| {
            loss.weights.of(row) * (p[class] * (1.0 - p[class])).max(f64::EPSILON)
        };
        let weights: Vec<f64> = probabilities.iter().enumerate().map(weight).collect();
        let mut block = products(loss, &Scatter::of(loss.rows, Weights(Some(&weights))));
        (0..loss.rows.width()).for_each(|j| block[(j, j)] += 2.0 * loss.lambda);
        let root = || penalised_root(loss, &weights, (2.0 * loss.lambda).sqrt());
        Factor::new(block.as_ref(), &noise, 1e-6, root)
    };
    (0..loss.k).map(factor).collect()
}

/// Whether some direction changes only the odds of classes that are already ruled out for their
/// rows. Where the loss has stopped falling, nothing but infinity is best along such a direction.
pub(super) fn is_unbounded(loss: &Loss<'_>, point: &Point) -> Result<bool> {
    let probabilities = probabilities(loss.k, point.scores.values());
    let least = RULED_OUT * point.value * loss.rows.len() as f64 / loss.moments.weight();
    if probabilities.values().iter().all(|&p| p > least) {
        return Ok(false);
    }
    let in_doubt = |row: usize, a: usize, b: usize| {
        let own = loss.codes[row] as usize;
        f64::from((own == a || own == b) && probabilities.row(row)[a + b - own] > least)
    };
    let of_intercept = 100.0 * f64::EPSILON * loss.moments.weight().sqrt();
    let noise: Vec<f64> = loss
        .moments
        .rounding(loss.rows)
        .into_iter()
        .chain([of_intercept])
        .map(|noise| noise * loss.k as f64)
        .collect();
    let free = loss.aliased.iter().filter(|&&aliased| !aliased).count() + 1;
    Ok(over_pairs(loss, in_doubt, false, &noise)?.kept().len() < free * (loss.k - 1))
}

/// The factor of the penalty plus `Σ wᵢ · weight(i, a, b) · (eₐ − eᵦ)(eₐ − eᵦ)ᵀ ⊗ x̃ᵢx̃ᵢᵀ`, with `x̃ = (x − origin, 1)`.
fn over_pairs(
    loss: &Loss<'_>,
    weight: impl Fn(usize, usize, usize) -> f64 + Sync,
    alike: bool,
    noise: &[f64],
) -> Result<Factor> {
    let (d, stride) = (loss.rows.width(), loss.stride());
    let size = stride * (loss.k - 1);
    check::memory("the Hessian", 6 * size, size)?;
    let pairs = || (0..loss.k).flat_map(|b| (0..b).map(move |a| (a, b)));
    let weights = |(a, b): (usize, usize)| -> Vec<f64> {
        let mut weights = vec![0.0; loss.rows.len()];
        parallel::update_chunks(&mut weights, parallel::chunk_for(64), |start, slots| {
            (start..)
                .zip(slots)
                .for_each(|(row, slot)| *slot = loss.weights.of(row) * weight(row, a, b));
        });
        weights
    };
    let mut hessian = Mat::zeros(size, size);
    for (a, b) in pairs() {
        let block = match loss.scatter.as_ref().filter(|_| alike) {
            Some(scatter) => products(loss, scatter) * weight(0, a, b),
            None => products(loss, &Scatter::of(loss.rows, Weights(Some(&weights((a, b)))))),
        };
        for (i, j) in [(a, a), (a, b), (b, a), (b, b)].into_iter().filter(|&(i, j)| i > 0 && j > 0)
        {
            let mut part =
                hessian.submatrix_mut((i - 1) * stride, (j - 1) * stride, stride, stride);
            if i == j { part += &block } else { part -= &block }
        }
    }
    for (i, a, b) in (0..d)
        .flat_map(|i| (0..loss.k - 1).flat_map(move |a| (0..loss.k - 1).map(move |b| (i, a, b))))
    {
        hessian[(a * stride + i, b * stride + i)] += 2.0 * loss.lambda * loss.coupling(a, b);
    }
    check::no_overflow("the Hessian", &[hessian.diagonal().column_vector().sum()])?;

    // The penalty, too, is a sum over the pairs: of `‖wₐ − wᵦ‖²`, over the number of classes.
    let penalty = (2.0 * loss.lambda * if loss.k > 2 { 1.0 / loss.k as f64 } else { 1.0 }).sqrt();
    let root = || {
        pairs().fold(Mat::zeros(0, size), |so_far, (a, b)| {
            let block = penalised_root(loss, &weights((a, b)), penalty);
            let signed = Mat::from_fn(stride, size, |i, j| {
                block[(i, j % stride)]
                    * (f64::from(j / stride + 1 == b) - f64::from(j / stride + 1 == a))
            });
            let both = dense::stack(&[so_far.as_ref(), signed.as_ref()]);
            if both.nrows() > 2 * size { dense::qr_triangle(both) } else { both }
        })
    };
    Ok(Factor::new(hessian.as_ref(), &with_aliases(loss, noise, size), 1e-6, root))
}

/// The noise of `size` parameters, which is infinite for those that are left out.
fn with_aliases(loss: &Loss<'_>, noise: &[f64], size: usize) -> Vec<f64> {
    let of = |j: usize| if loss.aliased.get(j) == Some(&true) { f64::INFINITY } else { noise[j] };
    (0..size).map(|j| of(j % loss.stride())).collect()
}

/// The row that turns a scatter about the weighted mean into products of `(x − origin, 1)`.
fn mean_row(loss: &Loss<'_>, moments: &Moments) -> Vec<f64> {
    let offsets = moments.mean_from(&loss.origin).into_iter().chain([1.0]);
    offsets.map(|offset| offset * moments.weight().sqrt()).collect()
}

fn products(loss: &Loss<'_>, scatter: &Scatter) -> Mat<f64> {
    let (mut block, row) = (scatter.matrix(), mean_row(loss, scatter.moments()));
    block.resize_with(loss.stride(), loss.stride(), |_, _| 0.0);
    dense::add_product(block.as_mut(), 1.0, dense::column(&row), dense::row(&row));
    block
}

/// A triangular root of the weighted [`products`], with `penalty²` added for each column.
fn penalised_root(loss: &Loss<'_>, weights: &[f64], penalty: f64) -> Mat<f64> {
    let (weights, stride) = (Weights(Some(weights)), loss.stride());
    let mut centred = Scatter::root(&[loss.rows], weights);
    centred.resize_with(centred.nrows(), stride, |_, _| 0.0);
    let row = mean_row(loss, &Moments::of(loss.rows, weights));
    let ridge = dense::diagonal(stride, |j| if j + 1 < stride { penalty } else { 0.0 });
    dense::qr_triangle(dense::stack(&[centred.as_ref(), dense::row(&row), ridge.as_ref()]))
}
