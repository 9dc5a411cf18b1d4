use mercer_estimators::{Lasso, LassoModel};

use super::common::linear::{Lines, coding_at, line_facts};
use super::common::prelude::*;

pub(super) type Fitted = Lines<LassoModel>;

/// Least squares with the penalty λ(r‖w‖₁ + (1 − r)‖w‖²); predicts the value
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit lasso cars.csv --target mpg --scale --lambda 50")]
pub(super) struct LassoFlags {
    /// The penalty
    #[arg(long, default_value_t = 1.0)]
    lambda: f64,
    /// r, from 0 for ridge regression to 1 for the lasso
    #[arg(long, value_name = "R", default_value_t = 1.0)]
    l1_ratio: f64,
}

impl Flags for LassoFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        let &Self { lambda, l1_ratio } = self;
        let lasso = move || Lasso::new(lambda).l1_ratio(l1_ratio);
        Ok(Estimator::new(move |training| Lines::fit(&lasso(), training).map(Model::Lasso))
            .or_merged(move |merged| {
                Lines::fit_merged(merged, |summary| lasso().fit_summary_several(summary))
                    .map(Model::Lasso)
            })
            .coded(coding_at(&[lambda])))
    }
}

impl Predictor for Fitted {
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
