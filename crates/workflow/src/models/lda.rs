use mercer_core::{Probabilities, Result, Rows};
use mercer_dimred::{FisherLda, FisherLdaModel};
use mercer_tables::Coding;

use super::classifier::{Classifier, Classify, probabilities};
use super::{Answers, Estimator, Model, Origin, Question, projection};
use crate::facts::rows;
use crate::{Facts, Training};

impl Estimator for FisherLda {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(Classifier::fit(self, training)?.into())
    }

    fn coding(&self) -> Coding {
        Coding::Reference
    }
}

impl Classify for FisherLdaModel<u32> {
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
            Question::Projection => Some(projection("ld", self, x)),
            _ => None,
        }
    }

    fn facts(&self, _: Origin<'_>, _: &[String]) -> Facts {
        Facts::default()
            .with("means", rows(self.means()))
            .with("directions", rows(self.directions()))
            .with("criteria", self.criteria())
    }
}
