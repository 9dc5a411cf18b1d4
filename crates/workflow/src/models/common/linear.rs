//! What the linear models share: a line for each target, and how a line is reported.

use clap::Args;
use mercer_core::faer::Mat;
use mercer_core::{Fit, Predict, Result, Rows, check};
use mercer_estimators::{Coefficient, DataSummary};
use mercer_tables::{Coding, Values};
use serde::{Deserialize, Serialize};

use crate::models::{Answers, matrix};
use crate::units::Units;
use crate::{Facts, Merged, Training};

#[derive(Args)]
pub(crate) struct PenaltyFlags {
    /// The penalty; of several, the one with the least leave-one-out error
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        default_value = "1",
        allow_hyphen_values = true
    )]
    pub(crate) lambda: Vec<f64>,
}

/// A regression of each target.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lines<M> {
    pub(crate) targets: Vec<String>,
    pub(crate) models: Vec<M>,
}

impl<M: Predict<Output = f64>> Lines<M> {
    pub(crate) fn fit<E>(estimator: &E, training: &Training<'_>) -> Result<Self>
    where
        E: Fit<[f64], Model = M> + Fit<Mat<f64>, Model = Vec<M>>,
    {
        let models = match &training.values_of_each()?[..] {
            [values] => vec![training.fit(estimator, &values[..])?],
            several => training.fit(estimator, &matrix(several))?,
        };
        Ok(Self { targets: training.target_names(), models })
    }

    pub(crate) fn fit_merged(
        merged: &Merged,
        fit: impl FnOnce(&DataSummary) -> Result<Vec<M>>,
    ) -> Result<Self> {
        Ok(Self { targets: merged.targets.clone(), models: fit(merged.values()?)? })
    }

    /// Each line's predictions.
    pub(crate) fn values(&self, x: Rows<'_>) -> Result<Answers> {
        self.columns(&[], |model| Ok(vec![model.predict(x)?]))
    }

    /// Each line's columns, side by side. `parts` names those after the prediction.
    pub(crate) fn columns(
        &self,
        parts: &[&str],
        columns: impl Fn(&M) -> Result<Vec<Vec<f64>>>,
    ) -> Result<Answers> {
        let (mut names, mut values) = (Vec::new(), Vec::new());
        for (target, model) in self.targets.iter().zip(&self.models) {
            let (name, prefix) = match self.targets.len() {
                1 => ("prediction", String::new()),
                _ => (target.as_str(), format!("{target}_")),
            };
            names.push(name.into());
            names.extend(parts.iter().map(|part| format!("{prefix}{part}")));
            values.extend(columns(model)?);
        }
        Ok((names, Values::Numbers(matrix(&values))))
    }

    pub(crate) fn facts_of_each(&self, facts: impl Fn(&M) -> Facts) -> Facts {
        Facts::default().with("targets", &self.targets[..]).and_each(self.models.iter().map(facts))
    }

    pub(crate) fn check_targets(&self) -> Result<()> {
        let matching = !self.models.is_empty() && self.models.len() == self.targets.len();
        check::intact(matching, "its lines do not match its targets")
    }
}

/// Without a penalty, a feature for every level would leave the coefficients undetermined.
pub(crate) fn coding_at(lambdas: &[f64]) -> Coding {
    if lambdas.iter().all(|&lambda| lambda == 0.0) { Coding::Reference } else { Coding::Full }
}

pub(crate) fn line_facts(coefficients: &[f64], intercept: f64, units: Units<'_>) -> Facts {
    let (coefficients, intercept) = units.linear(coefficients, intercept);
    Facts::default().with("coefficients", coefficients).with("intercept", intercept)
}

/// The tests of an unpenalised line. `statistic` names the columns' statistics and the intercept's.
pub(crate) fn test_facts(
    columns: &[Coefficient],
    intercept: Option<&Coefficient>,
    statistic: [&'static str; 2],
) -> Facts {
    let both = |[of_columns, of_intercept]: [&'static str; 2],
                value: fn(&Coefficient) -> Option<f64>| {
        Facts::default()
            .with(of_columns, columns.iter().map(value).collect::<Vec<_>>())
            .with(of_intercept, intercept.and_then(value))
    };
    both(["standard_errors", "intercept_standard_error"], |term| term.standard_error)
        .and(both(statistic, Coefficient::statistic))
        .and(both(["p_values", "intercept_p_value"], Coefficient::p_value))
}
