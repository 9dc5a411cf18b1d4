//! Coordinate descent, which finds the signs, with Newton's method, which finds the values.
//!
//! Descent alone crawls on correlated columns. But with the signs fixed the objective is quadratic,
//! so one solve goes to its minimum, or to where a coefficient reaches zero on the way.

use faer::Mat;
use mercer_core::{Context, Ending, Error, Result, RowMajor, check};
use mercer_linalg_utils::products::dot;
use mercer_linalg_utils::simd::vectorized;
use mercer_linalg_utils::{Factor, dense};

/// The most that one coordinate may still move the fit, beside the targets' length.
const TOLERANCE: f64 = 1e-11;
const MOST_ROUNDS: usize = 10_000;

/// This share of each column's square keeps Newton's step finite among dependent columns.
const DAMPING: f64 = 1e-20;

pub(super) struct Coordinates<'a> {
    /// The columns, and then the targets, one to a row.
    data: &'a RowMajor,
    target: &'a [f64],
    squares: Vec<f64>,
    l1_ratio: f64,
    lambda: f64,
    w: Vec<f64>,
    residuals: Vec<f64>,
}

impl<'a> Coordinates<'a> {
    pub(super) fn new(
        data: &'a RowMajor,
        width: usize,
        target: usize,
        l1_ratio: f64,
    ) -> Result<Self> {
        let (target, squares) =
            (data.row(width + target), (0..width).map(|j| dot(data.row(j), data.row(j))));
        let (squares, w) = (squares.collect::<Vec<_>>(), vec![0.0; width]);
        check::no_overflow("a sum of squares", &[squares.iter().sum(), dot(target, target)])?;
        let mut solver =
            Self { data, target, squares, l1_ratio, lambda: 0.0, w, residuals: target.to_vec() };
        solver.lambda = solver.zeroing_lambda();
        Ok(solver)
    }

    pub(super) fn coefficients(&self) -> &[f64] {
        &self.w
    }

    /// The least penalty at which every coefficient is zero, with a hair to spare for rounding.
    pub(super) fn zeroing_lambda(&self) -> f64 {
        let pulls = (0..self.w.len()).map(|j| dot(self.data.row(j), self.target).abs());
        pulls.fold(0.0, f64::max) * (2.0 + 1e-12) / self.l1_ratio
    }

    /// Moves to the optimum at a penalty, by way of larger ones, which keep the support small.
    pub(super) fn solve(&mut self, lambda: f64, context: Context<'_>) -> Result<Ending> {
        let mut iterations = 0;
        for _ in 0..20 {
            if self.lambda / 3.0 > lambda && self.lambda.is_finite() {
                self.lambda /= 3.0;
                self.converge(1e-4, &mut iterations, Context::default())?;
            }
        }
        self.lambda = lambda;
        self.converge(TOLERANCE, &mut iterations, context)?;
        Ok(Ending { iterations, objective: self.objective(), converged: true })
    }

    fn converge(
        &mut self,
        tolerance: f64,
        iterations: &mut usize,
        context: Context<'_>,
    ) -> Result<()> {
        let (all, length) = (Vec::from_iter(0..self.w.len()), dot(self.target, self.target).sqrt());
        // A pull on a huge column can dwarf the penalty and yet hardly move the fit.
        let widest = self.squares.iter().fold(f64::MIN_POSITIVE, |a, &b| b.max(a)).sqrt();
        let wanted = tolerance * length.min(1e4 * self.penalties().0 / widest);
        let mut last_solved = f64::INFINITY;
        for _ in 0..MOST_ROUNDS {
            *iterations += 1;
            // Huge coefficients that cancel leave the residuals this much rounding.
            let reach: f64 =
                self.w.iter().zip(&self.squares).map(|(w, square)| w.abs() * square.sqrt()).sum();
            let visible = 10.0 * f64::EPSILON * (length + reach);
            let moved = self.sweep(&all);
            context.report(*iterations, &|| self.objective(), &[], Some(dense::row(&self.w)));
            if moved <= wanted && visible <= wanted {
                return Ok(());
            }
            // Descent gets as much work as a Newton step would take.
            let support = self.support();
            let sweeps = 4 + support.len() * (1 + support.len() / (3 * self.target.len())) / 16;
            if visible > wanted || !(0..sweeps).any(|_| self.sweep(&support) <= wanted / 2.0) {
                while !self.newton_step()? {}
                // Where descent cannot see what is wanted, the end is when solving again gains nothing.
                if moved <= 100.0 * visible && self.objective() >= last_solved {
                    return Ok(());
                }
                last_solved = self.objective();
            }
        }
        Err(Error::NotConverged {
            iterations: *iterations,
            advice: "raise lambda, or drop nearly collinear columns",
        })
    }

    /// Minimises along each of some columns, and gives the largest move of the fit.
    fn sweep(&mut self, columns: &[usize]) -> f64 {
        let ((threshold, ridge), mut largest) = (self.penalties(), 0.0f64);
        vectorized(
            #[inline(always)]
            || {
                for &j in columns {
                    let (column, stiffness) = (self.data.row(j), self.squares[j] + ridge);
                    let pull = dot(column, &self.residuals) + self.squares[j] * self.w[j];
                    let best = if pull.abs() > threshold && stiffness > 0.0 {
                        (pull - threshold.copysign(pull)) / stiffness
                    } else {
                        0.0
                    };
                    let change = best - std::mem::replace(&mut self.w[j], best);
                    if change != 0.0 {
                        self.residuals
                            .iter_mut()
                            .zip(column)
                            .for_each(|(residual, x)| *residual -= change * x);
                        largest = largest.max(change.abs() * stiffness.sqrt());
                    }
                }
            },
        );
        largest
    }

    /// True if it reached the minimum for the present signs, and false if it zeroed a coefficient.
    fn newton_step(&mut self) -> Result<bool> {
        let (support, (threshold, ridge)) = (self.support(), self.penalties());
        check::memory("the products of the columns in use", 6 * support.len(), support.len())?;
        let columns =
            Mat::from_fn(self.target.len(), support.len(), |i, j| self.data.row(support[j])[i]);
        let penalty = |j: usize| ridge + DAMPING * self.squares[support[j]];
        let gram = dense::product(columns.transpose(), columns.as_ref())
            + dense::diagonal(support.len(), penalty);
        let root = || {
            dense::stack(&[
                columns.as_ref(),
                dense::diagonal(support.len(), |j| penalty(j).sqrt()).as_ref(),
            ])
        };

        let mut step = dense::times(columns.transpose(), &self.residuals);
        step.iter_mut()
            .zip(&support)
            .for_each(|(pull, &j)| *pull -= ridge * self.w[j] + threshold.copysign(self.w[j]));
        Factor::new(gram.as_ref(), &vec![0.0; support.len()], 1e-3, root).solve(&mut step);

        let to_zero = |w: f64, step: f64| {
            if w * step < 0.0 && threshold > 0.0 { -w / step } else { f64::INFINITY }
        };
        let length = support
            .iter()
            .zip(&step)
            .map(|(&j, &step)| to_zero(self.w[j], step))
            .fold(1.0, f64::min);
        for (&j, &step) in support.iter().zip(&step) {
            self.w[j] =
                if to_zero(self.w[j], step) <= length { 0.0 } else { self.w[j] + length * step };
        }
        let fits =
            dense::times(columns.as_ref(), &support.iter().map(|&j| self.w[j]).collect::<Vec<_>>());
        self.residuals = self.target.iter().zip(fits).map(|(y, fit)| y - fit).collect();
        check::no_overflow("a coefficient", &self.residuals)?;
        Ok(length == 1.0)
    }

    fn support(&self) -> Vec<usize> {
        (0..self.w.len()).filter(|&j| self.w[j] != 0.0).collect()
    }

    /// Half the weight of `‖w‖₁`, and the weight of `‖w‖²`.
    fn penalties(&self) -> (f64, f64) {
        (self.lambda * self.l1_ratio / 2.0, self.lambda * (1.0 - self.l1_ratio))
    }

    fn objective(&self) -> f64 {
        let (threshold, ridge) = self.penalties();
        dot(&self.residuals, &self.residuals)
            + self.w.iter().map(|w| 2.0 * threshold * w.abs() + ridge * w * w).sum::<f64>()
    }
}
