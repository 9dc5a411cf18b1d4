//! The solver for kernels: optimise a few hundred coefficients at a time.
//!
//! Each round picks a working set of the worst violators, solves it by SMO on its small Gram matrix,
//! and updates the residuals with one fused kernel sum. Rounds come in phases, which leave out the
//! rows that are safely at a bound and bring their residuals up to date at the end. So no kernel
//! value has to be stored, and the stopping test is always on every row.

mod gram;
mod smo;
mod working_set;

use faer::Mat;
use gram::Gram;
use mercer_core::{Context, Error, Result, Rows};
use working_set::Active;

use crate::problem::{Problem, Solution, Totals};
use crate::source::Source;

/// Each phase cuts the violation by this factor.
const PHASE_GAIN: f64 = 4.0;

/// The largest rounding error in the decision values, beside the targets' scale, to work with.
const TOLERABLE_NOISE: f64 = 5e-3;

/// Beside the problem's scale. A `ν` with such a margin is like a `C` of its reciprocal.
const NARROW_MARGIN: f64 = 1e-5;

pub(crate) enum Outcome {
    Solved,
    /// The allowance ran out.
    Unfinished,
    /// The decision values are sums of terms so large that they are mostly rounding error.
    Swamped,
}

pub(crate) struct Decomposition<'a> {
    problem: &'a Problem,
    gram: Gram<'a>,
    context: Context<'a>,
    beta: Vec<f64>,
    residuals: Vec<f64>,
    rounds: usize,
    /// Multiply-adds spent so far, roughly.
    effort: f64,
}

impl<'a> Decomposition<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        source: Source<'a>,
        rows: Rows<'a>,
        budget: usize,
        context: Context<'a>,
    ) -> Result<Self> {
        let (gram, beta, residuals) = (Gram::new(source, rows, budget)?, Vec::new(), Vec::new());
        let mut solver = Self { problem, gram, context, beta, residuals, rounds: 0, effort: 0.0 };
        solver.start_at(problem.start())?;
        Ok(solver)
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.problem.violation(&self.beta, &self.residuals)
            <= self.problem.goal(&self.beta, &self.residuals)
    }

    /// Carries on until the total effort reaches the allowance.
    pub(crate) fn run(&mut self, allowance: f64) -> Result<Outcome> {
        loop {
            let noise = self.noise();
            if noise > TOLERABLE_NOISE * self.problem.scale {
                return Ok(Outcome::Swamped);
            }
            let violation = self.problem.violation(&self.beta, &self.residuals);
            let tolerance = self.problem.goal(&self.beta, &self.residuals).max(2.0 * noise);
            if violation <= tolerance {
                return Ok(Outcome::Solved);
            }
            if self.effort >= allowance {
                return Ok(Outcome::Unfinished);
            }
            self.phase(violation, tolerance, allowance)?;
            let objective = || self.problem.objective(&self.beta, self.squared_norm());
            self.context.report(self.rounds, &objective, &[], None);
        }
    }

    fn phase(&mut self, violation: f64, tolerance: f64, allowance: f64) -> Result<()> {
        let goal = tolerance.max(violation / PHASE_GAIN);
        let start = self.beta.clone();
        let (mut active, resting) = Active::split(self.problem, &self.beta, &self.residuals);
        while self.effort < allowance {
            let Some(mut set) = active.next_working_set(goal) else { break };
            // With no row left out, nothing will disturb its solution.
            if set.rows.len() == self.problem.len() {
                set.goal = 0.0;
            }
            let before: Vec<f64> = set.rows.iter().map(|&row| self.beta[row]).collect();
            let block = self.gram.block(&set.rows)?;
            let (after, steps) = smo::solve(self.problem, &set, &block, before.clone(), tolerance);
            set.rows.iter().zip(&after).for_each(|(&row, &beta)| self.beta[row] = beta);
            active.note(self.problem, &self.beta);

            let mut changes = changes(&before, &after);
            if set.rows == active.rows {
                gram::subtract_block(&block, &changes, &mut active.residuals)?;
            } else {
                changes.iter_mut().for_each(|(row, _)| *row = set.rows[*row]);
                self.gram.subtract(&changes, &active.rows, &mut active.residuals)?;
            }
            let values = changes.len() * active.rows.len() + set.rows.len().pow(2);
            self.effort +=
                (values * self.gram.cost() + 40 * steps * (set.rows.len() + 64) + 10_000) as f64;
            self.rounds += 1;
        }
        active.rows.iter().zip(&active.residuals).for_each(|(&row, &r)| self.residuals[row] = r);
        self.catch_up(&start, &resting)
    }

    /// Updates some rows' residuals, which are those of the coefficients `start`.
    fn catch_up(&mut self, start: &[f64], rows: &[usize]) -> Result<()> {
        let changes = changes(start, &self.beta);
        let mut residuals: Vec<f64> = rows.iter().map(|&row| self.residuals[row]).collect();
        self.gram.subtract(&changes, rows, &mut residuals)?;
        rows.iter().zip(residuals).for_each(|(&row, residual)| self.residuals[row] = residual);
        self.effort += (rows.len() * changes.len() * self.gram.cost() + 100 * start.len()) as f64;
        Ok(())
    }

    /// Takes over another solver's coefficients.
    pub(crate) fn restart_from(&mut self, solution: Solution) -> Result<()> {
        self.rounds += solution.iterations;
        self.start_at(solution.coefficients)
    }

    fn start_at(&mut self, beta: Vec<f64>) -> Result<()> {
        let n = self.problem.len();
        (self.beta, self.residuals) = (beta, self.problem.targets.clone());
        match self.beta.iter().all(|&beta| beta == 0.0) {
            true => Ok(()),
            false => self.catch_up(&vec![0.0; n], &Vec::from_iter(0..n)),
        }
    }

    /// Features that give the Gram matrix, if `most` of them can. They take the cache's place.
    pub(crate) fn factor(&mut self, most: usize) -> Result<Option<Mat<f64>>> {
        self.gram.factor(most)
    }

    /// The likely rounding error in a residual, from `|k(x, z)|² ≤ k(x, x) k(z, z)`.
    fn noise(&self) -> f64 {
        let diagonal = self.gram.diagonal();
        let largest = diagonal.iter().fold(0.0, |largest, k| k.abs().max(largest));
        let terms =
            self.beta.iter().zip(diagonal).map(|(beta, k)| (beta * largest) * (beta * k.abs()));
        4.0 * f64::EPSILON * terms.sum::<f64>().sqrt().max(self.problem.scale)
    }

    fn squared_norm(&self) -> f64 {
        let values = self.problem.targets.iter().zip(&self.residuals).map(|(t, r)| t - r);
        values.zip(&self.beta).map(|(value, beta)| value * beta).sum()
    }

    /// Whether a `ν` is leaving a margin so narrow that the solver would crawl towards it.
    pub(crate) fn is_losing_its_margin(&self) -> bool {
        let (problem, narrow) = (self.problem, NARROW_MARGIN * self.problem.scale);
        let margin = || problem.margin(problem.intercepts(&self.beta, &self.residuals));
        let total: f64 = self.beta.iter().map(|beta| beta.abs()).sum();
        problem.totals != Totals::Zero
            && self.squared_norm() < narrow * total
            && margin().is_none_or(|margin| margin < narrow)
    }

    pub(crate) fn not_converged(&self) -> Error {
        self.problem.not_converged(self.rounds)
    }

    pub(crate) fn into_solution(self) -> Solution {
        Solution {
            offsets: self.problem.final_intercepts(&self.beta, &self.residuals),
            squared_norm: self.squared_norm(),
            coefficients: self.beta,
            weights: None,
            iterations: self.rounds,
        }
    }
}

/// The positions whose coefficient changed, and by how much.
fn changes(before: &[f64], after: &[f64]) -> Vec<(usize, f64)> {
    let differences = before.iter().zip(after).map(|(before, after)| after - before);
    differences.enumerate().filter(|&(_, change)| change != 0.0).collect()
}
