//! L-BFGS on top of a Hessian that is refreshed whenever the steps since have cost as much as it
//! does. With few parameters that is Newton's method; with very many, the Hessian may never be formed,
//! and a block for each class stands in for it.

use std::collections::VecDeque;

use mercer_core::{Context, Error, Result, RowMajor};
use mercer_linalg_utils::Factor;
use mercer_linalg_utils::products::{add, dot};

use super::loss::{Loss, Point};
use super::{curvature, start};

const MOST_ITERATIONS: usize = 20_000;
const MEMORY: usize = 20;

/// Easy problems end within this many passes, and need no blocks.
const PASSES_BETWEEN_BLOCKS: f64 = 25.0;

/// A Hessian is within a small factor of the true one while no score has moved by more than this.
const NEARBY: f64 = 0.2;

/// The optimum, and the steps taken.
pub(super) fn minimize(loss: &mut Loss<'_>, context: Context<'_>) -> Result<(Point, usize)> {
    let start = start::choose(loss);
    let (optimum, steps) = descend(loss, start, MOST_ITERATIONS, context)?;
    match loss.recentre(&optimum) {
        Some(theta) => descend(loss, loss.at(theta), MOST_ITERATIONS, context)
            .map(|(optimum, more)| (optimum, steps + more)),
        None => Ok((optimum, steps)),
    }
}

pub(super) fn descend(
    loss: &Loss<'_>,
    start: Point,
    most: usize,
    context: Context<'_>,
) -> Result<(Point, usize)> {
    let (mut here, mut metric) = (start, Metric::diagonal(loss));
    let price = curvature::relative_cost(loss);
    let mut spent = if loss.scatter.is_some() && here.theta.len() <= 1024 { price } else { 0.0 };
    let (mut last_move, mut bounded) = (f64::INFINITY, loss.lambda > 0.0);
    let interval = curvature::relative_cost_by_class(loss).max(PASSES_BETWEEN_BLOCKS);
    let mut blocks_due = interval;
    for iteration in 1..=most {
        if spent >= price {
            metric.refresh(curvature::factor(loss, &here)?, &here);
            spent = 0.0;
        } else if metric.hessian.is_none() && spent >= blocks_due && price > 4.0 * interval {
            metric.blocks = curvature::by_class(loss, &here);
            blocks_due = spent + interval;
        }
        let direction = metric.direction(&here.gradient);
        let (decrease, noise) = (-dot(&direction, &here.gradient), rounding(loss, &here));
        let settled = decrease <= here.value * (100.0 * noise * noise).max(1e-14);
        let next = line_search(loss, &here, &direction, decrease, noise, &mut spent);
        context.report(iteration, &|| next.as_ref().unwrap_or(&here).value, &[], None);

        let trusted = (settled || next.is_none()) && metric.is_near(&here);
        if trusted && !bounded {
            if curvature::is_unbounded(loss, &here)? {
                return Err(Error::Separated { completely: here.separates });
            }
            bounded = true;
        }
        let Some(next) = next else {
            if trusted {
                return Err(stuck(loss, iteration));
            }
            spent = price;
            continue;
        };
        if loss.lambda == 0.0 && next.separates {
            return Err(Error::Separated { completely: true });
        }
        if settled {
            let moved =
                if trusted { largest_move(&here.scores, &next.scores) } else { f64::INFINITY };
            // Rows with a sliver of the loss can still be moving, until their steps stop shrinking.
            let at_rest = moved < 1e-4 || (last_move / 2.0..NEARBY).contains(&moved);
            if at_rest || within_convexity_bound(loss, &next) {
                return Ok((next, iteration));
            }
            last_move = moved;
            if loss.lambda == 0.0 || trusted || decrease <= 1e-26 * here.value {
                spent = price;
            }
        }
        metric.remember(&here, &next);
        here = next;
    }
    Err(stuck(loss, most))
}

/// Whether a short descent without the Hessian comes upon weights that get every row right.
pub(super) fn finds_separation(loss: &Loss<'_>) -> bool {
    let (mut here, mut metric) = (loss.at(loss.start()), Metric::diagonal(loss));
    for _ in 0..200 {
        let direction = metric.direction(&here.gradient);
        let decrease = -dot(&direction, &here.gradient);
        match line_search(loss, &here, &direction, decrease, 0.0, &mut 0.0) {
            Some(next) if !here.separates => {
                metric.remember(&here, &next);
                here = next;
            }
            _ => break,
        }
    }
    here.separates
}

fn stuck(loss: &Loss<'_>, iterations: usize) -> Error {
    let advice = if loss.lambda == 0.0 {
        "the classes may be separable; use a lambda above 0"
    } else {
        "raise lambda, or drop nearly collinear columns"
    };
    Error::NotConverged { iterations, advice }
}

/// The likely rounding error in a score.
fn rounding(loss: &Loss<'_>, point: &Point) -> f64 {
    let spreads: Vec<f64> =
        loss.moments.variances().into_iter().map(f64::sqrt).chain([1.0]).collect();
    let reach = |part: &[f64]| part.iter().zip(&spreads).map(|(w, spread)| w.abs() * spread).sum();
    f64::EPSILON * point.theta.chunks(loss.stride()).map(reach).fold(1.0, f64::max)
}

/// Backtracks until the objective falls, as far as rounding lets it be seen.
fn line_search(
    loss: &Loss<'_>,
    from: &Point,
    direction: &[f64],
    decrease: f64,
    noise: f64,
    passes: &mut f64,
) -> Option<Point> {
    std::iter::successors(Some(1.0), |length| Some(length / 3.0)).take(50).find_map(|length| {
        *passes += 1.0;
        let trial = loss.at(from
            .theta
            .iter()
            .zip(direction)
            .map(|(theta, step)| theta + length * step)
            .collect());
        (trial.value <= from.value * (1.0 + 100.0 * noise) - 1e-4 * length * decrease)
            .then_some(trial)
    })
}

/// The penalty alone keeps the weights within `‖∇‖ k / 2λ` of their optimum.
fn within_convexity_bound(loss: &Loss<'_>, point: &Point) -> bool {
    let widest = loss.moments.variances().into_iter().fold(0.0, f64::max).sqrt();
    let slope = dot(&point.gradient, &point.gradient).sqrt();
    slope * loss.k as f64 * widest < 1e-5 * 2.0 * loss.lambda
}

/// Scores so large that their odds underflow count only in proportion.
fn largest_move(from: &RowMajor, to: &RowMajor) -> f64 {
    let moves = from.values().iter().zip(to.values());
    moves.fold(0.0, |largest, (from, to)| match (to - from).abs() {
        moved if moved > largest => largest.max(moved / (from.abs().min(to.abs()) / 1e3).max(1.0)),
        _ => largest,
    })
}

/// An approximation to the inverse Hessian.
struct Metric {
    /// For one class's parameters, until there are blocks or a Hessian.
    diagonal: Vec<f64>,
    /// One for each class, or none.
    blocks: Vec<Factor>,
    /// With the scores at which it was taken.
    hessian: Option<(Factor, RowMajor)>,
    /// Recent steps, and the changes in the gradient over them.
    history: VecDeque<(Vec<f64>, Vec<f64>)>,
}

impl Metric {
    fn diagonal(loss: &Loss<'_>) -> Self {
        let stiffness = loss.moments.weight() / (2 * loss.k) as f64;
        let columns = loss.moments.variances().into_iter().zip(&loss.aliased);
        let inverse = |(variance, &aliased): (f64, &bool)| {
            if aliased { 0.0 } else { (stiffness * variance + 2.0 * loss.lambda).recip() }
        };
        let diagonal = columns.map(inverse).chain([stiffness.recip()]).collect();
        Self { diagonal, blocks: Vec::new(), hessian: None, history: VecDeque::new() }
    }

    fn refresh(&mut self, factor: Factor, point: &Point) {
        self.hessian = Some((factor, point.scores.clone()));
        self.history.clear();
    }

    fn is_near(&self, point: &Point) -> bool {
        self.hessian
            .as_ref()
            .is_some_and(|(_, scores)| largest_move(scores, &point.scores) < NEARBY)
    }

    fn remember(&mut self, from: &Point, to: &Point) {
        let difference = |from: &[f64], to: &[f64]| {
            from.iter().zip(to).map(|(from, to)| to - from).collect::<Vec<_>>()
        };
        let (step, change) =
            (difference(&from.theta, &to.theta), difference(&from.gradient, &to.gradient));
        if dot(&step, &change) > f64::MIN_POSITIVE {
            self.history.truncate(MEMORY - 1);
            self.history.push_front((step, change));
        }
    }

    fn apply_base(&self, v: &mut [f64]) {
        let stride = self.diagonal.len();
        let solve = |class: usize, part: &mut [f64]| match self.blocks.get(class) {
            Some(block) => block.solve(part),
            None => part.iter_mut().zip(&self.diagonal).for_each(|(v, inverse)| *v *= inverse),
        };
        match &self.hessian {
            Some((factor, _)) => factor.solve(v),
            None if v.len() == stride => solve(1, v),
            None => {
                // The first class is held at zero, so all the others take its step in reverse.
                let mut first = vec![0.0; stride];
                v.chunks(stride).for_each(|part| add(&mut first, part));
                solve(0, &mut first);
                for (class, part) in (1..).zip(v.chunks_mut(stride)) {
                    solve(class, part);
                    add(part, &first);
                }
            }
        }
    }

    /// Nocedal's two loops.
    fn direction(&self, gradient: &[f64]) -> Vec<f64> {
        let add_multiple = |v: &mut [f64], factor: f64, other: &[f64]| {
            v.iter_mut().zip(other).for_each(|(v, other)| *v += factor * other)
        };
        let (mut v, mut amounts) = (gradient.iter().map(|g| -g).collect::<Vec<_>>(), Vec::new());
        for (step, change) in &self.history {
            let amount = dot(step, &v) / dot(step, change);
            add_multiple(&mut v, -amount, change);
            amounts.push(amount);
        }
        self.apply_base(&mut v);
        if let Some((step, change)) = self.history.front() {
            let mut solved = change.clone();
            self.apply_base(&mut solved);
            let scale = dot(step, change) / dot(&solved, change);
            v.iter_mut().for_each(|value| *value *= scale);
        }
        for ((step, change), amount) in self.history.iter().zip(amounts).rev() {
            let excess = dot(change, &v) / dot(step, change);
            add_multiple(&mut v, amount - excess, step);
        }
        v
    }
}
