//! The solver for many rows of features: the augmented Lagrangian method on the primal.
//!
//! Each stage rounds off every row's hinge over some width, about the row's present coefficient, and
//! minimises that smooth loss by Newton's method. The slopes at the minimum are the next coefficients.
//! They meet the optimality conditions to within the width, which narrows from stage to stage.
//!
//! Only the rows on a rounded part enter Newton's matrix, and only those near one enter a stage at
//! all. So after a start on a sample, the cost is a dozen or so passes over the rows, and no features
//! are held. The stopping test is always on every row.

mod features;
mod sample;
mod stage;

pub(crate) use features::Features;
use mercer_core::{Context, Error, Result, Rows, Weights};
use mercer_linalg_utils::products::{dot, squared_distance};
use sample::THINNING;
use stage::Stage;

use crate::problem::{PerGroup, Problem, Solution, Totals};

/// Each stage divides the width by this.
const NARROWING: f64 = 4.0;

/// After a stage of more steps than this, Newton's method is finding the free rows a few at a time,
/// and sharper hinges would slow it further. So the width is divided by less.
const EASY_STEPS: usize = 5;
const GENTLE_NARROWING: f64 = 1.25;

/// How far the loss outweighs `‖w‖²` in the first stage. Far more, and Newton's method would crawl.
const FIRST_STIFFNESS: f64 = 1e4;

/// A hard margin's hinges are rounded as if `C` were this, over the features' variance.
const HARD_PRICE: f64 = 1e12;

/// A sample has told what it can once only one in so many of its rows is on a rounded part.
const FEW_FREE: usize = 8;

const MOST_STAGES: usize = 120;
const MOST_STEPS: usize = 1000;

/// Solves on the features of these rows. It fails to converge on the worst scaled of them.
pub(crate) fn solve(
    problem: &Problem,
    features: Features<'_>,
    rows: Rows<'_>,
    context: Context<'_>,
) -> Result<Solution> {
    let mut solver = Primal::new(problem, features, rows)?;
    solver.run(context, |_| false)?;
    let Primal { plane: Plane { w, .. }, steps, beta, residuals, .. } = solver;
    Ok(Solution {
        offsets: problem.final_intercepts(&beta, &residuals),
        coefficients: beta,
        squared_norm: dot(&w, &w),
        weights: Some(w),
        iterations: steps,
    })
}

/// All that a sample hands on.
#[derive(Clone)]
struct Plane {
    w: Vec<f64>,
    b: PerGroup,
    /// The change in a residual that takes a coefficient from zero to its bound.
    width: f64,
    /// What stands in for an infinite bound there.
    hard_price: f64,
}

struct Primal<'a> {
    problem: &'a Problem,
    features: Features<'a>,
    rows: Rows<'a>,
    plane: Plane,
    beta: Vec<f64>,
    /// `t − w·φ(x)`, as of the last stage's end.
    residuals: Vec<f64>,
    /// `Σ βᵢ φ(xᵢ)`, which `w` must come to equal.
    pull: Vec<f64>,
    /// How far each group's coefficients are over their total.
    excess: PerGroup,
    /// `Σ |βᵢ|`.
    mass: f64,
    steps: usize,
}

impl<'a> Primal<'a> {
    /// At the rough solution of a sample, if there are rows enough for one.
    fn new(problem: &'a Problem, features: Features<'a>, rows: Rows<'a>) -> Result<Self> {
        let (plane, steps) = if rows.len() / THINNING >= (10 * features.len()).max(1000) {
            let (some, smaller) = sample::thinned(problem);
            let mut solver = Primal::new(&smaller, features, rows.pick(&some))?;
            solver.run(Context::default(), |free| free * FEW_FREE <= some.len())?;
            (solver.plane, solver.steps)
        } else {
            (Plane::flat(problem, features, rows)?, 0)
        };
        let (beta, pull) = (vec![0.0; rows.len()], vec![0.0; features.len()]);
        let (residuals, excess) = (Vec::new(), [0.0; 2]);
        let mut solver = Self {
            problem,
            features,
            rows,
            plane,
            beta,
            residuals,
            pull,
            excess,
            mass: 0.0,
            steps,
        };
        solver.refresh()?;
        Ok(solver)
    }

    /// Runs stages until the problem is solved, or their number of free rows is `enough`.
    fn run(&mut self, context: Context<'_>, enough: impl Fn(usize) -> bool) -> Result<()> {
        let (problem, mut reach, mut last) = (self.problem, f64::INFINITY, false);
        for _ in 0..MOST_STAGES {
            if self.steps > MOST_STEPS {
                break;
            }
            let (plane, pull, steps) = (self.plane.clone(), self.pull.clone(), self.steps);
            let mut stage = Stage::new(self, reach)?;
            let settled = stage.minimize(self, last)?;
            self.refresh()?;
            let violation = problem.violation(&self.beta, &self.residuals);

            // The rows that were left out hold nothing back, so the plane may have flown past them.
            if stage.rows.len() < problem.len() && violation > 2.0 * reach {
                stage.undo(&mut self.beta);
                (self.plane, self.pull, reach) = (plane, pull, NARROWING * reach);
                self.refresh()?;
                continue;
            }
            let objective = || problem.objective(&self.beta, dot(&self.pull, &self.pull));
            context.report(self.steps, &objective, &[], None);

            // No test can be sharper than the decision values are exact.
            let noise = stage.drift(self).min(1e-3 * problem.scale);
            let goal = problem.goal(&self.beta, &self.residuals).max(4.0 * noise);
            if (violation <= goal && self.is_stationary()) || enough(stage.free(self).count()) {
                return Ok(());
            }
            if !settled {
                self.plane.width *= NARROWING;
            } else if violation > goal {
                let easy = self.steps - steps <= EASY_STEPS;
                let narrowing = if easy { NARROWING } else { GENTLE_NARROWING };
                self.plane.width = (self.plane.width / narrowing).max(goal / 4.0);
            }
            (reach, last) = (violation.max(goal), violation <= NARROWING * goal);
        }
        Err(self.not_converged())
    }

    /// Computes afresh what the stages keep up to date on their own rows.
    fn refresh(&mut self) -> Result<()> {
        let problem = self.problem;
        self.residuals = Vec::new();
        self.residuals = self.features.values(self.rows, &self.plane.w)?;
        self.residuals.iter_mut().zip(&problem.targets).for_each(|(r, target)| *r = target - *r);
        (self.excess, self.mass) = (problem.group_totals().map(|total| -total), 0.0);
        for (row, beta) in self.beta.iter().enumerate() {
            self.excess[problem.group(row)] += beta;
            self.mass += beta.abs();
        }
        Ok(())
    }

    /// A group's excess, unless it is only rounding.
    fn imbalance(&self, group: usize) -> f64 {
        if self.excess[group].abs() > 1e-11 * self.mass { self.excess[group] } else { 0.0 }
    }

    /// Whether the coefficients have their totals, and give `w` so nearly that the duality gap cannot tell.
    fn is_stationary(&self) -> bool {
        let Self { problem, plane: Plane { w, b, .. }, .. } = self;
        let unit = match problem.totals {
            Totals::Zero => problem.scale,
            _ => problem.margin(*b).unwrap_or(problem.scale).min(problem.scale),
        };
        problem.groups().all(|group| self.imbalance(group) == 0.0)
            && squared_distance(w, &self.pull) <= 1e-15 * (dot(w, w) + self.mass * unit)
    }

    /// How strongly a row's coefficient answers its residual.
    #[inline]
    fn stiffness(&self, row: usize) -> f64 {
        self.plane.price(self.problem, row) / self.plane.width
    }

    fn not_converged(&self) -> Error {
        self.problem.not_converged(self.steps)
    }
}

impl Plane {
    /// `w = 0`, with hinges so wide that the first stage is nearly least squares.
    fn flat(problem: &Problem, features: Features<'_>, rows: Rows<'_>) -> Result<Self> {
        let some = Vec::from_iter((0..rows.len()).step_by(rows.len().div_ceil(256)));
        let moments = features.moments(rows.pick(&some), Weights::default())?;
        let variance = moments.scatter.diagonal().column_vector().sum() / moments.weight;
        let variance = if variance.is_normal() { variance } else { 1.0 };
        let (w, hard_price) = (vec![0.0; features.len()], HARD_PRICE / variance);
        let plane = Self { w, b: [0.0; 2], width: 0.0, hard_price };
        let prices: f64 = (0..rows.len()).map(|row| plane.price(problem, row)).sum();
        Ok(Self { width: (prices * variance / FIRST_STIFFNESS).max(2.0 * problem.scale), ..plane })
    }

    #[inline]
    fn price(&self, problem: &Problem, row: usize) -> f64 {
        let price = problem.bounds[row].price();
        if price.is_finite() { price } else { self.hard_price }
    }
}
