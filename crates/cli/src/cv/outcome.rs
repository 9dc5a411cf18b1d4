//! What cross-validation found, as JSON and as tables for people.

use std::iter::once;

use mercer_core::{Error, Result};
use mercer_workflow::{Facts, Metric, Validated, best, printable};
use serde_json::Value;

use super::grid::Setting;
use crate::summary::table;

/// The most settings to list for people, apart from those that failed.
const SHOWN: usize = 20;

/// The result of each setting, of which at least the best succeeded.
pub(super) struct Outcomes {
    settings: Vec<Setting>,
    results: Vec<Result<Validated>>,
    best: usize,
    /// What ranked them, if there was a grid.
    metric: Option<Metric>,
}

impl Outcomes {
    pub(super) fn new(
        settings: Vec<Setting>,
        results: Vec<Result<Validated>>,
        asked: Option<Metric>,
    ) -> Result<Self> {
        if settings == [Setting::default()] {
            results[0].as_ref().map_err(Error::clone)?;
            return Ok(Self { settings, results, best: 0, metric: None });
        }
        let validated = results.iter().flatten().next().ok_or_else(|| {
            let (label, cause) =
                (settings[0].label(), results[0].as_ref().expect_err("none succeeded"));
            Error::Input(format!("every setting of the grid failed; with {label}, {cause}"))
        })?;
        let metric = asked.unwrap_or(validated.metrics[0].0);
        let best = best(&results, metric).ok_or_else(|| {
            let defined = validated.metrics.iter().filter(|(_, scores)| scores.is_some());
            let advice = match &defined.map(|(metric, _)| metric.name()).collect::<Vec<_>>()[..] {
                [] => "use fewer --folds or other values".into(),
                names => format!("--rank-by can take {}", names.join(", ")),
            };
            Error::Input(format!(
                "no setting has a finite {} in every fold; {advice}",
                metric.name()
            ))
        })?;
        Ok(Self { settings, results, best, metric: Some(metric) })
    }

    pub(super) fn best(&self) -> usize {
        self.best
    }

    pub(super) fn report(&self, facts: Facts, json: bool) -> Facts {
        let winner = self.results[self.best].as_ref().expect("the best succeeded");
        let setting = &self.settings[self.best];
        match (self.metric, json) {
            (None, true) => facts.and(winner.facts()),
            (None, false) => facts.with_page(metrics(winner)),
            (Some(metric), true) => facts
                .and(winner.facts())
                .with("best", setting.json())
                .with("ranked_by", metric.name())
                .with("failed_settings", self.failures().len())
                .with(
                    "grid",
                    self.settings.iter().zip(&self.results).map(entry).collect::<Value>(),
                ),
            (Some(metric), false) => {
                let caveat = "These folds chose the best setting, so they flatter it a little.";
                let page = [self.ranking(metric), metrics(winner), caveat.into()].join("\n\n");
                facts.with("best", setting.label()).with_page(page)
            }
        }
    }

    /// A line for each setting that failed.
    pub(super) fn failures(&self) -> Vec<String> {
        let line = |(setting, result): (&Setting, &Result<Validated>)| {
            Some(printable(&format!("{}: {}", setting.label(), result.as_ref().err()?)))
        };
        self.settings.iter().zip(&self.results).filter_map(line).collect()
    }

    /// The best settings first, and then why any failed.
    fn ranking(&self, metric: Metric) -> String {
        let each = self.settings.iter().zip(&self.results);
        let mut ranked: Vec<_> =
            each.filter_map(|(setting, it)| Some((setting, it.as_ref().ok()?))).collect();
        ranked.sort_by(|(_, a), (_, b)| a.loss(metric).total_cmp(&b.loss(metric)));
        let line = |(setting, it): &(&Setting, &Validated)| {
            vec![setting.label().into(), it.mean(metric).into(), it.sd(metric).into()]
        };
        let header = vec!["setting".into(), metric.name().into(), "sd".into()];
        let rest = (ranked.len() > SHOWN)
            .then(|| format!("… and {} more (see --json)", ranked.len() - SHOWN));
        let ranking = table(once(header).chain(ranked.iter().take(SHOWN).map(line)));
        once(ranking).chain(rest).chain(self.failures()).collect::<Vec<_>>().join("\n")
    }
}

fn entry((setting, result): (&Setting, &Result<Validated>)) -> Facts {
    let facts = Facts::default().with("flags", setting.json());
    match result {
        Ok(validated) => facts.and(validated.facts()),
        Err(error) => facts.with("error", error.to_string()),
    }
}

fn metrics(validated: &Validated) -> String {
    let each = || validated.metrics.iter().map(|&(metric, _)| metric);
    let line = |metric: Metric| {
        vec![metric.name().into(), validated.mean(metric).into(), validated.sd(metric).into()]
    };
    let gap = |metric: Metric| {
        let count = validated.values(metric).iter().filter(|value| value.is_none()).count();
        let (name, folds) = (metric.name(), validated.folds.len());
        (count > 0).then(|| format!("{name} is undefined or infinite in {count} of {folds} folds"))
    };
    let header = vec!["metric".into(), "mean".into(), "sd".into()];
    once(table(once(header).chain(each().map(line))))
        .chain(each().filter_map(gap))
        .collect::<Vec<_>>()
        .join("\n")
}
