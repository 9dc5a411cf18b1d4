use mercer_kernels::{Bandwidth, Kde, KdeModel};

use super::common::kernel::bandwidth;
use super::common::prelude::*;

pub(super) type Fitted = KdeModel;

/// The Gaussian kernel density estimate; predicts the log density
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit kde data.csv --scale --bandwidth loo")]
pub(super) struct KdeFlags {
    /// The Gaussian's standard deviation, `rule`, or `loo` for leave-one-out [default: rule]
    #[arg(long, value_name = "H", value_parser = bandwidth)]
    bandwidth: Option<Bandwidth>,
}

impl Flags for KdeFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        Ok(Estimator::unsupervised(given!(Kde::new(), self => bandwidth), Model::Kde))
    }
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        Ok(numbers("log_density", &self.predict(x)?))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default().with("bandwidth", self.bandwidth())
    }

    fn is_density(&self) -> bool {
        true
    }
}
