use mercer_svm::{Svr, SvrModel};

use super::common::kernel::KernelFlags;
use super::common::machine::{SolverFlags, kernel_facts, machine, machine_facts};
use super::common::prelude::*;
use crate::libsvm::Svm;

pub(super) type Fitted = SvrModel;

/// Support vector regression; predicts the value
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit svr data.csv --target price --scale --epsilon 0.5")]
pub(super) struct SvrFlags {
    /// The cost of an error [default: 1]
    #[arg(short, long)]
    c: Option<f64>,
    #[command(flatten)]
    solver: SolverFlags,
    /// Errors up to this size cost nothing [default: 0.1]
    #[arg(long)]
    epsilon: Option<f64>,
    #[command(flatten)]
    kernel: KernelFlags,
}

impl Flags for SvrFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let parameters = given!(machine!(Svr, self, setup), self => c, epsilon);
        Ok(Estimator::regression(parameters, Model::Svr).on_kernel(&self.kernel))
    }
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        Ok(numbers("prediction", &self.predict(x)?))
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        kernel_facts(self.kernel(), self.landmarks()).and(machine_facts(self.machine(), origin))
    }

    fn svm(&self) -> Option<Svm<'_>> {
        Some(Svm {
            kind: "epsilon_svr",
            kernel: self.kernel(),
            machines: std::slice::from_ref(self.machine()),
            vectors: self.support_vectors(),
            landmarks: self.landmarks(),
            is_calibrated: false,
        })
    }
}
