use std::cmp::Ordering;

use crate::{Error, Result};

/// Class labels of the user's own type, as numbers from 0 in sorted order.
#[derive(Clone, Debug)]
pub struct Classes<L> {
    /// The distinct labels, sorted.
    pub names: Vec<L>,
    /// Each row's index into `names`.
    pub codes: Vec<u32>,
}

impl<L: PartialOrd + Clone> Classes<L> {
    /// Numbers the labels. One that is not equal to itself, such as NaN, is an error.
    pub fn of(labels: &[L]) -> Result<Self> {
        if let Some(row) = labels.iter().position(|label| label.partial_cmp(label).is_none()) {
            let (value, requirement) = ("NaN".into(), "a class");
            return Err(Error::Entry { what: "label", row, value, requirement });
        }
        let order = |a: &L, b: &L| a.partial_cmp(b).unwrap_or(Ordering::Equal);
        let mut distinct: Vec<&L> = labels.iter().collect();
        distinct.sort_unstable_by(|a, b| order(a, b));
        distinct.dedup();
        let code = |label| distinct.partition_point(|name| order(name, label).is_lt()) as u32;
        let codes = labels.iter().map(code).collect();
        Ok(Self { names: distinct.into_iter().cloned().collect(), codes })
    }
}
