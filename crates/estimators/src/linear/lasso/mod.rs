mod coordinates;

use coordinates::Coordinates;
use mercer_core::{Context, Ending, Result, RowMajor, Rows, Sample, check};
use mercer_linalg_utils::regression::{Design, Line, WideDesign};
use mercer_linalg_utils::{DataSummary, dense};

use super::{LinearModel, is_wide, linear_estimator};

/// The lasso and the elastic net: minimises `Σᵢ (yᵢ − b − w·xᵢ)² + λ (r ‖w‖₁ + (1 − r) ‖w‖²)`,
/// where `r` is 1 unless given.
///
/// The optimality conditions hold to seven digits of the penalty or to rounding, and a coefficient
/// that should be zero is exactly zero.
///
/// # Cost
///
/// One pass of `O(nd²)` compresses tall data to `d` rows; wide data is copied. A sweep over the
/// coefficients then takes `O(d · min(n, d))`, and a Newton step on `s` of them
/// `O(s² · min(n, d) + s³)`.
///
/// # Errors
///
/// - [`Error::Parameter`](crate::Error::Parameter) if `λ` is negative, or `r` is not from 0 to 1.
/// - [`Error::NotConverged`](crate::Error::NotConverged) if 10,000 rounds at one penalty do not
///   reach the optimum.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let x = mat![[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
/// let model = Lasso::new(8.0).fit(&x, &[3.5, 2.5, -2.5, -3.5])?;
/// assert!((model.coefficients()[0] - 2.0).abs() < 1e-12 && model.coefficients()[1] == 0.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lasso {
    lambda: f64,
    l1_ratio: f64,
    intercept: bool,
}

impl Lasso {
    /// With this penalty, and an intercept, which is not penalised.
    pub fn new(lambda: f64) -> Self {
        Self { lambda, l1_ratio: 1.0, intercept: true }
    }

    /// Sets `r`, from 0 for ridge regression to 1 for the lasso.
    pub fn l1_ratio(self, l1_ratio: f64) -> Self {
        Self { l1_ratio, ..self }
    }

    /// Whether to fit an intercept.
    pub fn intercept(self, intercept: bool) -> Self {
        Self { intercept, ..self }
    }

    /// `count` models, each started from the last, at penalties that fall by equal factors from the
    /// least that zeroes every coefficient down to this estimator's own.
    pub fn path<'a>(
        &self,
        x: impl Into<Rows<'a>>,
        y: &[f64],
        count: usize,
        context: Context<'a>,
    ) -> Result<Vec<LassoModel>> {
        check::at_least("the length of the path", count, 2)?;
        check::positive("the path's last lambda", self.lambda)?;
        check::positive("the path's l1-ratio", self.l1_ratio)?;
        let sample = Sample::deferred(x.into(), context)?;
        check::memory("the path", count, 2 * sample.rows().width())?;
        let lambdas = |first: f64| {
            let fall = first.max(self.lambda) / self.lambda;
            (0..count)
                .rev()
                .map(|steps| self.lambda * fall.powf(steps as f64 / (count - 1) as f64))
                .collect()
        };
        self.follow(&sample, dense::column(&sample.targets(y)?).into(), &lambdas, context)
    }

    /// Fits a model for each of a summary's targets.
    pub fn fit_summary_several(&self, summary: &DataSummary) -> Result<Vec<LassoModel>> {
        let design = Design::of_summary(summary, self.intercept)?;
        let (line, lambdas) = (|t, w: &[f64]| design.line(t, w), |_| vec![self.lambda]);
        self.along(&design.compressed(), summary.width(), &line, &lambdas, Context::default())
    }

    fn fit_targets(
        &self,
        sample: &Sample<'_>,
        targets: Rows<'_>,
        context: Context<'_>,
    ) -> Result<Vec<LassoModel>> {
        self.follow(sample, targets, &|_| vec![self.lambda], context)
    }

    /// For each target in turn, the models at the penalties that follow from its zeroing one.
    fn follow(
        &self,
        sample: &Sample<'_>,
        targets: Rows<'_>,
        lambdas: &dyn Fn(f64) -> Vec<f64>,
        context: Context<'_>,
    ) -> Result<Vec<LassoModel>> {
        let d = sample.rows().width();
        if is_wide(sample.rows()) {
            let design = WideDesign::new(sample, targets, self.intercept)?;
            self.along(design.compressed(), d, &|t, w| design.line(t, w), lambdas, context)
        } else {
            let design = Design::new(sample, targets, self.intercept)?;
            self.along(&design.compressed(), d, &|t, w| design.line(t, w), lambdas, context)
        }
    }

    /// The same from `d` compressed columns and then the targets.
    fn along(
        &self,
        compressed: &RowMajor,
        d: usize,
        line: &impl Fn(usize, &[f64]) -> Result<Line>,
        lambdas: &dyn Fn(f64) -> Vec<f64>,
        context: Context<'_>,
    ) -> Result<Vec<LassoModel>> {
        check::non_negative("lambda", self.lambda)?;
        check::require(
            (0.0..=1.0).contains(&self.l1_ratio),
            "l1-ratio",
            self.l1_ratio,
            "from 0 to 1",
        )?;
        let mut models = Vec::new();
        for target in 0..compressed.len() - d {
            let mut solver = Coordinates::new(compressed, d, target, self.l1_ratio)?;
            for lambda in lambdas(solver.zeroing_lambda()) {
                let ending = solver.solve(lambda, context.run(models.len()))?;
                let line = LinearModel::new(line(target, solver.coefficients())?)?;
                models.push(LassoModel { line, lambda, ending });
            }
        }
        Ok(models)
    }
}

linear_estimator!(Lasso, LassoModel);

/// A lasso or elastic-net fit.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LassoModel {
    line: LinearModel,
    lambda: f64,
    ending: Ending,
}

impl LassoModel {
    /// The penalty.
    pub fn lambda(&self) -> f64 {
        self.lambda
    }

    /// How the solver ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }
}
