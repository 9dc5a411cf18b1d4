use mercer_core::{Result, Rows};
use mercer_kernels::{KernelRidge, KernelRidgeModel};

use super::linear::Lines;
use super::{Answers, Estimator, Model, Origin, Predictor};
use crate::{Facts, Training};

impl Estimator for KernelRidge {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(Lines::fit(self, training)?.into())
    }
}

impl Predictor for Lines<KernelRidgeModel> {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.values(x)
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        let shared = self.models.first().map_or_else(Facts::default, |model| {
            Facts::default().with_kernel(model.kernel()).with("rows_kept", model.rows().nrows())
        });
        shared.and(self.facts_of_each(|model| {
            Facts::default()
                .with("lambda", model.lambda())
                .with("leave_one_out_error", model.leave_one_out_error())
        }))
    }

    fn check(&self) -> Result<()> {
        self.check_targets()
    }
}
