use mercer_core::faer::MatRef;
use mercer_dimred::{FisherLda, FisherLdaModel};
use mercer_estimators::ClassCovariance;
use serde::{Deserialize, Serialize};

use super::common::prelude::*;
use super::gaussian_classifier::{self, ClassFlags};

/// The classifier with a shared covariance, and Fisher's projection for the same classes.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fitted {
    classifier: gaussian_classifier::Fitted,
    fisher: FisherLdaModel,
}

/// Linear discriminant analysis; predicts the class, and transforms to Fisher's projection
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit lda data.csv --target label --components 2")]
pub(super) struct LdaFlags {
    /// How many directions `transform` gives [default: all]
    #[arg(long, value_name = "N")]
    components: Option<usize>,
    #[command(flatten)]
    classes: ClassFlags,
}

impl Flags for LdaFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        let fisher = given!(FisherLda::new(), self => components);
        Ok(self.classes.estimator(ClassCovariance::Shared, move |classifier, shares| {
            let whitening = classifier.model.whitening().expect("the covariance is shared");
            let fisher =
                fisher.for_classes(classifier.model.means(), shares, whitening.as_ref())?;
            Ok(Model::Lda(Fitted { classifier, fisher }))
        }))
    }
}

impl Predictor for Fitted {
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
