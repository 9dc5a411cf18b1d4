//! More columns than rows: work with the products of the rows, not of the columns.

use faer::Mat;
use mercer_core::{Result, RowMajor, Rows, Sample, Weights, check};

use super::leave_one_out::Pencil;
use super::{Design, Line, PathPoint, Penalty};
use crate::products::{add, centred, combine, dot, project};
use crate::{Factor, Moments, dense};

/// A centred, weighted copy `A` of wide rows, and their targets likewise.
///
/// Ridge coefficients are `Aᵀα`, where `(AAᵀ + λI) α = y`.
#[derive(Debug)]
pub struct WideDesign {
    rows: RowMajor,
    targets: Mat<f64>,
    origin: Vec<f64>,
    levels: Vec<f64>,
    rounding: Vec<f64>,
    /// With an intercept, the rows' weights' roots, scaled to length 1; otherwise zeros. Centring
    /// leaves `AAᵀ` singular in this direction.
    null: Vec<f64>,
    weight: f64,
}

impl WideDesign {
    /// Copies a sample, whose values it checks on the way, with a row of checked targets for each row.
    pub fn new(sample: &Sample<'_>, targets: Rows<'_>, intercept: bool) -> Result<Self> {
        let (rows, weights) = (sample.rows(), sample.weights());
        check::memory("a centred copy of the data", rows.len(), rows.width())?;
        let moments = Moments::of(rows, weights);
        moments.vouch_for(sample)?;
        let center = |moments: &Moments| {
            if intercept { moments.mean() } else { vec![0.0; moments.mean().len()] }
        };
        let (origin, levels, weight) =
            (center(&moments), center(&Moments::of(targets, weights)), moments.weight());
        Ok(Self {
            rows: centred(rows, &origin, weights),
            targets: centred(targets, &levels, weights).view().to_owned(),
            rounding: moments.rounding(rows),
            null: (0..rows.len())
                .map(|row| f64::from(intercept) * (weights.of(row) / weight).sqrt())
                .collect(),
            origin,
            levels,
            weight,
        })
    }

    /// `A`, and then the targets, as [`Design::compressed`] gives them.
    pub fn compressed(&self) -> Mat<f64> {
        let d = self.rows.width();
        let mut joint = Mat::zeros(self.rows.len(), d + self.levels.len());
        joint.subcols_mut(0, d).copy_from(self.rows.view());
        joint.subcols_mut(d, self.levels.len()).copy_from(&self.targets);
        joint
    }

    /// The columns that are not combinations of earlier ones.
    pub fn independent_columns(&self) -> Vec<usize> {
        Factor::of_root(self.rows.view().to_owned(), &self.rounding).kept().to_vec()
    }

    /// The line with these coefficients and the best intercept for a target.
    pub fn line(&self, target: usize, coefficients: &[f64]) -> Result<Line> {
        let (level, origin) = (self.levels[target], self.origin.clone());
        let intercept = level - dot(coefficients, &origin);
        check::no_overflow("a coefficient", &[intercept])?;
        Ok(Line { coefficients: coefficients.to_vec(), intercept, origin, level })
    }

    /// Each target's ridge line, at its own positive `λ`.
    pub fn solve(&self, lambdas: &[f64]) -> Result<Vec<Line>> {
        let (dual, zero) = (self.dual()?, vec![0.0; self.origin.len()]);
        let (mut factor, mut lines) = (None::<(f64, Factor)>, Vec::new());
        for (target, &lambda) in lambdas.iter().enumerate() {
            let reused = factor.take().filter(|(of, _)| *of == lambda);
            let (_, factor) =
                factor
                    .insert(reused.unwrap_or_else(|| {
                        (lambda, dual.factor(Penalty { lambda, matrix: None }))
                    }));
            let (mut alpha, mut w) = (vec![0.0; self.rows.len()], zero.clone());
            // `Aᵀα` cancels in the large columns. Solving again for what is left over mends that.
            for _ in 0..if factor.condition() > 100.0 { 4 } else { 1 } {
                let fits = project(self.rows.rows(), &zero, dense::row(&w));
                let mut step: Vec<f64> = (0..alpha.len())
                    .map(|i| self.targets[(i, target)] - fits[(i, 0)] - lambda * alpha[i])
                    .collect();
                self.leave_null(&mut step);
                factor.solve(&mut step);
                self.leave_null(&mut step);
                add(&mut alpha, &step);
                add(&mut w, &combine(self.rows.rows(), &zero, &step));
            }
            lines.push(self.line(target, &w)?);
        }
        Ok(lines)
    }

    /// For each target, its fit and error at each positive `λ`. Row `i`'s error when it is left out
    /// is `αᵢ` over the `i`th diagonal entry of the system's inverse.
    pub fn path(&self, lambdas: &[f64]) -> Result<Vec<Vec<PathPoint>>> {
        let (dual, n) = (self.dual()?, self.rows.len());
        let pencil = Pencil::new(&dual, None, lambdas)?;
        let mut basis = pencil.basis.transpose().to_owned();
        (0..basis.ncols()).for_each(|j| self.leave_null(basis.col_as_slice_mut(j)));
        let squares = Mat::from_fn(n, basis.ncols(), |i, j| basis[(i, j)].powi(2));
        let diagonals = dense::product(squares.as_ref(), pencil.gains.as_ref());
        let path = |target| {
            let alphas = dense::product(
                basis.as_ref(),
                pencil.coordinates(self.targets.col_as_slice(target)).as_ref(),
            );
            let coefficients = dense::product(self.rows.view().transpose(), alphas.as_ref());
            let point = |index| {
                let error = (0..n)
                    .map(|i| (alphas[(i, index)] / diagonals[(i, index)]).powi(2))
                    .sum::<f64>()
                    / self.weight;
                let line = self.line(target, coefficients.col_as_slice(index))?;
                Ok(PathPoint { line, error: if error.is_nan() { f64::INFINITY } else { error } })
            };
            (0..lambdas.len()).map(point).collect()
        };
        (0..self.levels.len()).map(path).collect()
    }

    /// The design whose normal equations' matrix is `AAᵀ`, stiffened in the null direction.
    fn dual(&self) -> Result<Design<'_>> {
        let columns = self.rows.view().transpose();
        let mut dual =
            Design::of_checked(columns.into(), columns.subcols(0, 0).into(), Weights(None), false)?;
        let typical = dual.gram.diagonal().column_vector().sum() / self.rows.len() as f64;
        check::no_overflow("a sum of squares", &[typical])?;
        dual.add_row(self.null.iter().map(|value| value * typical.sqrt()).collect());
        Ok(dual)
    }

    fn leave_null(&self, v: &mut [f64]) {
        let along = dot(v, &self.null);
        v.iter_mut().zip(&self.null).for_each(|(value, null)| *value -= along * null);
    }
}
