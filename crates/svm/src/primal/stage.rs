//! One stage: Newton's method on the rounded hinges of the rows near the margin.
//!
//! A row that began the stage at `β°` has the coefficient `β° + σ (t − f(x))`, less the dead zone of
//! `ε` and kept within its bounds. The gradient is `w − Σ βᵢφ(xᵢ)`, and its matrix is `I +` the scatter
//! of the free rows with the weights `σ`: about their mean, each intercept separates.

use std::ops::Range;

use faer::Mat;
use mercer_core::{Result, Weights};
use mercer_linalg_utils::products::{add, dot};
use mercer_linalg_utils::{Cholesky, parallel};

use super::Primal;
use crate::problem::{Bounds, PerGroup};

/// A stage ends once a step could gain no more than this share of what the stage has.
const ROUGHNESS: f64 = 1e-2;

/// This share of its diagonal keeps the matrix definite in spite of rounding.
const DAMPING: f64 = 1e-14;

const MOST_STEPS: usize = 50;
const ROWS_PER_TASK: usize = 1 << 14;

pub(super) struct Stage {
    pub(super) rows: Vec<usize>,
    hinges: Vec<Hinge>,
}

/// A row's coefficient, as a function of its decision value.
#[derive(Clone, Copy)]
struct Hinge {
    start: f64,
    stiffness: f64,
    /// `β° + σ (t − f(x))`. Steps update it directly, so that a large `σ` magnifies no rounding.
    unbounded: f64,
}

struct Direction {
    w: Vec<f64>,
    b: PerGroup,
    /// The rate at which the loss falls along it.
    descent: f64,
}

impl Hinge {
    fn of(solver: &Primal<'_>, row: usize) -> Self {
        let (start, stiffness) = (solver.beta[row], solver.stiffness(row));
        let residual = solver.residuals[row] - solver.plane.b[solver.problem.group(row)];
        Self { start, stiffness, unbounded: start + stiffness * residual }
    }

    /// The coefficient if the decision value rose by so much.
    #[inline(always)]
    fn after(&self, rise: f64, solver: &Primal<'_>, row: usize) -> f64 {
        let Bounds { lower, upper } = solver.problem.bounds[row];
        let (value, dead) =
            (self.unbounded - self.stiffness * rise, self.stiffness * solver.problem.epsilon);
        (value - value.max(-dead).min(dead)).max(lower).min(upper)
    }
}

impl Stage {
    /// Takes the rows whose coefficients would change if the decision values moved by up to `reach`.
    pub(super) fn new(solver: &mut Primal<'_>, reach: f64) -> Result<Self> {
        let problem = solver.problem;
        let near = |&row: &usize| {
            let hinge = Hinge::of(solver, row);
            [-reach, reach].iter().any(|&rise| hinge.after(rise, solver, row) != hinge.start)
        };
        let some = |rows: Range<usize>| Vec::from_iter(rows.filter(near));
        let mut rows = parallel::map_chunks(problem.len(), ROWS_PER_TASK, some).concat();
        if !can_balance(solver, &rows) {
            rows = Vec::from_iter(0..problem.len());
        }
        let hinges = rows.iter().map(|&row| Hinge::of(solver, row)).collect();
        let stage = Self { rows, hinges };
        stage.set_coefficients(solver)?;
        Ok(stage)
    }

    /// Takes steps to the minimum: to rounding if this may be the `last` stage, and otherwise
    /// roughly. False if it gave up.
    pub(super) fn minimize(&mut self, solver: &mut Primal<'_>, last: bool) -> Result<bool> {
        for _ in 0..MOST_STEPS {
            solver.steps += 1;
            let direction = self.direction(solver)?;
            let mut rises = solver.features.values(solver.rows.pick(&self.rows), &direction.w)?;
            for (rise, &row) in rises.iter_mut().zip(&self.rows) {
                *rise += direction.b[solver.problem.group(row)];
            }
            let length = self.step_length(solver, &direction, &rises);
            let plane = solver.plane.w.iter_mut().chain(&mut solver.plane.b);
            plane.zip(direction.w.iter().chain(&direction.b)).for_each(|(it, d)| *it += length * d);
            for (hinge, rise) in self.hinges.iter_mut().zip(rises) {
                hinge.unbounded -= hinge.stiffness * (length * rise);
            }
            self.set_coefficients(solver)?;

            let gain = |i: usize| {
                let Hinge { start, stiffness, .. } = self.hinges[i];
                let change = solver.beta[self.rows[i]] - start;
                change * (change / stiffness)
            };
            if solver.is_stationary() || (!last && direction.descent <= ROUGHNESS * self.sum(gain))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Puts its rows' coefficients back as they were.
    pub(super) fn undo(&self, beta: &mut [f64]) {
        self.rows.iter().zip(&self.hinges).for_each(|(&row, hinge)| beta[row] = hinge.start);
    }

    /// The positions of the rows that are on a rounded part.
    pub(super) fn free<'a>(&'a self, solver: &'a Primal<'_>) -> impl Iterator<Item = usize> {
        (0..self.rows.len())
            .filter(|&i| solver.problem.is_free(self.rows[i], solver.beta[self.rows[i]]))
    }

    /// How far the free rows' residuals, as the steps left them, are from those computed afresh.
    pub(super) fn drift(&self, solver: &Primal<'_>) -> f64 {
        let error = |i: usize| {
            let (row, Hinge { start, stiffness, unbounded }) = (self.rows[i], self.hinges[i]);
            let residual = solver.residuals[row] - solver.plane.b[solver.problem.group(row)];
            ((unbounded - start) / stiffness - residual).abs()
        };
        self.free(solver).map(error).fold(0.0, f64::max)
    }

    fn set_coefficients(&self, solver: &mut Primal<'_>) -> Result<()> {
        let mut changes = Vec::with_capacity(self.rows.len());
        let (mut net, mut growth) = ([0.0; 2], 0.0);
        for (hinge, &row) in self.hinges.iter().zip(&self.rows) {
            let (before, after) = (solver.beta[row], hinge.after(0.0, solver, row));
            solver.beta[row] = after;
            changes.push(after - before);
            net[solver.problem.group(row)] += after - before;
            growth += after.abs() - before.abs();
        }
        add(&mut solver.excess, &net);
        solver.mass += growth;
        add(&mut solver.pull, &solver.features.combine(solver.rows.pick(&self.rows), &changes)?);
        Ok(())
    }

    fn direction(&self, solver: &Primal<'_>) -> Result<Direction> {
        let (problem, m) = (solver.problem, solver.features.len());
        let mut force =
            Vec::from_iter(solver.pull.iter().zip(&solver.plane.w).map(|(pull, w)| pull - w));
        let (mut matrix, mut means) = (Mat::<f64>::identity(m, m), Vec::new());
        let (mut b, mut descent) = ([0.0; 2], 0.0);
        for group in problem.groups() {
            let free = self.free(solver).filter(|&i| problem.group(self.rows[i]) == group);
            let (rows, weights): (Vec<_>, Vec<_>) =
                free.map(|i| (self.rows[i], self.hinges[i].stiffness)).unzip();
            // Without a free row the loss is flat in the intercept, and any stiffness gives it a direction.
            let (mut weight, mut mean) = (solver.stiffness(0), vec![0.0; m]);
            if !rows.is_empty() {
                let moments =
                    solver.features.moments(solver.rows.pick(&rows), Weights(Some(&weights)))?;
                matrix += moments.scatter;
                (weight, mean) = (moments.weight, moments.mean);
            }
            let excess = solver.imbalance(group);
            force.iter_mut().zip(&mean).for_each(|(force, mean)| *force -= excess * mean);
            b[group] = excess / weight;
            descent += excess * b[group];
            means.push(mean);
        }
        let mut w = force.clone();
        factor(&matrix)?
            .ok_or_else(|| solver.not_converged())?
            .solve(faer::MatMut::from_column_major_slice_mut(&mut w, m, 1));
        b.iter_mut().zip(&means).for_each(|(b, mean)| *b -= dot(&w, mean));
        descent += dot(&w, &force);
        descent
            .is_finite()
            .then_some(Direction { w, b, descent })
            .ok_or_else(|| solver.not_converged())
    }

    /// A length at which the slope has all but vanished. It is piecewise linear and never falls.
    fn step_length(&self, solver: &Primal<'_>, direction: &Direction, rises: &[f64]) -> f64 {
        let slope_at = |length: f64| {
            let term = |i: usize| {
                let row = self.rows[i];
                (solver.beta[row] - self.hinges[i].after(length * rises[i], solver, row)) * rises[i]
            };
            length * dot(&direction.w, &direction.w) + self.sum(term) - direction.descent
        };
        let (mut short, mut long, mut length) = ((0.0, -direction.descent), None, 1.0);
        for attempt in 0..60 {
            let slope = slope_at(length);
            if slope.abs() <= 0.1 * direction.descent {
                return length;
            }
            match slope < 0.0 {
                true => short = (length, slope),
                false => long = Some((length, slope)),
            }
            length = match long {
                None => 2.0 * length,
                // Secants alone would creep up on a sharp bend.
                Some((far, _)) if attempt % 2 == 1 => short.0.midpoint(far),
                Some((far, slope)) => short.0 + (far - short.0) * short.1 / (short.1 - slope),
            };
        }
        if long.is_some() { short.0 } else { 1.0 }
    }

    fn sum(&self, term: impl Fn(usize) -> f64 + Sync) -> f64 {
        let part = |some: Range<usize>| some.map(&term).sum::<f64>();
        parallel::reduce_chunks(self.rows.len(), ROWS_PER_TASK, part, |a, b| a + b)
    }
}

/// Whether these rows have the room to take up each group's excess, which would otherwise drive its
/// intercept off for ever.
fn can_balance(solver: &Primal<'_>, rows: &[usize]) -> bool {
    let (problem, mut rooms) = (solver.problem, [0.0; 2]);
    for &row in rows {
        let (group, Bounds { lower, upper }) = (problem.group(row), problem.bounds[row]);
        let beta = solver.beta[row];
        rooms[group] += if solver.excess[group] > 0.0 { beta - lower } else { upper - beta };
    }
    problem.groups().all(|group| rooms[group] >= solver.imbalance(group).abs())
}

/// The factor of a matrix that is definite but for rounding, with as little damping as will do.
fn factor(matrix: &Mat<f64>) -> Result<Option<Cholesky<f64>>> {
    for damping in [DAMPING, 1e3 * DAMPING, 1e6 * DAMPING] {
        let factor = Cholesky::with_diagonal(matrix.as_ref(), |entry| entry * (1.0 + damping))?;
        if factor.is_some() {
            return Ok(factor);
        }
    }
    Ok(None)
}
