use mercer_estimators::{Coefficient, Logistic, LogisticModel};
use mercer_tables::Values;

use super::common::classifier::{Classifier, Classify};
use super::common::linear::{coding_at, line_facts, test_facts};
use super::common::prelude::*;
use crate::facts::rows;

pub(super) type Fitted = Classifier<LogisticModel<u32>>;

/// Logistic regression, for two classes or more; predicts the class
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit logistic data.csv --target label --lambda 0.5")]
pub(super) struct LogisticFlags {
    /// The factor on ‖w‖²; at 0 there are standard errors
    #[arg(long, default_value_t = 0.0)]
    lambda: f64,
}

impl Flags for LogisticFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        let parameters = Logistic::new().lambda(self.lambda);
        Ok(Estimator::classifier(parameters, Model::Logistic).coded(coding_at(&[self.lambda])))
    }
}

impl Classify for LogisticModel<u32> {
    fn decisions(&self, x: Rows<'_>, classes: Vec<String>) -> Option<Result<Answers>> {
        let names = if classes.len() == 2 { vec!["decision".into()] } else { classes };
        Some(self.decision_function(x).map(|values| (names, Values::Numbers(values))))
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
