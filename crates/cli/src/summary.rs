//! Facts as a short page for people.

use std::io::{self, Write};

use mercer_workflow::{Facts, printable};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

/// The most items of a list, and the most rows of a matrix, to show.
const SHOWN: usize = 10;

/// The facts that have an item for each feature, with their headings in a table of at most so many rows.
const BY_FEATURE: [(&str, &str); 5] = [
    ("features", "feature"),
    ("coefficients", "coefficient"),
    ("standard_errors", "standard error"),
    ("z_values", "z"),
    ("p_values", "p"),
];
const MOST_FEATURES: usize = 100;

pub(crate) fn write(facts: &Facts, out: &mut dyn Write) -> io::Result<()> {
    let by_feature = by_feature(facts);
    let is_news = |(name, value): &&(&str, Value)| {
        let in_table = by_feature.is_some() && BY_FEATURE.iter().any(|(fact, _)| fact == name);
        !in_table && !value.is_null() && (*name, value.as_u64()) != ("dropped_rows", Some(0))
    };
    let margin = facts.iter().filter(is_news).map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, value) in facts.iter().filter(is_news) {
        let mut label = name.replace('_', " ");
        for line in lines(value) {
            writeln!(out, "{:margin$}  {line}", std::mem::take(&mut label))?;
        }
    }
    by_feature
        .as_deref()
        .into_iter()
        .chain(facts.page())
        .try_for_each(|page| writeln!(out, "\n{page}"))
}

/// A single line's coefficients beside their names, if they are few enough to read.
fn by_feature(facts: &Facts) -> Option<String> {
    let list = |name: &str| facts.iter().find(|(fact, _)| *fact == name)?.1.as_array();
    let count = list("coefficients")
        .filter(|all| all.len() <= MOST_FEATURES && !all.iter().any(Value::is_array))?
        .len();
    let columns: Vec<_> =
        BY_FEATURE.iter().filter_map(|&(fact, heading)| Some((heading, list(fact)?))).collect();
    let line = |j: usize| {
        columns.iter().map(|(_, values)| values.get(j).cloned().unwrap_or_default()).collect()
    };
    let header = columns.iter().map(|&(heading, _)| heading.into()).collect();
    Some(table(std::iter::once(header).chain((0..count).map(line))))
}

fn lines(value: &Value) -> Vec<String> {
    let Some(items) = value.as_array() else { return vec![cell(value)] };
    match items.first() {
        Some(Value::Array(row)) if row.iter().any(Value::is_array) => {
            vec![format!("{} (see --json)", items.len())]
        }
        Some(Value::Array(row)) if items.len().max(row.len()) <= SHOWN => grid(items),
        Some(Value::Array(row)) => vec![format!("{} × {} (see --json)", items.len(), row.len())],
        Some(Value::Object(_)) => vec![format!("{} (see --json)", items.len())],
        Some(_) => {
            let shown = items.iter().take(SHOWN).map(cell).collect::<Vec<_>>().join(", ");
            vec![if items.len() > SHOWN {
                format!("{shown}, … ({} in all)", items.len())
            } else {
                shown
            }]
        }
        None => vec!["none".into()],
    }
}

fn grid(rows: &[Value]) -> Vec<String> {
    aligned(rows.iter().map(|row| row.as_array().cloned().unwrap_or_default()), 0)
}

/// Rows that each begin with a name.
pub(crate) fn table(rows: impl Iterator<Item = Vec<Value>>) -> String {
    aligned(rows, 1).join("\n")
}

/// The first `names` columns go to the left, and the others to the right.
fn aligned(rows: impl Iterator<Item = Vec<Value>>, names: usize) -> Vec<String> {
    let rows: Vec<Vec<_>> = rows.map(|row| row.iter().map(cell).collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.width())).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let padded = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if column < names { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
    };
    rows.iter()
        .map(|row| row.iter().enumerate().map(padded).collect::<Vec<_>>().join("  "))
        .collect()
}

fn cell(value: &Value) -> String {
    match value {
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        Value::String(text) => printable(text),
        Value::Number(number) if number.is_f64() => {
            number.as_f64().map(rounded).unwrap_or_default()
        }
        Value::Null => "NA".into(),
        other => other.to_string(),
    }
}

/// Six significant digits, but every digit of a whole part that an `f64` holds, as in a timestamp.
fn rounded(value: f64) -> String {
    let short = format!("{value:.5e}");
    match value.abs() {
        0.0 => "0".into(),
        1e-4..1e5 => short.parse().unwrap_or(value).to_string(),
        1e5..1e15 => format!("{value:.0}"),
        _ => short,
    }
}
