//! Iterative refinement. The residuals, and their products with the columns, are the one place
//! where everything cancels, so they and the solution are kept in double-double arithmetic.

use std::ops::Range;

use qd::Quad;

use super::{Design, Penalty};
use crate::products::dot;
use crate::simd::{LANES, Lanes, vectorized};
use crate::tiles::{Frame, pack};
use crate::{Factor, parallel};

const MOST_ROUNDS: usize = 12;

pub(super) struct Estimate {
    pub(super) coefficients: Vec<Quad>,
    pub(super) intercept: Quad,
}

impl Estimate {
    pub(super) fn at(&self, coordinate: impl Fn(usize) -> Quad) -> Quad {
        self.coefficients
            .iter()
            .enumerate()
            .fold(self.intercept, |sum, (j, &w)| sum + w * coordinate(j))
    }
}

/// Corrects the estimate until it is right to rounding, and gives its residual sum of squares.
pub(super) fn refine(
    design: &Design<'_>,
    target: usize,
    factor: &Factor,
    penalty: Penalty<'_>,
    estimate: &mut Estimate,
) -> f64 {
    let d = design.rows.width();
    let contraction = (f64::EPSILON * factor.condition().powi(2)).min(1.0);
    let effect = |value: &dyn Fn(usize) -> f64| {
        (0..d).map(|j| value(j).abs() * design.gram[(j, j)].sqrt()).fold(0.0, f64::max)
    };
    let (mut squares, mut last_gain) = (0.0, f64::INFINITY);
    for _ in 0..MOST_ROUNDS {
        let sums = residual_sums(design, target, estimate);
        let (total, pulls) = (sums[d], penalty.pull(&estimate.coefficients));
        let gradient: Vec<f64> =
            (0..d).map(|j| (sums[j] - design.centers[j] * total - pulls[j]).0).collect();
        let mut step = gradient.clone();
        factor.solve(&mut step);

        let shift = if design.intercept { total.0 / design.weight() } else { 0.0 };
        let gain = dot(&step, &gradient) + shift * total.0;
        squares = sums[d + 1].0;
        if gain >= last_gain {
            break;
        }
        (squares, last_gain) = (squares - gain, gain);
        estimate.intercept += Quad::from(shift);
        for (j, &step) in step.iter().enumerate() {
            estimate.coefficients[j] += Quad::from(step);
            estimate.intercept -= design.centers[j] * Quad::from(step);
        }
        if contraction * effect(&|j| step[j]) <= 1e-22 * effect(&|j| estimate.coefficients[j].0) {
            break;
        }
    }
    squares
}

/// A double-double value for each row of a panel.
#[derive(Clone, Copy, Default)]
struct QuadLanes {
    high: Lanes<f64>,
    low: Lanes<f64>,
}

impl QuadLanes {
    /// Adds `factor(lane) · values[lane]`, keeping what rounding would drop (Ogita, Rump and Oishi).
    #[inline(always)]
    fn add_products(&mut self, factor: impl Fn(usize) -> Quad, values: &Lanes<f64>) {
        for lane in 0..LANES {
            let (Quad(high, low), value) = (factor(lane), values[lane]);
            let product = high * value;
            let Quad(sum, carry) =
                Quad::from_f64(self.high[lane]).add_estimate(Quad::from_f64(product));
            self.high[lane] = sum;
            self.low[lane] += carry + low.mul_add(value, high.mul_add(value, -product));
        }
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Quad {
        Quad::from_f64(self.high[lane]).add_estimate(Quad::from_f64(self.low[lane]))
    }

    #[inline(always)]
    fn normalise(&mut self) {
        for lane in 0..LANES {
            Quad(self.high[lane], self.low[lane]) = self.get(lane);
        }
    }
}

/// `Σ w r xⱼ` for each column `j`, then `Σ w r` and `Σ w r²`.
fn residual_sums(design: &Design<'_>, target: usize, estimate: &Estimate) -> Vec<Quad> {
    if design.summary.is_none() {
        return sums_over_rows(design, target, estimate);
    }
    // A root stands for the deviations from the means, and the mean residual adds the rest.
    let (d, mean) = (design.rows.width(), |j| design.moments.precise_mean(j));
    let slopes = Estimate { coefficients: estimate.coefficients.clone(), intercept: Quad::ZERO };
    let mut sums = sums_over_rows(design, target, &slopes);
    let residual = mean(d + target) - estimate.at(mean);
    let total = residual * Quad::from(design.weight());
    (0..d).for_each(|j| sums[j] += total * mean(j));
    sums[d] = total;
    sums[d + 1] += total * residual;
    sums
}

fn sums_over_rows(design: &Design<'_>, target: usize, estimate: &Estimate) -> Vec<Quad> {
    let (d, targets) = (design.rows.width(), design.targets.columns(target..target + 1));
    let (frame, target_frame) = (Frame::identity(d), Frame::identity(1));
    let task = |range: Range<usize>| {
        let (mut panel, mut y) = (vec![Lanes::default(); d + 1], [Lanes::default(); 2]);
        let (mut sums, ones) = (vec![QuadLanes::default(); d + 2], Lanes([1.0; LANES]));
        for start in range.clone().step_by(LANES) {
            pack::panel(design.rows, start..range.end, &frame, &mut panel);
            pack::panel(targets, start..range.end, &target_frame, &mut y);
            let weight = |lane: usize| {
                if start + lane < range.end { design.weights.of(start + lane) } else { 0.0 }
            };
            let weights = Lanes(std::array::from_fn(weight));
            vectorized(
                #[inline(always)]
                || {
                    let (mut residuals, mut weighted) =
                        (QuadLanes { high: y[0], low: Lanes::default() }, QuadLanes::default());
                    residuals.add_products(|_| -estimate.intercept, &ones);
                    for (&coefficient, column) in estimate.coefficients.iter().zip(&panel) {
                        residuals.add_products(|_| -coefficient, column);
                    }
                    residuals.normalise();
                    weighted.add_products(
                        |lane| Quad(residuals.high[lane], residuals.low[lane]),
                        &weights,
                    );
                    for (sum, column) in
                        sums.iter_mut().zip(panel[..d].iter().chain([&ones, &residuals.high]))
                    {
                        sum.add_products(
                            |lane| Quad(weighted.high[lane], weighted.low[lane]),
                            column,
                        );
                    }
                },
            );
        }
        sums.iter()
            .map(|sum| (0..LANES).fold(Quad::ZERO, |total, lane| total + sum.get(lane)))
            .collect()
    };
    let merge = |a: Vec<Quad>, b: Vec<Quad>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
    let chunk = parallel::chunk_for(32 * d + 64).max(2048).next_multiple_of(LANES);
    parallel::reduce_chunks(design.rows.len(), chunk, task, merge)
}
