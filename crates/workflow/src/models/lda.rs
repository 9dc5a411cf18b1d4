use mercer_core::faer::MatRef;
use mercer_core::{Result, Rows};
use mercer_dimred::{FisherLda, FisherLdaModel};
use mercer_estimators::GaussianClassifierModel;
use serde::{Deserialize, Serialize};

use super::classifier::Classifier;
use super::{Answers, Origin, Predictor, Question, projection};
use crate::Facts;

/// The classifier with a shared covariance, and Fisher's projection for the same classes.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lda {
    classifier: Classifier<GaussianClassifierModel<u32>>,
    fisher: FisherLdaModel,
}

impl Lda {
    pub(super) fn new(
        classifier: Classifier<GaussianClassifierModel<u32>>,
        fisher: FisherLda,
        shares: &[f64],
    ) -> Result<Self> {
        let whitening = classifier.model.whitening().expect("the covariance is shared");
        let fisher = fisher.for_classes(classifier.model.means(), shares, whitening.as_ref())?;
        Ok(Self { classifier, fisher })
    }
}

impl Predictor for Lda {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.classifier.predictions(x)
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        match question {
            Question::Projection => Some(projection("ld", &self.fisher, x)),
            _ => self.classifier.answer(question, x),
        }
    }

    fn reported_points(&self) -> Option<MatRef<'_, f64>> {
        self.classifier.reported_points()
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        self.classifier
            .facts(origin)
            .with("directions", origin.units.slopes(self.fisher.directions()))
            .with("criteria", self.fisher.criteria())
    }

    fn classes(&self) -> Option<Vec<String>> {
        self.classifier.classes()
    }

    fn check(&self) -> Result<()> {
        self.classifier.check()
    }
}
