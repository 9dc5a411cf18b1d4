use mercer_core::{Result, Rows};
use mercer_estimators::{Lasso, LassoModel, Ridge, RidgeModel};
use mercer_tables::{Coding, Table};

use super::linear::{Lines, coding_at, line_facts};
use super::{Answers, Estimator, Model, Origin, Predictor};
use crate::steps::Steps;
use crate::{Facts, Merged, Training};

/// Ridge regression.
#[derive(Debug)]
pub struct RidgeOptions {
    /// The penalties, of which leave-one-out picks the best.
    pub lambdas: Vec<f64>,
    /// The penalty matrix, with a column for each feature.
    pub matrix: Option<Table>,
}

impl RidgeOptions {
    fn after(&self, steps: &Steps) -> Result<Ridge> {
        let ridge = Ridge::best_of(&self.lambdas);
        Ok(match &self.matrix {
            Some(file) => ridge.penalty_matrix(&file.matrix(&steps.names()?)?),
            None => ridge,
        })
    }
}

impl Estimator for RidgeOptions {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(Lines::fit(&self.after(training.steps)?, training)?.into())
    }

    fn fit_merged(&self, merged: &Merged) -> Result<Model> {
        let ridge = self.after(&merged.steps)?;
        Ok(Lines::fit_merged(merged, |summary| ridge.fit_summary_several(summary))?.into())
    }

    fn coding(&self) -> Coding {
        coding_at(&self.lambdas)
    }
}

impl Predictor for Lines<RidgeModel> {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.values(x)
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        self.facts_of_each(|model| {
            line_facts(model.coefficients(), model.intercept(), origin.units)
                .with("lambda", model.lambda())
                .with("leave_one_out_error", model.leave_one_out_error())
        })
    }

    fn check(&self) -> Result<()> {
        self.check_targets()
    }
}

/// The lasso or the elastic net.
#[derive(Clone, Copy, Debug)]
pub struct LassoOptions {
    /// The penalty.
    pub lambda: f64,
    /// The share of it that is on the L1 norm.
    pub l1_ratio: f64,
}

impl Estimator for LassoOptions {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(Lines::fit(&Lasso::new(self.lambda).l1_ratio(self.l1_ratio), training)?.into())
    }

    fn fit_merged(&self, merged: &Merged) -> Result<Model> {
        let lasso = Lasso::new(self.lambda).l1_ratio(self.l1_ratio);
        Ok(Lines::fit_merged(merged, |summary| lasso.fit_summary_several(summary))?.into())
    }

    fn coding(&self) -> Coding {
        coding_at(&[self.lambda])
    }
}

impl Predictor for Lines<LassoModel> {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.values(x)
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        let line = |model: &LassoModel| {
            line_facts(model.coefficients(), model.intercept(), origin.units)
                .with("lambda", model.lambda())
        };
        self.facts_of_each(line).with_endings(self.models.iter().map(LassoModel::ending))
    }

    fn check(&self) -> Result<()> {
        self.check_targets()
    }
}
