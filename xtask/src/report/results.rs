//! `results.json`: one flat object, from `CHAPTER.PART.NAME` to a number or nested lists.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::files;

pub(super) const FILE: &str = "results.json";

/// The contents of the file.
pub(super) type Saved = BTreeMap<String, Value>;

/// How far a saved number may be from a fresh one.
pub(super) enum Tolerance {
    /// This share of its size, or of 1 if it is smaller.
    Relative(f64),
    /// A distance for each number, in reading order.
    Each(Vec<f64>),
}

pub(super) struct Outcome {
    pub value: Value,
    pub tolerance: Tolerance,
}

impl Outcome {
    fn agrees_with(&self, saved: &Value) -> bool {
        let allowed = |index: usize, fresh: f64| match &self.tolerance {
            Tolerance::Relative(share) => share * fresh.abs().max(1.0),
            Tolerance::Each(distances) => distances[index] + 1e-9,
        };
        let close = |(index, &(fresh, saved)): (usize, &(f64, f64))| {
            (fresh - saved).abs() <= allowed(index, fresh)
        };
        pairs(&self.value, saved).is_some_and(|pairs| pairs.iter().enumerate().all(close))
    }
}

/// The matching numbers of two values, if they have one shape.
fn pairs(a: &Value, b: &Value) -> Option<Vec<(f64, f64)>> {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            Some(a.iter().zip(b).map(|(a, b)| pairs(a, b)).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => Some(vec![(a.as_f64()?, b.as_f64()?)]),
    }
}

/// The results of this run.
#[derive(Default)]
pub(super) struct Results(BTreeMap<String, Outcome>);

impl Results {
    pub(super) fn extend(&mut self, prefix: &str, outcomes: BTreeMap<&str, Outcome>) -> Result<()> {
        for (name, outcome) in outcomes {
            let value = &outcome.value;
            pairs(value, value)
                .with_context(|| format!("{name} is {value}, not finite numbers"))?;
            self.0.insert(format!("{prefix}.{name}"), outcome);
        }
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The file, with a key to a line so that it diffs well.
    pub(super) fn json_beside(&self, mut kept: Saved) -> String {
        kept.extend(self.0.iter().map(|(key, outcome)| (key.clone(), outcome.value.clone())));
        let line = |(key, value): (String, Value)| format!("  {}: {value}", Value::from(key));
        format!("{{\n{}\n}}\n", kept.into_iter().map(line).collect::<Vec<_>>().join(",\n"))
    }

    /// A line for each way in which the saved results differ.
    pub(super) fn differences(&self, saved: &Saved) -> Vec<String> {
        let changed = self.0.iter().filter_map(|(key, outcome)| match saved.get(key) {
            Some(saved) if outcome.agrees_with(saved) => None,
            Some(saved) => Some(format!("{key} is {saved}, but should be {}", outcome.value)),
            None => Some(format!("{key} is missing")),
        });
        let left_over = saved.keys().filter(|key| !self.0.contains_key(*key));
        changed.chain(left_over.map(|key| format!("{key} is no longer computed"))).collect()
    }
}

/// The results in `out`; none if there is no file.
pub(super) fn load(out: &Path) -> Result<Saved> {
    let path = out.join(FILE);
    let Some(text) = files::read(&path)? else { return Ok(Saved::new()) };
    serde_json::from_str(&text)
        .with_context(|| format!("{} is damaged; build all chapters to replace it", path.display()))
}

#[cfg(test)]
mod tests {
    use mercer_simulation::{Estimate, Share};
    use serde_json::json;

    use super::*;
    use crate::report::sheet::Sheet;

    #[test]
    fn each_result_is_judged_by_its_own_tolerance() {
        let mut sheet = Sheet::default();
        sheet.exact("exact", [[1.0, 2.0]]);
        sheet.solved("solved", 1.0);
        let estimate = |standard_error| Estimate { value: 1.0, standard_error };
        sheet.simulated("simulated", &[estimate(0.1), estimate(0.001)]);
        sheet.share("rare", Share::of([false; 10_000]).unwrap());
        let cases = [
            ("exact", json!([[1, 2.0 + 1e-12]]), json!([[1, 2.0 + 1e-7]])),
            ("exact", json!([[1, 2]]), json!([1, 2])),
            ("solved", json!(1.0 + 1e-7), json!(1.0 + 1e-5)),
            ("simulated", json!([1.3, 1.003]), json!([1.003, 1.3])),
            ("rare", json!(0.0005), json!(0.005)),
        ];
        for (name, current, stale) in cases {
            assert!(sheet.results[name].agrees_with(&current), "{name}");
            assert!(!sheet.results[name].agrees_with(&stale), "{name}");
        }
    }

    #[test]
    fn a_result_that_is_not_a_number_is_an_error() {
        let mut sheet = Sheet::default();
        sheet.exact("ratio", [1.0, f64::NAN]);
        assert!(Results::default().extend("a.1", sheet.results).is_err());
    }
}
