use mercer_core::{Probabilities, Result, Rows};
use mercer_estimators::{Coefficient, Logistic, LogisticModel};
use mercer_tables::{Coding, Values};

use super::classifier::{Classifier, Classify, probabilities};
use super::linear::{coding_at, line_facts, test_facts};
use super::{Answers, Estimator, Model, Origin, Question};
use crate::facts::rows;
use crate::{Facts, Training};

/// Logistic regression.
#[derive(Clone, Copy, Debug)]
pub struct LogisticOptions {
    /// The penalty.
    pub lambda: f64,
}

impl Estimator for LogisticOptions {
    fn classifies(&self) -> bool {
        true
    }

    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(Classifier::fit(&Logistic::new().lambda(self.lambda), training)?.into())
    }

    fn coding(&self) -> Coding {
        coding_at(&[self.lambda])
    }
}

impl Classify for LogisticModel<u32> {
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
            Question::Decision => {
                let names = if classes.len() == 2 { vec!["decision".into()] } else { classes };
                Some(self.decision_function(x).map(|values| (names, Values::Numbers(values))))
            }
            _ => None,
        }
    }

    fn facts(&self, origin: Origin<'_>, _: &[String]) -> Facts {
        let lines = rows(self.coefficients()).into_iter().zip(self.intercepts());
        let tests = |terms: Vec<Coefficient>| {
            test_facts(&terms[1..], terms.first(), ["z_values", "intercept_z_value"])
        };
        Facts::default()
            .and_each(lines.map(|(slopes, intercept)| line_facts(&slopes, intercept, origin.units)))
            .and_each(self.inference().into_iter().flatten().map(tests))
            .with("objective", self.ending().objective)
            .with_ending(self.ending())
    }
}
