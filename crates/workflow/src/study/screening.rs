//! Which columns can be features. The target plays no part in it.

use mercer_core::Result;
use mercer_tables::{Coding, Column, Encoding, MOST_LEVELS, Nature, Selection, Table};
use serde::Serialize;

use super::FEWEST_ROWS;
use super::cells::{Cells, are_consecutive, are_whole};
use crate::{Dataset, Roles};

/// What was left out or filled in.
#[derive(Serialize)]
pub(super) struct Screening {
    pub(super) file_rows: usize,
    /// Rows without a target or a weight, of weight 0, and dropped for another missing cell.
    pub(super) unlabelled_rows: usize,
    pub(super) weightless_rows: usize,
    pub(super) incomplete_rows: usize,
    pub(super) left_out: Vec<LeftOut>,
    pub(super) weights: Option<String>,
    pub(super) poly: Option<u32>,
}

#[derive(Serialize)]
pub(super) struct LeftOut {
    pub(super) column: String,
    pub(super) reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Reason {
    Unnamed,
    Empty,
    MostlyEmpty,
    Constant,
    Identifier,
    TooManyLevels,
    Serial,
    Dates,
    CopyOfTarget,
}

impl Screening {
    pub(super) fn leave_out(&mut self, data: &mut Dataset<'_>, faults: &[Option<Reason>]) {
        let mut faults = faults.iter();
        data.features.retain(|column| {
            let fault = faults.next().copied().flatten();
            self.left_out
                .extend(fault.map(|reason| LeftOut { column: column.name().into(), reason }));
            fault.is_none()
        });
    }

    /// What to say when every column has been left out.
    pub(super) fn nothing_left(&self) -> String {
        let cause = |LeftOut { column, reason }: &LeftOut| {
            let cause = match reason {
                Reason::Unnamed => "has no name",
                Reason::Empty => "is empty",
                Reason::MostlyEmpty => "is more than half empty",
                Reason::Constant => "is constant",
                Reason::Identifier | Reason::Serial => "looks like an identifier",
                Reason::TooManyLevels => &format!("is past the limit of {MOST_LEVELS} categories"),
                Reason::Dates => "holds dates",
                Reason::CopyOfTarget => "is a copy of the target",
            };
            format!("{column:?} {cause}")
        };
        const SHOWN: usize = 5;
        let causes = Vec::from_iter(self.left_out.iter().take(SHOWN).map(cause)).join(", ");
        let more = if self.left_out.len() > SHOWN { ", and so on" } else { "" };
        format!("no column is left to study: {causes}{more}")
    }
}

/// Why each feature is of no use, if it is not. Those that hold categories join the dataset's list of
/// them. A column that the user has `chosen` is not left out on suspicion.
pub(super) fn faults(
    data: &mut Dataset<'_>,
    rows: &[usize],
    chosen: bool,
) -> Result<Vec<Option<Reason>>> {
    let selection = Selection::Only(rows.to_vec());
    let on_trust = chosen || data.features.len() == 1;
    let mut faults = Vec::new();
    for column in data.features.clone() {
        let nature = (!data.categorical.contains(&column)).then(|| column.nature(&selection));
        faults.push(match nature {
            Some(Nature::Empty) => Some(Reason::Empty),
            Some(Nature::Identifier) => Some(Reason::Identifier),
            Some(Nature::TooManyLevels) => Some(Reason::TooManyLevels),
            Some(Nature::Dates) if !chosen => Some(Reason::Dates),
            _ => {
                // Typing errors are refused as any fit refuses them.
                Encoding::learn(
                    data.table,
                    &[column],
                    &data.categorical,
                    &selection,
                    Coding::Full,
                )?;
                data.categorical.extend((nature == Some(Nature::Categories)).then_some(column));
                fault(column.name(), &Cells::of(data, column, rows)?, on_trust)
            }
        });
    }
    Ok(faults)
}

fn fault(name: &str, cells: &Cells, on_trust: bool) -> Option<Reason> {
    let (distinct, rows) = (cells.distinct(), cells.values.len());
    match distinct.len() {
        _ if !on_trust && 2 * cells.missing() > rows => Some(Reason::MostlyEmpty),
        ..=1 => Some(Reason::Constant),
        count if on_trust || count < rows || cells.levels.is_some() => None,
        _ => is_serial(name, &distinct).then_some(Reason::Serial),
    }
}

/// The columns without a name that would be features.
pub(super) fn unnamed(table: &Table, roles: &Roles) -> Result<Vec<String>> {
    let data = Dataset::with_features(table, roles, Some(Vec::new()))?;
    let spare =
        data.spare_columns().filter(|column| column.is_unnamed() && roles.columns.is_empty());
    Ok(spare
        .map(|column| column.name().to_owned())
        .filter(|name| !roles.drop.contains(name))
        .collect())
}

impl<'a> Dataset<'a> {
    /// The columns that are neither a target nor the weights.
    pub(super) fn spare_columns(&self) -> impl Iterator<Item = Column<'a>> {
        let has_role =
            |column: &Column<'_>| self.targets.contains(column) || self.weights == Some(*column);
        self.table.columns().filter(move |column| !has_role(column) && !column.is_padding())
    }
}

/// Whether numbers that never repeat only label the rows: they count them, or the name says so.
fn is_serial(name: &str, values: &[f64]) -> bool {
    let words =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_label = |word: &str| {
        ["id", "index", "key", "serial"].contains(&&*word.to_lowercase())
            || ["Id", "ID"].iter().any(|end| word.strip_suffix(end).is_some_and(ends_in_lower_case))
    };
    let is_named_so = words.into_iter().any(is_label);
    values.len() >= FEWEST_ROWS && (are_consecutive(values) || (is_named_so && are_whole(values)))
}

fn ends_in_lower_case(word: &str) -> bool {
    word.ends_with(char::is_lowercase)
}
