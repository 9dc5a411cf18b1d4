use mercer_estimators::{Ols, OlsModel};
use mercer_tables::Coding;

use super::common::linear::{Lines, line_facts, test_facts};
use super::common::prelude::*;
use crate::printable;

pub(super) type Fitted = Lines<OlsModel>;

/// Least squares, with standard errors and tests; predicts the value
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit ols cars.csv --target mpg --poly 2")]
pub(super) struct OlsFlags {
    /// Fit through the origin
    #[arg(long)]
    no_intercept: bool,
}

impl Flags for OlsFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        let intercept = !self.no_intercept;
        let ols = move || Ols::new().intercept(intercept);
        Ok(Estimator::new(move |training| Lines::fit(&ols(), training).map(Model::Ols))
            .or_merged(move |merged| {
                Lines::fit_merged(merged, |summary| ols().fit_summary_several(summary))
                    .map(Model::Ols)
            })
            .coded(if intercept { Coding::Reference } else { Coding::FirstFull }))
    }
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.values(x)
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        let Question::Interval(level) = question else { return None };
        Some(self.columns(&["lower", "upper"], |model| {
            let intervals = model.prediction_intervals(x, level)?;
            let (lower, upper) = intervals.iter().map(|range| (range.lower, range.upper)).unzip();
            Ok(vec![model.predict(x)?, lower, upper])
        }))
    }

    fn facts(&self, Origin { features, units, .. }: Origin<'_>) -> Facts {
        let facts = self.facts_of_each(|model| {
            let summary = model.summary();
            let (intercept, statistic) =
                (summary.intercept.as_ref(), ["t_values", "intercept_t_value"]);
            line_facts(model.coefficients(), model.intercept(), units)
                .and(test_facts(&summary.coefficients, intercept, statistic))
                .with("residual_sd", summary.residual_sd)
                .with("degrees_of_freedom", summary.degrees_of_freedom)
                .with("r_squared", summary.r_squared)
                .with("adjusted_r_squared", summary.adjusted_r_squared)
                .with("f_statistic", summary.f_statistic)
                .with("f_p_value", summary.f_p_value)
        });
        let aliased = self.models[0].aliased().into_iter().map(|j| features[j].as_str());
        facts.with("aliased", aliased.collect::<Vec<_>>())
    }

    fn page(&self, features: &[String]) -> Option<String> {
        let features: Vec<_> = features.iter().map(|name| printable(name)).collect();
        let pages = self.targets.iter().zip(&self.models).map(|(target, model)| {
            format!("Response: {}\n\n{}", printable(target), model.summary().named(&features))
        });
        Some(pages.collect::<Vec<_>>().join("\n\n"))
    }

    fn check(&self) -> Result<()> {
        self.check_targets()
    }
}
