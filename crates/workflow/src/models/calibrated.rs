use mercer_core::{Error, Probabilities, Result, Rows};
use mercer_estimators::{Calibrated, CalibratedModel, Calibration};
use mercer_svm::SvcModel;

use super::classifier::{Classifier, Classify, probabilities};
use super::{Answers, Estimator, Kind, Model, Origin, Question, WeightedSvc};
use crate::{Facts, Training};

pub(super) type CalibratedSvcModel = CalibratedModel<SvcModel<u32>, u32>;

impl WeightedSvc {
    /// This classifier, with probabilities if there is a calibration. The seed deals its folds.
    pub fn calibrated(self, calibration: Option<Calibration>, seed: u64) -> Box<dyn Estimator> {
        match calibration {
            Some(calibration) => Box::new(CalibratedSvc { svc: self, calibration, seed }),
            None => Box::new(self),
        }
    }
}

struct CalibratedSvc {
    svc: WeightedSvc,
    calibration: Calibration,
    seed: u64,
}

impl Estimator for CalibratedSvc {
    fn classifies(&self) -> bool {
        true
    }

    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        let (levels, codes) = training.classes()?;
        let svc = self.svc.weighted(training, &levels, &codes)?;
        let calibrated = Calibrated::new(svc, self.calibration).seed(self.seed);
        let model = training.fit(&calibrated, &codes[..]).map_err(|error| {
            let Error::RareClass { class, .. } = error else { return error };
            let (code, _) = training.class_sizes(&levels, &codes)[class];
            Error::RareClass { class, name: format!("{:?}", levels.names()[code]) }
        })?;
        Ok(Classifier { levels, model }.into())
    }
}

impl Model {
    pub(crate) fn is_calibrated(&self) -> bool {
        matches!(self.0, Kind::CalibratedSvc(_))
    }
}

impl Classify for CalibratedSvcModel {
    fn codes(&self) -> &[u32] {
        self.classes()
    }

    fn answer(
        &self,
        question: Question,
        x: Rows<'_>,
        classes: Vec<String>,
    ) -> Option<Result<Answers>> {
        match question {
            Question::Probability => Some(probabilities(self, x, classes)),
            _ => self.classifier().answer(question, x, classes),
        }
    }

    fn facts(&self, origin: Origin<'_>, classes: &[String]) -> Facts {
        let calibration = match self.calibration() {
            Calibration::Sigmoid => "sigmoid",
            Calibration::Isotonic => "isotonic",
        };
        Facts::default()
            .with("calibration", calibration)
            .and(self.classifier().facts(origin, classes))
    }
}
