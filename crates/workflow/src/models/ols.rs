use mercer_core::{Predict, Result, Rows};
use mercer_estimators::{Ols, OlsModel};
use mercer_tables::Coding;

use super::linear::{Lines, line_facts, test_facts};
use super::{Answers, Estimator, Model, Origin, Predictor, Question};
use crate::{Facts, Merged, Training, printable};

/// Ordinary least squares.
#[derive(Clone, Copy, Debug)]
pub struct OlsOptions {
    /// Whether to fit an intercept.
    pub intercept: bool,
}

impl Estimator for OlsOptions {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(Lines::fit(&Ols::new().intercept(self.intercept), training)?.into())
    }

    fn fit_merged(&self, merged: &Merged) -> Result<Model> {
        let ols = Ols::new().intercept(self.intercept);
        Ok(Lines::fit_merged(merged, |summary| ols.fit_summary_several(summary))?.into())
    }

    fn coding(&self) -> Coding {
        if self.intercept { Coding::Reference } else { Coding::FirstFull }
    }
}

impl Predictor for Lines<OlsModel> {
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
