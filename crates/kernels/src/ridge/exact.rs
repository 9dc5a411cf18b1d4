//! Solving `(K + λW⁻¹) a = y`.
//!
//! A factor in single precision takes half the time and memory. Refinement against the kernel's own
//! values then brings back every digit, or shows that double precision is needed.

use std::ops::Range;

use faer::traits::RealField;
use faer::{Mat, MatMut};
use mercer_core::{Error, Real, Result, check};
use mercer_linalg_utils::Cholesky;

use super::{PathPoint, Problem};
use crate::{Expansion, FeatureSpace, Gram};

/// Residuals, as shares of the targets: the one to stop at, and the most to accept in each precision.
const SOLVED: f64 = 1e-11;
const MOST_FROM_SINGLE: f64 = 1e-9;
const MOST_FROM_DOUBLE: f64 = 1e-5;

/// With fewer rows, refinement costs more than single precision saves.
const FEWEST_FOR_SINGLE: usize = 1500;

pub(super) fn path(
    problem: &Problem<'_>,
    space: &FeatureSpace,
    lambdas: &[f64],
) -> Result<Vec<PathPoint>> {
    let lengths = space.diagonal(problem.rows)?;
    // On wide data the kernel costs more than the factor, so it is computed only once.
    let wide = 4 * problem.rows.width() >= problem.rows.len();
    let gram = wide.then(|| Gram::new(space, problem.rows)).transpose()?;
    let point = |&lambda: &f64| {
        System::new(problem, space, gram.as_ref(), &lengths, lambda)?.solve().map_err(|error| {
            match error {
                Error::TooLarge { bytes, .. } => {
                    Error::TooLarge { what: "kernel ridge without landmarks", bytes }
                }
                other => other,
            }
        })
    };
    lambdas.iter().filter_map(|lambda| point(lambda).transpose()).collect()
}

/// The equations at one penalty. They are factored with ones on the diagonal.
struct System<'a> {
    problem: &'a Problem<'a>,
    space: &'a FeatureSpace,
    gram: Option<&'a Gram<'a>>,
    lambda: f64,
    /// What the penalty adds to the diagonal.
    shifts: Vec<f64>,
    scales: Vec<f64>,
}

impl<'a> System<'a> {
    fn new(
        problem: &'a Problem<'a>,
        space: &'a FeatureSpace,
        gram: Option<&'a Gram<'a>>,
        lengths: &[f64],
        lambda: f64,
    ) -> Result<Self> {
        // Beyond this a row has no say, so the tiniest weight need not overflow.
        let most = 1e280 * lengths.iter().copied().fold(1.0, f64::max);
        let shift = |row| (lambda / problem.weights.of(row)).min(most);
        let shifts = Vec::from_iter((0..lengths.len()).map(shift));
        check::no_overflow("lambda over a row's weight", &shifts)?;
        let scales = lengths.iter().zip(&shifts).map(|(k, shift)| (k + shift).sqrt().recip());
        Ok(Self { problem, space, gram, lambda, scales: scales.collect(), shifts })
    }

    fn solve(&self) -> Result<Option<PathPoint>> {
        if !self.scales.iter().all(|scale| scale.is_finite()) {
            return Ok(None);
        }
        let point = |functions, errors| PathPoint { lambda: self.lambda, functions, errors };
        if self.suits_single_precision()
            && let Some(factor) = self.factor::<f32>()?
            && let Some(functions) = self.refine(&factor, MOST_FROM_SINGLE)?
        {
            return Ok(Some(point(functions, Vec::new())));
        }
        let Some(factor) = self.factor::<f64>()? else { return Ok(None) };
        Ok(self.refine(&factor, MOST_FROM_DOUBLE)?.map(|functions| {
            let errors = self.leave_one_out(&factor, &functions);
            point(functions, errors)
        }))
    }

    /// The least eigenvalue is at least the penalty's share of the diagonal, and must clear the rounding.
    fn suits_single_precision(&self) -> bool {
        let n = self.scales.len();
        let rounding = 10.0 * f64::from(f32::EPSILON) * (n as f64).sqrt();
        let mut shares =
            self.shifts.iter().zip(&self.scales).map(|(shift, scale)| shift * scale * scale);
        n >= FEWEST_FOR_SINGLE && !self.problem.validated && shares.all(|share| share > rounding)
    }

    fn factor<T: Real + RealField>(&self) -> Result<Option<Cholesky<T>>> {
        let fill = |rows: Range<usize>, columns: Range<usize>, mut out: MatMut<'_, T>| {
            let values = match self.gram {
                Some(gram) => gram.block(rows.clone(), columns.clone()),
                None => self.space.block(self.problem.rows, rows.clone(), columns.clone()),
            }?;
            for (j, scale) in self.scales[columns.clone()].iter().enumerate() {
                let entries = values.col_as_slice(j).iter().zip(&self.scales[rows.clone()]);
                for (slot, (value, other)) in out.as_mut().col_mut(j).iter_mut().zip(entries) {
                    // Products of negligible entries would be subnormal, which is slow.
                    let entry = value * other * scale;
                    *slot = T::rounded(if entry.abs() < 1e-18 { 0.0 } else { entry });
                }
            }
            if rows == columns {
                out.diagonal_mut().fill(T::rounded(1.0));
            }
            Ok(())
        };
        Cholesky::new(self.scales.len(), fill)
    }

    /// Corrects the coefficients for as long as that pays. `None` if more than `most` is then left.
    fn refine<T: Real + RealField>(
        &self,
        factor: &Cholesky<T>,
        most: f64,
    ) -> Result<Option<Expansion>> {
        let Problem { rows, targets, .. } = self.problem;
        let (n, count) = targets.shape();
        let mut coefficients = Mat::<f64>::zeros(n, count);
        let mut residuals = Mat::from_fn(n, count, |i, j| self.scales[i] * targets[(i, j)]);
        let sizes = |columns: &Mat<f64>| {
            Vec::from_iter(columns.col_iter().map(|column| column.norm_l2().max(f64::MIN_POSITIVE)))
        };
        let (whole, mut left) = (sizes(&residuals), 1.0);
        loop {
            let units = sizes(&residuals);
            let mut step = Mat::from_fn(n, count, |i, j| T::rounded(residuals[(i, j)] / units[j]));
            factor.solve(step.as_mut());
            coefficients +=
                Mat::from_fn(n, count, |i, j| step[(i, j)].into() * units[j] * self.scales[i]);
            if !coefficients.is_all_finite() {
                return Ok(None);
            }
            let functions = Expansion::new(self.space, *rows, coefficients.as_ref());
            let fitted = match self.gram {
                Some(gram) => gram.times(coefficients.as_ref()),
                None => functions.evaluate(*rows),
            }?;
            residuals = Mat::from_fn(n, count, |i, j| {
                self.scales[i]
                    * (targets[(i, j)] - fitted[(i, j)] - self.shifts[i] * coefficients[(i, j)])
            });
            let shares =
                residuals.col_iter().zip(&whole).map(|(column, whole)| column.norm_l2() / whole);
            let share = shares.fold(0.0, f64::max);
            if share <= SOLVED || share > left / 3.0 {
                return Ok((share <= most).then_some(functions));
            }
            left = share;
        }
    }

    /// Without row `i`, the residual there is `aᵢ / (A⁻¹)ᵢᵢ`.
    fn leave_one_out(&self, factor: &Cholesky<f64>, functions: &Expansion) -> Vec<f64> {
        if !self.problem.validated {
            return Vec::new();
        }
        let coefficients = functions.coefficients();
        let mut errors = vec![0.0; coefficients.ncols() - 1];
        for (row, (entry, scale)) in factor.inverse_diagonal().iter().zip(&self.scales).enumerate()
        {
            let residual = |column| coefficients[(row, column)] / (entry * scale * scale);
            self.problem.add_errors(row, residual, &mut errors);
        }
        errors
    }
}
