//! Totals and notes below a table, which would otherwise pass for data.

use mercer_core::Result;

use crate::spelling::{self, quoted};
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
        let found = labelled_summary(table, row).or_else(|| bare_sums(table, row));
        if let Some(reason) = found.or_else(|| note(table, row)) {
            return Err(table.fault(format!(
                "{} {reason}; use --skip-last {} to leave out the rows from there on, or \
                 --skip-last 0 if all are data",
                table.place(row),
                table.len() - row + skipped
            )));
        }
    }
    Ok(())
}

/// The columns in which a row has a number other than 0.
fn amounts(table: &Table, row: usize) -> impl Iterator<Item = Column<'_>> {
    table.columns().filter(move |column| column.number(row).abs() > 0.0 && !column.holds_dates())
}

fn above(column: Column<'_>, row: usize) -> impl Iterator<Item = f64> {
    (0..row).map(move |row| column.number(row)).filter(|number| !number.is_nan())
}

fn is_near(cell: f64, expected: f64, tolerance: f64) -> bool {
    (cell - expected).abs() <= tolerance * cell.abs()
}

/// A word such as `average` may also be a category, so the numbers must bear it out, if roughly.
fn labelled_summary(table: &Table, row: usize) -> Option<String> {
    let column = table.columns().find(|column| column.is_word(row))?;
    let (label, folded) = (column.text(row), spelling::folded(&column.text(row)));
    let word = folded.trim_end_matches(':');
    let is_sum = |column: Column<'_>| is_near(column.number(row), above(column, row).sum(), 0.01);
    // Subtotals above it double the sum.
    let is_greatest =
        |column: Column<'_>| row > 4 && above(column, row).all(|part| part < column.number(row));
    let is_mean = |column: Column<'_>| {
        let mean = above(column, row).sum::<f64>() / above(column, row).count() as f64;
        is_near(column.number(row), mean, 0.05)
    };
    let amounts = || amounts(table, row);
    let agrees = match word {
        _ if TOTALS.contains(&word) => amounts().any(is_sum) || amounts().all(is_greatest),
        _ => MEANS.contains(&word) && amounts().all(is_mean),
    };
    (agrees && (0..row).all(|above| column.text(above) != label))
        .then(|| format!("has {}, like a row of totals", quoted(&label)))
}

/// In a short table, or in a single column of a full row, a sum may be chance.
fn bare_sums(table: &Table, row: usize) -> Option<String> {
    let count = amounts(table, row).count();
    let has_gaps = table.columns().any(|column| column.is_missing(row));
    let is_sum = |column: Column<'_>| is_near(column.number(row), above(column, row).sum(), 1e-6);
    ((5..LONGEST_SUMMED).contains(&row)
        && (count > 1 || (count == 1 && has_gaps))
        && amounts(table, row).all(is_sum))
    .then(|| "holds the sums of the columns".into())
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
