use mercer_core::{Result, Rows, check};
use mercer_kernels::{Bandwidth, KernelRegression, KernelRegressionsModel};
use mercer_tables::Values;
use serde::{Deserialize, Serialize};

use super::{Answers, Estimator, Kind, Model, Origin, Predictor, matrix};
use crate::{Facts, Training};

/// Nadaraya–Watson or local linear regression.
#[derive(Clone, Copy, Debug)]
pub struct SmootherOptions {
    /// Whether to fit a plane around each query, rather than a constant.
    pub linear: bool,
    /// The bandwidth, if it is not the library's default.
    pub bandwidth: Option<Bandwidth>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Smoother {
    targets: Vec<String>,
    model: KernelRegressionsModel,
}

impl Estimator for SmootherOptions {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        let (parameters, kind): (_, fn(_) -> _) = match self.linear {
            true => (KernelRegression::local_linear(), Kind::LocalLinear),
            false => (KernelRegression::nadaraya_watson(), Kind::NadarayaWatson),
        };
        let parameters = self.bandwidth.map_or(parameters, |given| parameters.bandwidth(given));
        let model = training.fit(&parameters, &matrix(&training.values_of_each()?))?;
        Ok(Model(kind(Box::new(Smoother { targets: training.target_names(), model }))))
    }
}

impl Predictor for Smoother {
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
