//! Totals and notes below a table, which would otherwise pass for data.

use mercer_core::Result;

use crate::spelling::{self, quoted};
use crate::table::Form;
use crate::{Column, Table};

/// How many of the last rows are looked at.
pub(super) const MOST_ROWS: usize = 8;

const SUMMARIES: [&str; 11] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "average",
    "mean",
    "totaal",
    "totale",
    "summe",
    "gesamt",
    "合計",
];

pub(super) fn refuse(table: &Table) -> Result<()> {
    if !matches!(table.contents.form, Form::Text { .. } | Form::Sheet) || table.width() < 2 {
        return Ok(());
    }
    for row in table.len().saturating_sub(MOST_ROWS).max(2)..table.len() {
        if let Some(reason) = summary(table, row).or_else(|| note(table, row)) {
            return Err(table.fault(format!(
                "{} {reason}; use --skip-last {} to leave out the rows from there on, or \
                 --skip-last 0 if they are data",
                table.place(row),
                table.len() - row
            )));
        }
    }
    Ok(())
}

fn summary(table: &Table, row: usize) -> Option<String> {
    let filled = || table.columns().filter(|column| !column.is_missing(row));
    let label = filled().find(|column| column.is_word(row));
    if let Some(column) = label
        && SUMMARIES.contains(&spelling::folded(&column.text(row)).trim_end_matches(':'))
        && (0..row).all(|above| column.text(above) != column.text(row))
    {
        return Some(format!("has {}, like a row of totals", quoted(&column.text(row))));
    }
    // In a short table, or in a single full column, a sum may be chance.
    let numbers = || filled().filter(|column| column.number(row).abs() > 0.0);
    let count = numbers().count();
    let is_odd = count > 1 || (count == 1 && filled().count() < table.width());
    (row > 4 && is_odd && numbers().all(|column| is_sum(column, row)))
        .then(|| "holds the sums of the columns".into())
}

fn is_sum(column: Column<'_>, row: usize) -> bool {
    let total = column.number(row);
    // A total outdoes its parts, which a glance at the nearest rows usually denies.
    let parts = || (0..row).rev().map(|above| column.number(above)).filter(|part| !part.is_nan());
    parts().all(|part| part.abs() < total.abs())
        && (parts().sum::<f64>() - total).abs() <= 1e-6 * total.abs()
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
