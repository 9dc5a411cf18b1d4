use mercer_kernels::{KernelRidge, KernelRidgeModel};

use super::common::kernel::KernelFlags;
use super::common::linear::{Lines, PenaltyFlags};
use super::common::prelude::*;

pub(super) type Fitted = Lines<KernelRidgeModel>;

/// Ridge regression in a kernel's feature space; predicts the value
#[derive(Args)]
#[command(
    after_help = "Example:\n  mercer fit kernel-ridge data.csv --target price --scale --landmarks 1000"
)]
pub(super) struct KernelRidgeFlags {
    #[command(flatten)]
    penalties: PenaltyFlags,
    #[command(flatten)]
    kernel: KernelFlags,
}

impl Flags for KernelRidgeFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let parameters = KernelRidge::best_of(self.kernel.kernel()?, &self.penalties.lambda);
        let parameters = given!(parameters.seed(setup.seed), self.kernel => landmarks);
        Ok(Estimator::new(move |training| {
            Lines::fit(&parameters, training).map(Model::KernelRidge)
        }))
    }
}

impl Predictor for Fitted {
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
