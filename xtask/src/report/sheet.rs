//! What a part hands to its template and to `results.json`.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;
use std::ops::RangeInclusive;

use mercer_document::Figure;
use mercer_simulation::{Estimate, Share};
use minijinja::value::{Serde, Value};
use serde::Serialize;
use serde_json::json;

use super::results::{Outcome, Tolerance};

/// A simulated result is stale when it is this many standard errors from a fresh one. Many results
/// are checked at once, and some standard errors rest on few replicates, so it is generous.
const STALE_AT: f64 = 6.0;

#[derive(Default)]
pub(super) struct Sheet {
    pub values: BTreeMap<&'static str, Value>,
    pub figures: BTreeMap<&'static str, Figure>,
    pub results: BTreeMap<&'static str, Outcome>,
}

impl Sheet {
    /// A value for the template only.
    pub(super) fn show(&mut self, name: &'static str, value: impl Serialize) {
        self.values.insert(name, Serde(value).into());
    }

    /// A result that only rounding can change: a number, or nested lists of numbers.
    pub(super) fn exact(&mut self, name: &'static str, value: impl Serialize) {
        self.record(name, &value, Tolerance::Relative(1e-9));
        self.show(name, value);
    }

    /// A result of an iterative solver.
    pub(super) fn solved(&mut self, name: &'static str, value: impl Serialize) {
        self.record(name, &value, Tolerance::Relative(1e-6));
        self.show(name, value);
    }

    /// A list of simulated values.
    pub(super) fn simulated(&mut self, name: &'static str, estimates: &[Estimate]) {
        let values: Vec<f64> = estimates.iter().map(|estimate| estimate.value).collect();
        self.record(name, values, margins(estimates));
        self.show(name, estimates);
    }

    /// Rows of simulated values.
    pub(super) fn simulated_rows(&mut self, name: &'static str, rows: &[impl AsRef<[Estimate]>]) {
        let rows: Vec<&[Estimate]> = rows.iter().map(AsRef::as_ref).collect();
        let values = |row: &&[Estimate]| row.iter().map(|estimate| estimate.value).collect();
        self.record(
            name,
            rows.iter().map(values).collect::<Vec<Vec<f64>>>(),
            margins(&rows.concat()),
        );
        self.show(name, rows);
    }

    /// One simulated value.
    pub(super) fn estimate(&mut self, name: &'static str, estimate: Estimate) {
        self.record(name, estimate.value, margins(&[estimate]));
        self.show(name, estimate);
    }

    /// A simulated probability.
    pub(super) fn share(&mut self, name: &'static str, share: Share) {
        let (estimate, interval) = (share.estimate(), share.interval(STALE_AT));
        self.record(name, estimate.value, Tolerance::Each(vec![margin(interval)]));
        let Estimate { value, standard_error } = estimate;
        self.show(
            name,
            json!({ "value": value, "standard_error": standard_error, "hits": share.hits() }),
        );
    }

    pub(super) fn figure(&mut self, name: &'static str, figure: impl Into<Figure>) {
        self.figures.insert(name, figure.into());
    }

    fn record(&mut self, name: &'static str, value: impl Serialize, tolerance: Tolerance) {
        self.results.insert(name, Outcome { value: json!(value), tolerance });
    }
}

fn margins(estimates: &[Estimate]) -> Tolerance {
    Tolerance::Each(estimates.iter().map(|estimate| margin(estimate.interval(STALE_AT))).collect())
}

/// The saved value has an error of its own, as large as the fresh one's.
fn margin(interval: RangeInclusive<f64>) -> f64 {
    SQRT_2 * (interval.end() - interval.start()) / 2.0
}
