//! Totals and notes at the ends of a table, which would otherwise pass for data.

use std::collections::HashSet;
use std::ops::Range;

use mercer_core::Result;

use crate::levels::is_identifier;
use crate::message::quoted;
use crate::spelling;
use crate::table::Form;
use crate::{Column, Table};

/// How many of the last rows are looked at.
pub(super) const MOST_ROWS: usize = 8;

/// Longer tables are not made by hand, and summing their columns would slow every read.
const LONGEST_SUMMED: usize = 100_000;

const TOTALS: [&str; 9] =
    ["total", "totals", "grand total", "sum", "totaal", "totale", "summe", "gesamt", "合計"];
const MEANS: [&str; 3] = ["average", "avg", "mean"];

/// `skipped` rows are already left out.
pub(super) fn refuse(table: &Table, skipped: usize) -> Result<()> {
    if !matches!(table.contents.form, Form::Text { .. } | Form::Sheet) || table.width() < 2 {
        return Ok(());
    }
    for row in table.len().saturating_sub(MOST_ROWS).max(2)..table.len() {
        let found = labelled_summary(table, row, &(0..row)).or_else(|| any_summary(table, row));
        if let Some(reason) = found.or_else(|| note(table, row)) {
            return Err(table.fault(format!(
                "{} {reason}; use --skip-last {} to leave out the rows from there on, or \
                 --skip-last 0 if all are data",
                table.place(row),
                table.len() - row + skipped
            )));
        }
    }
    let first = (table.len() > 5).then(|| labelled_summary(table, 0, &(1..table.len()))).flatten();
    first.map_or(Ok(()), |reason| {
        let place = table.place(0);
        Err(table
            .fault(format!("{place} {reason}; remove it, or use --skip-last 0 if all are data")))
    })
}

/// The columns in which a row has a number other than 0.
fn amounts(table: &Table, row: usize) -> impl Iterator<Item = Column<'_>> {
    table.columns().filter(move |column| column.number(row).abs() > 0.0 && !column.holds_dates())
}

fn numbers(column: Column<'_>, rows: &Range<usize>) -> impl Iterator<Item = f64> {
    rows.clone().map(move |row| column.number(row)).filter(|number| !number.is_nan())
}

fn is_near(cell: f64, expected: f64, tolerance: f64) -> bool {
    (cell - expected).abs() <= tolerance * cell.abs()
}

/// A word such as `average` may also be a category, so the `others` must bear it out, if roughly.
fn labelled_summary(table: &Table, row: usize, others: &Range<usize>) -> Option<String> {
    let column = table.columns().find(|column| column.is_word(row))?;
    let (label, folded) = (column.text(row), spelling::folded(&column.text(row)));
    let word = folded.trim_end_matches(':');
    let sum = |column: Column<'_>| numbers(column, others).sum::<f64>();
    let is_sum = |column: Column<'_>| is_near(column.number(row), sum(column), 0.01);
    // Subtotals among them double the sum.
    let is_greatest = |column: Column<'_>| {
        others.len() > 4 && numbers(column, others).all(|part| part < column.number(row))
    };
    let is_mean = |column: Column<'_>| {
        is_near(column.number(row), sum(column) / numbers(column, others).count() as f64, 0.05)
    };
    let amounts = || amounts(table, row);
    let agrees = match word {
        _ if TOTALS.contains(&word) => amounts().any(is_sum) || amounts().all(is_greatest),
        _ => MEANS.contains(&word) && amounts().all(is_mean),
    };
    (agrees && others.clone().all(|other| column.text(other) != label))
        .then(|| format!("has {}, like a row of totals", quoted(&label)))
}

/// How unlikely it is that a cell matches the sum or the mean of its column by chance.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    None,
    Weak,
    Strong,
}

/// A row of sums and means, under a label in any language or under none.
fn any_summary(table: &Table, row: usize) -> Option<String> {
    if !(5..LONGEST_SUMMED).contains(&row) {
        return None;
    }
    let matches: Vec<_> =
        amounts(table, row).map(|column| summarises(column, row)).collect::<Option<_>>()?;
    let count = |evidence| matches.iter().filter(|&&found| found == evidence).count();
    let (strong, weak) = (count(Evidence::Strong), count(Evidence::Weak));
    let has_gaps = table.columns().any(|column| column.is_missing(row));
    let is_apart = || table.columns().any(|column| breaks_categories(column, row));
    (strong > 1
        || (strong == 1 && (has_gaps || weak > 0))
        || ((strong == 1 || weak > 1) && is_apart()))
    .then(|| "holds the sums or means of the columns".into())
}

/// `None` unless a cell is the sum or the mean of those above, as far as their digits show.
fn summarises(column: Column<'_>, row: usize) -> Option<Evidence> {
    let (cell, parts) = (column.number(row), Vec::from_iter(numbers(column, &(0..row))));
    let (sum, count) = (parts.iter().sum::<f64>(), parts.len() as f64);
    let decimals = column.text(row).rsplit_once(['.', ',']).map_or(0, |(_, digits)| digits.len());
    let rounding = 0.5 * 0.1_f64.powf(decimals as f64);
    let allowed = |rounding: f64| rounding.clamp(1e-6 * cell.abs(), 0.005 * cell.abs());
    let least = parts.iter().copied().fold(f64::INFINITY, f64::min);
    let greatest = parts.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let is_precise = 1e4 * allowed(rounding) < greatest - least;
    if (cell - sum).abs() <= allowed(rounding * count.sqrt()) {
        let terms = parts.iter().filter(|&&part| part != 0.0).count();
        let stands_out = !(least..=greatest).contains(&cell);
        Some(if terms > 2 && (stands_out || is_precise) {
            Evidence::Strong
        } else {
            Evidence::None
        })
    } else if (cell - sum / count).abs() <= allowed(rounding) {
        Some(match is_precise {
            true => Evidence::Strong,
            false if least < greatest => Evidence::Weak,
            false => Evidence::None,
        })
    } else {
        None
    }
}

/// Whether a column of categories has none of them in this row.
fn breaks_categories(column: Column<'_>, row: usize) -> bool {
    if 2 * column.word_count() <= row {
        return false;
    }
    let levels: HashSet<_> = (0..row).map(|above| column.text(above)).collect();
    !is_identifier(levels.len(), row) && !levels.contains(&column.text(row))
}

fn note(table: &Table, row: usize) -> Option<String> {
    let mut columns = table.columns();
    let first = columns.next().filter(|first| first.is_word(row))?;
    let text = first.text(row);
    let is_shorter = |above| !first.is_word(above) || first.text(above).len() < text.len();
    (columns.all(|column| column.text(row).is_empty())
        && text.contains([' ', ':'])
        && (0..row).all(is_shorter))
    .then(|| format!("has only {}, like a note", quoted(&text)))
}
