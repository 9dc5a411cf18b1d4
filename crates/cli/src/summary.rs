//! Facts as a short page for people.

use std::io::{self, Write};

use mercer_workflow::Facts;
use serde_json::Value;

/// The most items of a list, and the most rows of a matrix, to show.
const SHOWN: usize = 10;

pub(crate) fn write(facts: &Facts, out: &mut dyn Write) -> io::Result<()> {
    let is_news = |(name, value): &&(&str, Value)| {
        !value.is_null() && (*name, value.as_u64()) != ("dropped_rows", Some(0))
    };
    let margin = facts.iter().filter(is_news).map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, value) in facts.iter().filter(is_news) {
        let mut label = name.replace('_', " ");
        for line in lines(value) {
            writeln!(out, "{:margin$}  {line}", std::mem::take(&mut label))?;
        }
    }
    facts.page().map_or(Ok(()), |page| writeln!(out, "\n{page}"))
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
    let cells = |row: &Value| row.as_array().into_iter().flatten().map(cell).collect::<Vec<_>>();
    let rows: Vec<_> = rows.iter().map(cells).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let aligned = |(column, cell): (usize, &String)| format!("{cell:>0$}", width(column));
    rows.iter()
        .map(|row| row.iter().enumerate().map(aligned).collect::<Vec<_>>().join("  "))
        .collect()
}

fn cell(value: &Value) -> String {
    match value {
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        Value::String(text) => text.replace(char::is_control, " "),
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
