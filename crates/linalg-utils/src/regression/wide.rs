//! More columns than rows: work with the products of the rows, not of the columns.

use faer::{Mat, MatRef};
use mercer_core::{Result, RowMajor, Rows, Sample, Weights, check};

use super::leave_one_out::Pencil;
use super::{Design, Line, PathPoint, Penalty};
use crate::products::dot;
use crate::{Factor, Moments, dense, parallel, row_space};

/// The fewest columns that one task copies.
const COLUMNS_PER_TASK: usize = 64;

/// A centred, weighted copy `A` of wide rows, and their targets likewise.
///
/// Ridge coefficients are `Aᵀα`, where `(AAᵀ + λI) α = y`.
#[derive(Debug)]
pub struct WideDesign {
    /// Those of `A` and then the targets, one to a row.
    columns: RowMajor,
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
        let mut columns = RowMajor::zeros(rows.width() + targets.width(), rows.len());
        let (of_rows, of_targets) = columns.values_mut().split_at_mut(rows.width() * rows.len());
        write_columns(rows, &origin, weights, of_rows);
        write_columns(targets, &levels, weights, of_targets);
        Ok(Self {
            columns,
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
    pub fn compressed(&self) -> &RowMajor {
        &self.columns
    }

    fn rows(&self) -> MatRef<'_, f64> {
        self.columns.view().subrows(0, self.origin.len()).transpose()
    }

    fn targets(&self) -> MatRef<'_, f64> {
        self.columns.view().get(self.origin.len().., ..).transpose()
    }

    fn target(&self, target: usize) -> &[f64] {
        self.columns.row(self.origin.len() + target)
    }

    /// The columns that are not combinations of earlier ones.
    pub fn independent_columns(&self) -> Vec<usize> {
        Factor::of_root(self.rows().to_owned(), &self.rounding).kept().to_vec()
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
        let (dual, mut lines) = (self.dual()?, Vec::new());
        for run in lambdas.chunk_by(f64::eq) {
            let (penalty, targets) =
                (Penalty { lambda: run[0], matrix: None }, lines.len()..lines.len() + run.len());
            let coefficients: Vec<Vec<f64>> = match Self::if_well_conditioned(&dual, penalty) {
                Some(factor) => {
                    targets.clone().map(|target| self.through_dual(&factor, target)).collect()
                }
                None => self.in_row_space(|design| {
                    let factor = design.factor(penalty);
                    targets
                        .clone()
                        .map(|target| Ok(design.solve(target, &factor, penalty)?.line))
                        .collect()
                })?,
            };
            for (target, coefficients) in targets.zip(coefficients) {
                lines.push(self.line(target, &coefficients)?);
            }
        }
        Ok(lines)
    }

    /// `Aᵀα` cancels when rows are nearly dependent, or columns differ greatly in size.
    fn if_well_conditioned(dual: &Design<'_>, penalty: Penalty<'_>) -> Option<Factor> {
        let (mut gram, n) = (dual.gram.clone(), dual.gram.nrows());
        penalty.add_to(gram.as_mut());
        Some(Factor::new(gram.as_ref(), &vec![0.0; n], 1e-11, || Mat::zeros(0, n)))
            .filter(|factor| factor.kept().len() == n)
    }

    fn through_dual(&self, factor: &Factor, target: usize) -> Vec<f64> {
        let mut alpha = self.target(target).to_vec();
        factor.solve(&mut alpha);
        self.leave_null(&mut alpha);
        dense::times(self.rows().transpose(), &alpha)
    }

    /// The careful path: the coefficients of lines fitted to the rows' coordinates in their own span.
    fn in_row_space(
        &self,
        fit: impl Fn(&Design<'_>) -> Result<Vec<Line>>,
    ) -> Result<Vec<Vec<f64>>> {
        let mut basis = row_space(self.rows(), &self.rounding);
        basis.resize_with(basis.nrows(), basis.ncols().max(1), |_, _| 0.0);
        let coordinates = dense::product(self.rows(), basis.as_ref());
        let lines = fit(&Design::of_checked(
            (&coordinates).into(),
            self.targets().into(),
            Weights(None),
            false,
        )?)?;
        Ok(lines.iter().map(|line| dense::times(basis.as_ref(), &line.coefficients)).collect())
    }

    /// For each target, its fit and error at each positive `λ`. Row `i`'s error when it is left out
    /// is `αᵢ` over the `i`th diagonal entry of the system's inverse.
    pub fn path(&self, lambdas: &[f64]) -> Result<Vec<Vec<PathPoint>>> {
        let (dual, n) = (self.dual()?, self.columns.width());
        let pencil = Pencil::new(&dual, None, lambdas)?;
        let mut basis = pencil.basis.transpose().to_owned();
        (0..basis.ncols()).for_each(|j| self.leave_null(basis.col_as_slice_mut(j)));
        let squares = Mat::from_fn(n, basis.ncols(), |i, j| basis[(i, j)].powi(2));
        let diagonals = dense::product(squares.as_ref(), pencil.gains.as_ref());
        let least =
            Penalty { lambda: lambdas.iter().copied().fold(f64::INFINITY, f64::min), matrix: None };
        let on_paths = |design: &Design<'_>| {
            Ok(design.path(None, lambdas)?.into_iter().flatten().map(|point| point.line).collect())
        };
        let careful = Self::if_well_conditioned(&dual, least)
            .is_none()
            .then(|| self.in_row_space(on_paths))
            .transpose()?;
        let path = |target| {
            let alphas =
                dense::product(basis.as_ref(), pencil.coordinates(self.target(target)).as_ref());
            let quick = dense::product(self.rows().transpose(), alphas.as_ref());
            let point = |index| {
                let error = (0..n)
                    .map(|i| (alphas[(i, index)] / diagonals[(i, index)]).powi(2))
                    .sum::<f64>()
                    / self.weight;
                let coefficients = careful
                    .as_ref()
                    .map_or(quick.col_as_slice(index), |all| &all[target * lambdas.len() + index]);
                Ok(PathPoint {
                    line: self.line(target, coefficients)?,
                    error: if error.is_nan() { f64::INFINITY } else { error },
                })
            };
            (0..lambdas.len()).map(point).collect()
        };
        (0..self.levels.len()).map(path).collect()
    }

    /// The design whose normal equations' matrix is `AAᵀ`, stiffened in the null direction.
    fn dual(&self) -> Result<Design<'_>> {
        let columns = self.rows().transpose();
        let mut dual =
            Design::of_checked(columns.into(), columns.subcols(0, 0).into(), Weights(None), false)?;
        let typical = dual.gram.diagonal().column_vector().sum() / self.columns.width() as f64;
        check::no_overflow("a sum of squares", &[typical])?;
        dual.add_row(self.null.iter().map(|value| value * typical.sqrt()).collect());
        Ok(dual)
    }

    fn leave_null(&self, v: &mut [f64]) {
        let along = dot(v, &self.null);
        v.iter_mut().zip(&self.null).for_each(|(value, null)| *value -= along * null);
    }
}

/// Writes the columns of the centred, weighted rows, end to end.
fn write_columns(rows: Rows<'_>, origin: &[f64], weights: Weights<'_>, out: &mut [f64]) {
    let n = rows.len();
    let chunk = COLUMNS_PER_TASK.max(parallel::chunk_for(64 * n));
    parallel::update_chunks(out, chunk * n, |start, out| {
        let range = start / n..(start + out.len()) / n;
        let (some, origin) = (rows.columns(range.clone()), &origin[range]);
        for row in 0..n {
            let (root, slots) = (weights.of(row).sqrt(), out[row..].iter_mut().step_by(n));
            some.zip(row, slots.zip(origin), |(slot, origin), value| {
                *slot = (value - origin) * root
            });
        }
    });
}
