//! One predictor-corrector step.
//!
//! Eliminating all but `w` and `b` from Newton's equations leaves a weighted ridge regression. About
//! the weighted mean of the rows, `b` separates, and `w` needs only `I +` their weighted scatter.

use mercer_core::Weights;
use mercer_linalg_utils::products::{add, combine, dot};
use mercer_linalg_utils::{Factor, Scatter, dense};

use super::point::{Point, Side, value_at};

/// How much of the way to the boundary a step may go.
const CAUTION: f64 = 0.995;

/// Among collinear columns, rounding in the forces would throw `w` far along directions that the
/// data cannot see. This share of each column's stiffness holds it back, and changes no optimum.
const DAMPING: f64 = 1e-22;

/// Moves the point. False, and no move, if rounding has left no usable direction.
pub(super) fn step(point: &mut Point<'_>) -> bool {
    let system = System::new(point);
    let still = vec![Change::default(); point.sides.len()];
    let predictor = system.direction(point, 0.0, &still);

    let length = predictor.longest_step(point).min(1.0);
    let sides = point.sides.iter().zip(&predictor.sides);
    let predicted: f64 = sides.map(|(side, change)| change.applied(side, length).gap()).sum();
    let pairs = 2 * point.sides.len();
    let target = (predicted / point.gap()).clamp(0.01, 1.0).powi(3) * point.gap() / pairs as f64;
    // The predictor's second-order term is only a guide if a fair part of its step was possible.
    let corrector =
        system.direction(point, target, if length > 0.01 { &predictor.sides } else { &still });

    let length = (CAUTION * corrector.longest_step(point)).min(1.0);
    let sides: Vec<Side> = point
        .sides
        .iter()
        .zip(&corrector.sides)
        .map(|(side, change)| change.applied(side, length))
        .collect();
    let usable = sides.iter().map(Side::gap).sum::<f64>().is_normal() && corrector.b.is_finite();
    if usable {
        point.sides = sides;
        point.w.iter_mut().zip(&corrector.w).for_each(|(w, change)| *w += length * change);
        point.b += length * corrector.b;
        point.values = point.along(&point.w, &point.origin);
    }
    usable
}

#[derive(Clone, Copy, Default)]
struct Change {
    alpha: f64,
    surplus: f64,
    shortfall: f64,
}

impl Change {
    /// With a further change in the multiplier, and those in the slacks that complementarity asks for.
    fn and(self, side: &Side, alpha: f64) -> Self {
        Self {
            alpha: self.alpha + alpha,
            surplus: self.surplus - side.surplus / side.alpha * alpha,
            shortfall: self.shortfall + side.shortfall / side.room * alpha,
        }
    }

    fn applied(&self, side: &Side, length: f64) -> Side {
        Side {
            alpha: side.alpha + length * self.alpha,
            room: side.room - length * self.alpha,
            surplus: side.surplus + length * self.surplus,
            shortfall: side.shortfall + length * self.shortfall,
            ..*side
        }
    }
}

struct Direction {
    w: Vec<f64>,
    b: f64,
    sides: Vec<Change>,
}

impl Direction {
    /// The step at which something that must stay positive reaches zero.
    fn longest_step(&self, point: &Point<'_>) -> f64 {
        let fastest_fall =
            point.sides.iter().zip(&self.sides).fold(0.0, |fastest: f64, (side, change)| {
                let falls = [
                    -change.alpha / side.alpha,
                    change.alpha / side.room,
                    -change.surplus / side.surplus,
                    -change.shortfall / side.shortfall,
                ];
                falls.into_iter().fold(fastest, f64::max)
            });
        fastest_fall.recip()
    }
}

struct System {
    /// For each side, how strongly its multiplier answers a change in the decision value.
    stiffness: Vec<f64>,
    /// The same for each row.
    weights: Vec<f64>,
    total_stiffness: f64,
    /// The rows' mean under those weights, rounded, and what the rounding left over.
    mean: Vec<f64>,
    remainder: Vec<f64>,
    factor: Factor,
    /// An ill-conditioned solve leaves some imbalance, which solving again removes.
    solves: usize,
}

impl System {
    fn new(point: &Point<'_>) -> Self {
        let stiffness: Vec<f64> = point
            .sides
            .iter()
            .map(|side| (side.surplus / side.alpha + side.shortfall / side.room).recip())
            .collect();
        let mut weights = vec![0.0; point.rows.len()];
        point
            .sides
            .iter()
            .zip(&stiffness)
            .for_each(|(side, stiffness)| weights[side.row] += stiffness);

        let scatter = Scatter::of(point.rows, Weights(Some(&weights)));
        let total_stiffness = scatter.moments().weight();
        let ridge = |variance: f64| 1.0 + DAMPING * total_stiffness * variance;
        let ridge: Vec<f64> = scatter.moments().variances().into_iter().map(ridge).collect();
        let mut gram = scatter.matrix();
        ridge.iter().enumerate().for_each(|(j, ridge)| gram[(j, j)] += ridge);
        let factor = Factor::new(gram.as_ref(), &vec![0.0; ridge.len()], 1e-6, || {
            let (root, penalty) = (
                Scatter::root(&[point.rows], Weights(Some(&weights))),
                dense::diagonal(ridge.len(), |j| ridge[j].sqrt()),
            );
            dense::stack(&[root.as_ref(), penalty.as_ref()])
        });
        let mean = scatter.moments().mean();
        Self {
            solves: if factor.condition() > 1e3 { 3 } else { 1 },
            stiffness,
            weights,
            total_stiffness,
            remainder: scatter.moments().mean_from(&mean),
            mean,
            factor,
        }
    }

    /// Newton's direction towards complementary products of `target`, allowing for the products
    /// of a `guess` at it.
    fn direction(&self, point: &Point<'_>, target: f64, guess: &[Change]) -> Direction {
        // First the changes that would follow if no decision value moved.
        let unmoved = |((side, guess), stiffness): ((&Side, &Change), &f64)| {
            let surplus = (target - guess.alpha * guess.surplus) / side.alpha - side.surplus;
            let shortfall = (target + guess.alpha * guess.shortfall) / side.room - side.shortfall;
            let excess = side.sign * (point.values[side.row] + point.b - side.target)
                + side.shortfall
                - side.surplus;
            Change { alpha: 0.0, surplus, shortfall }
                .and(side, stiffness * (surplus - shortfall - excess))
        };
        let sides = point.sides.iter().zip(guess).zip(&self.stiffness).map(unmoved).collect();
        let mut direction = Direction { w: vec![0.0; point.w.len()], b: 0.0, sides };
        for _ in 0..self.solves {
            self.balance(point, &mut direction);
        }
        direction
    }

    /// Moves `w` and `b`, with the changes that follow, so that a full step meets `Σ βᵢ = 0` and `w = Σ βᵢxᵢ`.
    fn balance(&self, point: &Point<'_>, direction: &mut Direction) {
        let mut forces = vec![0.0; point.rows.len()];
        for (side, change) in point.sides.iter().zip(&direction.sides) {
            forces[side.row] += side.sign * (side.alpha + change.alpha);
        }
        let (mut w, net_force) =
            (combine(point.rows, &self.mean, &forces), forces.iter().sum::<f64>());
        for (j, pull) in w.iter_mut().enumerate() {
            *pull -= point.w[j] + direction.w[j] + net_force * self.remainder[j];
        }
        self.factor.solve(&mut w);

        let values = point.along(&w, &self.mean);
        let at_mean = (net_force - dot(&values, &self.weights)) / self.total_stiffness;
        for ((side, change), stiffness) in
            point.sides.iter().zip(&mut direction.sides).zip(&self.stiffness)
        {
            *change = change.and(side, -stiffness * side.sign * (values[side.row] + at_mean));
        }
        add(&mut direction.w, &w);
        direction.b += at_mean + value_at(&w, &self.mean, &point.origin);
    }
}
