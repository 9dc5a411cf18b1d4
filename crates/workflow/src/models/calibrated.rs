//! `svc --calibrate`.

use clap::ValueEnum;
use mercer_estimators::{Calibrated, CalibratedModel, Calibration};
use mercer_svm::{Svc, SvcModel};
use mercer_tables::Levels;

use super::common::classifier::{Classifier, Classify};
use super::common::prelude::*;
use super::svc;
use crate::libsvm::Svm;

pub(super) type Fitted = Classifier<CalibratedModel<SvcModel<u32>, u32>>;

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum CalibrationFlag {
    Sigmoid,
    Isotonic,
}

impl From<CalibrationFlag> for Calibration {
    fn from(flag: CalibrationFlag) -> Self {
        match flag {
            CalibrationFlag::Sigmoid => Self::Sigmoid,
            CalibrationFlag::Isotonic => Self::Isotonic,
        }
    }
}

/// The seed deals the folds.
pub(super) fn fit(
    svc: Svc,
    curve: CalibrationFlag,
    seed: u64,
    training: &Training<'_>,
    levels: Levels,
    codes: &[u32],
) -> Result<Model> {
    let calibrated = Calibrated::new(svc, curve.into()).seed(seed);
    let model = training.fit(&calibrated, codes).map_err(|error| {
        let Error::RareClass { class, .. } = error else { return error };
        let (code, _) = training.class_sizes(&levels, codes)[class];
        Error::RareClass { class, name: format!("{:?}", levels.names()[code]) }
    })?;
    Ok(Model::CalibratedSvc(Classifier { levels, model }))
}

impl Classify for CalibratedModel<SvcModel<u32>, u32> {
    fn decisions(&self, x: Rows<'_>, classes: Vec<String>) -> Option<Result<Answers>> {
        Some(svc::decisions(self.classifier(), x, &classes))
    }

    fn svm(&self) -> Option<Svm<'_>> {
        Some(Svm { is_calibrated: true, ..svc::machines(self.classifier()) })
    }

    fn facts(&self, origin: Origin<'_>, classes: &[String]) -> Facts {
        let calibration = match self.calibration() {
            Calibration::Sigmoid => "sigmoid",
            Calibration::Isotonic => "isotonic",
        };
        Facts::default().with("calibration", calibration).and(svc::facts(
            self.classifier(),
            origin,
            classes,
        ))
    }
}
