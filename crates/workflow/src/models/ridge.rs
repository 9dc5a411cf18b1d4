use std::path::PathBuf;
use std::sync::Arc;

use mercer_estimators::{Ridge, RidgeModel};

use super::common::linear::{Lines, PenaltyFlags, coding_at, line_facts};
use super::common::prelude::*;
use crate::steps::Steps;

pub(super) type Fitted = Lines<RidgeModel>;

/// Least squares with the penalty λ‖Dw‖²; predicts the value
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit ridge cars.csv --target mpg --lambda 0.1,1,10")]
pub(super) struct RidgeFlags {
    #[command(flatten)]
    penalties: PenaltyFlags,
    /// D, with a column for each feature [default: the identity]
    #[arg(long, value_name = "FILE")]
    penalty_matrix: Option<PathBuf>,
}

impl Flags for RidgeFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let lambdas = self.penalties.lambda.clone();
        let file = setup.file(self.penalty_matrix.as_deref())?.map(Arc::new);
        // The matrix has a column for each feature, and only the steps know those.
        let after = move |steps: &Steps| -> Result<Ridge> {
            let ridge = Ridge::best_of(&lambdas);
            Ok(match &file {
                Some(file) => ridge.penalty_matrix(&file.matrix(&steps.names()?)?),
                None => ridge,
            })
        };
        let again = after.clone();
        Ok(Estimator::new(move |training| {
            Lines::fit(&after(training.steps)?, training).map(Model::Ridge)
        })
        .or_merged(move |merged| {
            let ridge = again(&merged.steps)?;
            Lines::fit_merged(merged, |summary| ridge.fit_summary_several(summary))
                .map(Model::Ridge)
        })
        .coded(coding_at(&self.penalties.lambda)))
    }
}

impl Predictor for Fitted {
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
