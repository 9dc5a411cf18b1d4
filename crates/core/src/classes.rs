use std::cmp::Ordering;

use crate::{Error, Result, check};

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
        // Few classes are found by insertion, which is quicker than sorting every label.
        let mut distinct: Vec<&L> = Vec::new();
        for label in labels {
            if distinct.len() > 64 {
                distinct.push(label);
            } else if let Err(place) = distinct.binary_search_by(|name| order(name, label)) {
                distinct.insert(place, label);
            }
        }
        distinct.sort_unstable_by(|a, b| order(a, b));
        distinct.dedup();
        let code = |label| distinct.partition_point(|name| order(name, label).is_lt()) as u32;
        let codes = labels.iter().map(code).collect();
        Ok(Self { names: distinct.into_iter().cloned().collect(), codes })
    }

    /// The same for a model with parameters for each class, which needs from 2 to 1,000 of them.
    pub fn to_tell_apart(labels: &[L]) -> Result<Self> {
        let classes = Self::of(labels)?;
        let count = classes.names.len();
        check::require(
            count <= 1000,
            "the number of classes",
            count,
            "at most 1000; is the target a quantity?",
        )?;
        if count < 2 { Err(Error::OneClass) } else { Ok(classes) }
    }
}

/// The earlier and the later class of each pair, in the order (0, 1), (0, 2), …, (1, 2), ….
pub fn class_pairs(classes: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..classes).flat_map(move |earlier| (earlier + 1..classes).map(move |later| (earlier, later)))
}

/// The rows of each of `count` classes or clusters, from each row's number below `count`.
pub fn members(codes: &[u32], count: usize) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); count];
    codes.iter().enumerate().for_each(|(row, &code)| members[code as usize].push(row));
    members
}
