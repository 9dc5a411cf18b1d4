use mercer_core::check;
use mercer_kernels::{Bandwidth, KernelRegression, KernelRegressionsModel};
use mercer_tables::Values;
use serde::{Deserialize, Serialize};

use super::common::kernel::bandwidth;
use super::common::prelude::*;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fitted {
    targets: Vec<String>,
    model: KernelRegressionsModel,
}

/// A smoother: the mean target, weighted by a Gaussian around the row
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit nadaraya-watson data.csv --target price --scale")]
pub(super) struct NadarayaWatsonFlags {
    #[command(flatten)]
    smoother: SmootherFlags,
}

impl Flags for NadarayaWatsonFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        Ok(self.smoother.estimator(KernelRegression::nadaraya_watson(), Model::NadarayaWatson))
    }
}

/// A smoother: the least-squares plane, weighted by a Gaussian around the row
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit local-linear data.csv --target price --scale")]
pub(super) struct LocalLinearFlags {
    #[command(flatten)]
    smoother: SmootherFlags,
}

impl Flags for LocalLinearFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        Ok(self.smoother.estimator(KernelRegression::local_linear(), Model::LocalLinear))
    }
}

#[derive(Args)]
struct SmootherFlags {
    /// The Gaussian's standard deviation, `rule`, or `loo` for leave-one-out [default: loo]
    #[arg(long, value_name = "H", value_parser = bandwidth)]
    bandwidth: Option<Bandwidth>,
}

impl SmootherFlags {
    fn estimator(&self, parameters: KernelRegression, smoother: fn(Fitted) -> Model) -> Estimator {
        let parameters = given!(parameters, self => bandwidth);
        Estimator::new(move |training| {
            let model = training.fit(&parameters, &matrix(&training.values_of_each()?))?;
            Ok(smoother(Fitted { targets: training.target_names(), model }))
        })
    }
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        let values = self.model.values(x)?;
        check::intact(values.ncols() == self.targets.len(), "its targets need a name each")?;
        let names = match self.targets.len() {
            1 => vec!["prediction".into()],
            _ => self.targets.clone(),
        };
        Ok((names, Values::Numbers(values)))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default()
            .with("targets", &self.targets[..])
            .with("bandwidth", self.model.bandwidth())
    }
}
