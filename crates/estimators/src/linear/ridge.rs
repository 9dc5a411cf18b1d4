use mercer_core::{Context, Error, Result, RowMajor, Rows, Sample, check};
use mercer_linalg_utils::regression::{Design, Line, PathPoint, Penalty, WideDesign};
use mercer_linalg_utils::{DataSummary, dense};

use super::{LinearModel, is_wide, linear_estimator};

/// Ridge regression: minimises `Σᵢ (yᵢ − b − w·xᵢ)² + λ ‖Dw‖²`, where `D` is the identity unless
/// given.
///
/// Given several penalties, it takes the one whose leave-one-out error is least. All those errors
/// are exact, and come from one factorisation.
///
/// # Cost
///
/// `O(nd · min(n, d))`; with a `D`, `O(nd² + d³)`.
///
/// # Errors
///
/// - [`Error::Parameter`] if a `λ` is negative, or is 0 with more columns than rows and no `D`.
/// - [`Error::Width`] if `D` is not as wide as the data.
/// - Among several penalties: [`Error::TooFewRows`] for a single row, [`Error::Parameter`] if all
///   are too small to predict each row from the others, and [`Error::NeedsRows`] for a summary.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let (x, y) = (mat![[-1.0], [0.0], [1.0]], [-2.0, 0.0, 2.0]);
/// assert!((Ridge::new(2.0).fit(&x, &y)?.coefficients()[0] - 1.0).abs() < 1e-15);
/// assert_eq!(Ridge::best_of(&[10.0, 0.1, 1.0]).fit(&x, &y)?.lambda(), 0.1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ridge {
    lambdas: Vec<f64>,
    matrix: Option<RowMajor>,
    intercept: bool,
}

impl Ridge {
    /// With this penalty, and an intercept, which is not penalised.
    pub fn new(lambda: f64) -> Self {
        Self::best_of(&[lambda])
    }

    /// With the best of these penalties; of equals, the first. Each target gets its own.
    pub fn best_of(lambdas: &[f64]) -> Self {
        Self { lambdas: lambdas.to_vec(), matrix: None, intercept: true }
    }

    /// Sets `D`: any matrix with a column for each of the data's.
    pub fn penalty_matrix<'a>(self, matrix: impl Into<Rows<'a>>) -> Self {
        Self { matrix: Some(RowMajor::copy_of(matrix.into())), ..self }
    }

    /// Whether to fit an intercept.
    pub fn intercept(self, intercept: bool) -> Self {
        Self { intercept, ..self }
    }

    /// The model at every penalty, in their order, each with its leave-one-out error.
    pub fn path<'a>(
        &self,
        x: impl Into<Rows<'a>>,
        y: &[f64],
        context: Context<'a>,
    ) -> Result<Vec<RidgeModel>> {
        let sample = Sample::deferred(x.into(), context)?;
        let targets = sample.targets(y)?;
        let path = self.paths(&self.shape(&sample, dense::column(&targets).into())?)?.remove(0);
        path.into_iter()
            .zip(&self.lambdas)
            .map(|(point, &lambda)| RidgeModel::new(point.line, lambda, point.error))
            .collect()
    }

    /// Fits a model for each of a summary's targets. Leaving a row out needs that row, so a choice
    /// among penalties is an error.
    pub fn fit_summary_several(&self, summary: &DataSummary) -> Result<Vec<RidgeModel>> {
        self.check(summary.rows(), summary.width())?;
        let design = Design::of_summary(summary, self.intercept)?;
        self.solve(Shape::Tall(design.into()), summary.rows(), summary.targets())
    }

    fn fit_targets(
        &self,
        sample: &Sample<'_>,
        targets: Rows<'_>,
        _: Context<'_>,
    ) -> Result<Vec<RidgeModel>> {
        self.solve(self.shape(sample, targets)?, sample.rows().len(), targets.width())
    }

    fn solve(&self, shape: Shape<'_>, rows: usize, targets: usize) -> Result<Vec<RidgeModel>> {
        let (lambdas, errors): (Vec<f64>, Vec<f64>) = match self.lambdas[..] {
            [lambda] => vec![(lambda, f64::NAN); targets].into_iter().unzip(),
            _ => self
                .paths(&shape)?
                .iter()
                .map(|path| self.best_on(path, rows))
                .collect::<Result<_>>()?,
        };
        let lines = match shape {
            Shape::Wide(design) => design.solve(&lambdas)?,
            Shape::Tall(design) => {
                let mut lines = Vec::new();
                for run in lambdas.chunk_by(f64::eq) {
                    let penalty = Penalty {
                        lambda: run[0],
                        matrix: self.matrix.as_ref().map(RowMajor::view),
                    };
                    let factor = design.factor(penalty);
                    for _ in run {
                        lines.push(design.solve(lines.len(), &factor, penalty)?.line);
                    }
                }
                lines
            }
        };
        lines
            .into_iter()
            .enumerate()
            .map(|(t, line)| RidgeModel::new(line, lambdas[t], errors[t]))
            .collect()
    }

    fn shape<'a>(&self, sample: &'a Sample<'a>, targets: Rows<'a>) -> Result<Shape<'a>> {
        self.check(sample.rows().len(), sample.rows().width())?;
        Ok(match self.matrix {
            None if is_wide(sample.rows()) => {
                Shape::Wide(WideDesign::new(sample, targets, self.intercept)?)
            }
            _ => Shape::Tall(Design::new(sample, targets, self.intercept)?.into()),
        })
    }

    /// Checks the parameters against data of this size.
    fn check(&self, rows: usize, width: usize) -> Result<()> {
        check::at_least("the number of penalties", self.lambdas.len(), 1)?;
        self.lambdas.iter().try_for_each(|&lambda| check::non_negative("lambda", lambda))?;
        if let Some(matrix) = &self.matrix {
            check::rows("the penalty matrix", matrix.rows(), width)?;
            let largest = self.lambdas.iter().fold(0.0, |a, &b| b.max(a));
            check::no_overflow("the penalty", &[largest * matrix.view().squared_norm_l2()])?;
        } else if width > rows {
            let positive = !self.lambdas.contains(&0.0);
            check::require(
                positive,
                "lambda",
                0,
                "above 0 with more columns than rows, or no one fit is best",
            )?;
        }
        Ok(())
    }

    fn paths(&self, shape: &Shape<'_>) -> Result<Vec<Vec<PathPoint>>> {
        match shape {
            Shape::Tall(design) => {
                design.path(self.matrix.as_ref().map(RowMajor::view), &self.lambdas)
            }
            Shape::Wide(design) => design.path(&self.lambdas),
        }
    }

    fn best_on(&self, path: &[PathPoint], rows: usize) -> Result<(f64, f64)> {
        let scored = self.lambdas.iter().zip(path).map(|(&lambda, point)| (lambda, point.error));
        let best = scored.filter(|(_, error)| error.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1));
        best.ok_or_else(|| match rows {
            1 => Error::TooFewRows { what: "leaving one out", more_than: 1, found: 1.0 },
            _ => Error::parameter(
                "every lambda",
                "too small",
                "large enough to predict each row from the others",
            ),
        })
    }
}

enum Shape<'a> {
    Tall(Box<Design<'a>>),
    Wide(WideDesign),
}

linear_estimator!(Ridge, RidgeModel);

/// A ridge fit.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RidgeModel {
    line: LinearModel,
    lambda: f64,
    leave_one_out_error: Option<f64>,
}

impl RidgeModel {
    fn new(line: Line, lambda: f64, error: f64) -> Result<Self> {
        Ok(Self {
            line: LinearModel::new(line)?,
            lambda,
            leave_one_out_error: error.is_finite().then_some(error),
        })
    }

    /// The penalty.
    pub fn lambda(&self) -> f64 {
        self.lambda
    }

    /// The weighted mean squared error of predicting each whole row from the others. `None` after a
    /// fit with a single penalty, or where some row's prediction would be undetermined.
    pub fn leave_one_out_error(&self) -> Option<f64> {
        self.leave_one_out_error
    }
}
