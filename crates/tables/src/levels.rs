use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use mercer_core::{Classes, Error, Result};
use serde::{Deserialize, Serialize};

use crate::message::{listed, quoted, suggestion};
use crate::spelling;
use crate::{Column, Selection};

/// The most categories or classes that a column may have.
pub const MOST_LEVELS: usize = 1000;

/// The categories of a column, or the classes of a target: sorted, and as they were spelt.
///
/// Levels that are all numbers sort and match by value, so `1` and `1.0` are one level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Levels(Vec<String>);

impl Levels {
    /// The classes of a target, and each row's class. A column that the user has `declared`
    /// categorical is taken as it is; in any other, likely typing errors are refused.
    pub fn of_target(
        column: Column<'_>,
        rows: &Selection,
        declared: bool,
    ) -> Result<(Self, Vec<u32>)> {
        let words = column.word_count();
        if !declared && words > 0 && is_stray(words, column.number_count()) {
            column.refuse_words(&correct_or_declare(column))?;
        }
        let spellings = column.spellings(rows)?;
        let levels = Self::of(column, &spellings, declared)?;
        let find = levels.finder();
        let classes: Vec<_> = spellings.names.iter().map(|name| find(name)).collect();
        let mut codes = spellings.codes;
        for (code, row) in codes.iter_mut().zip(rows.iter()) {
            *code = classes[*code as usize].ok_or_else(|| column.missing(row, "fill it in"))?;
        }
        Ok((levels, codes))
    }

    /// The categories of a feature, or `None` for a column of numbers.
    pub(crate) fn of_feature(
        column: Column<'_>,
        rows: &Selection,
        declared: bool,
    ) -> Result<Option<Self>> {
        if !declared {
            if column.word_count() == 0 {
                return refuse_codes(column).map(|()| None);
            }
            if column.number_count() > 0
                || column.holds_dates()
                || spelling::are_formatted_quantities(
                    column.word_rows().map(|row| column.text(row)),
                )
            {
                column.refuse_words(&correct_or_declare(column))?;
            }
        }
        let levels = Self::of(column, &column.spellings(rows)?, declared)?;
        let cells = rows.iter().filter(|&row| !column.is_missing(row)).count();
        if !declared && is_identifier(levels.0.len(), cells) {
            let (name, count) = (quoted(column.name()), levels.0.len());
            return Err(column.table.fault(format!(
                "column {name} has {count} different values in {cells} rows, like an identifier; \
                 leave it out with --drop {name}, or keep it with --categorical {name}"
            )));
        }
        Ok(Some(levels))
    }

    /// The names, in order.
    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// The position of the level with this name.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.finder()(name)
    }

    /// The levels that a column would have if it held the cells of both.
    pub fn union(&self, other: &Self, column: &str, declared: bool) -> Result<Self> {
        Self::sorted([self.names(), other.names()].concat(), column, declared)
    }

    /// Each level's position in a [`Self::union`] with it.
    pub fn among(&self, union: &Self) -> Result<Vec<u32>> {
        let find = union.finder();
        let absent = |name| Error::Input(format!("{} is not among the levels", quoted(name)));
        self.0.iter().map(|name| find(name).ok_or_else(|| absent(name))).collect()
    }

    /// Each row's level, or `None` where the cell is missing or, if `lenient`, not a level.
    pub(crate) fn codes(
        &self,
        column: Column<'_>,
        rows: &Selection,
        lenient: bool,
    ) -> Result<Vec<Option<u32>>> {
        let (find, spellings) = (self.finder(), column.spellings(rows)?);
        let levels: Vec<_> = spellings.names.iter().map(|name| find(name)).collect();
        let unseen = |row: usize| {
            let (hint, known) = (suggestion(&column.text(row), &self.0), listed(&self.0));
            let advice = format!("correct it or fit again. The categories are {known}");
            column.fault(row, format!("is not a category that the fit saw{hint}; {advice}"))
        };
        let code = |(&spelling, row): (&u32, usize)| match levels[spelling as usize] {
            None if !lenient && !column.is_missing(row) => Err(unseen(row)),
            level => Ok(level),
        };
        spellings.codes.iter().zip(rows.iter()).map(code).collect()
    }

    fn of(column: Column<'_>, spellings: &Classes<Cow<'_, str>>, declared: bool) -> Result<Self> {
        let failure = |name| spelling::failure(name).filter(|_| !declared);
        if let Some((name, failure)) =
            spellings.names.iter().find_map(|name| Some((name, failure(name)?)))
            && let Some(row) = column.word_rows().find(|&row| column.text(row) == *name)
        {
            return Err(column.fault(row, failure));
        }
        let present = spellings.names.iter().filter(|name| !spelling::is_missing(name));
        let names = present.map(|name| name.to_string()).collect();
        Self::sorted(names, column.name(), declared).map_err(|error| column.table.fault(error))
    }

    fn sorted(mut names: Vec<String>, column: &str, declared: bool) -> Result<Self> {
        if all_numbers(&names) {
            let value = |name: &str| (spelling::number(name), spelling::integer(name), name.len());
            names.sort_by(|a, b| value(a).partial_cmp(&value(b)).expect("numbers are finite"));
            names.dedup_by_key(|name| spelling::canonical(name));
        } else {
            names.sort();
            names.dedup();
        }
        let name = quoted(column);
        if names.len() > MOST_LEVELS {
            return Err(Error::Input(format!(
                "column {name} has {} different values, and the limit for categories or classes is \
                 {MOST_LEVELS}; leave an identifier out with --drop {name}",
                names.len()
            )));
        }
        match lookalikes(&names) {
            Some([a, b]) if !declared => Err(Error::Input(format!(
                "column {name} has both {a} and {b}, which differ only in letter case, spacing, \
                 a full stop or Unicode form; spell them alike, or keep them apart with \
                 --categorical {name}"
            ))),
            _ => Ok(Self(names)),
        }
    }

    fn finder(&self) -> impl Fn(&str) -> Option<u32> + use<> {
        let by_value = all_numbers(&self.0);
        // Each program has its own way to write true and false.
        let is_truth = |name: &String| ["true", "false"].contains(&&*name.to_lowercase());
        let caseless = self.0.iter().all(is_truth) && lookalikes(&self.0).is_none();
        let key = move |name: &str| match (by_value, caseless) {
            (true, _) => spelling::canonical(name),
            (_, true) => Some(name.to_lowercase()),
            _ => Some(spelling::tidy(name).into()),
        };
        let codes: HashMap<_, _> = self.0.iter().map(|name| key(name)).zip(0..).collect();
        move |name| codes.get(&key(name)).copied()
    }
}

impl TryFrom<Vec<String>> for Levels {
    type Error = Error;

    fn try_from(names: Vec<String>) -> Result<Self> {
        let distinct = names.iter().collect::<HashSet<_>>().len();
        match distinct == names.len() && distinct > 0 {
            true => Ok(Self(names)),
            false => Err(Error::Input("a list of levels is empty or repeats one".into())),
        }
    }
}

fn all_numbers(names: &[String]) -> bool {
    names.iter().all(|name| spelling::number(name).is_some())
}

/// Classes may mix numbers and words, but a word this rare among numbers is a slip.
fn is_stray(words: usize, numbers: usize) -> bool {
    (words == 1 && numbers > 2) || 10 * words < numbers
}

/// Categories that hardly ever repeat tell a model nothing about new rows.
pub(crate) fn is_identifier(levels: usize, cells: usize) -> bool {
    (levels == cells && levels > 4) || (2 * levels > cells && levels > 20)
}

fn lookalikes(names: &[String]) -> Option<[String; 2]> {
    let mut seen = HashMap::new();
    names
        .iter()
        .find_map(|name| Some([quoted(seen.insert(spelling::folded(name), name)?), quoted(name)]))
}

fn refuse_codes(column: Column<'_>) -> Result<()> {
    let Some(row) = column.code_row() else { return Ok(()) };
    let name = quoted(column.name());
    Err(column.fault(
        row,
        format!(
            "starts with a zero, like a postcode or another code; use --categorical {name} or \
             --drop {name} if it is one, or --zero-padded if it is a quantity"
        ),
    ))
}

fn correct_or_declare(column: Column<'_>) -> String {
    let name = quoted(column.name());
    format!("correct it, or use --categorical {name} if the column holds categories")
}
