//! The `mercer fit` command that repeats a study's choice, as a POSIX shell reads it.

use std::collections::HashSet;

use mercer_tables::{Column, Missing};

use super::subject::Subject;
use crate::Dataset;

pub(super) fn line(
    subject: &Subject<'_>,
    data: &Dataset<'_>,
    model: &str,
    flags: &[(&str, f64)],
) -> String {
    let features: HashSet<_> = data.features.iter().map(|c| c.name()).collect();
    let dropped: Vec<_> = data.spare_columns().filter(|c| !features.contains(c.name())).collect();
    let is_chosen = !subject.study.roles.columns.is_empty();
    let mut words = match is_chosen || dropped.len() > data.features.len() {
        true => list("--columns", &data.features),
        false => list("--drop", &dropped),
    };
    words.extend(list("--categorical", &subject.declared));

    let preparation = subject.preparation(data);
    let missing: &[&str] = match preparation.missing {
        Missing::Drop => &["--missing", "drop"],
        Missing::Mean => &["--missing", "mean"],
        Missing::Refuse => &[],
    };
    words.extend(missing.iter().map(|&word| word.into()));
    if subject.screening.unlabelled_rows > 0 && preparation.missing != Missing::Drop {
        words.push("--drop-unlabelled".into());
    }
    words.extend(preparation.poly.iter().flat_map(|degree| ["--poly".into(), degree.to_string()]));
    words.push("--scale".into());
    words.extend(settings(flags));
    if subject.study.seed != 0 {
        words.extend(["--seed".into(), subject.study.seed.to_string()]);
    }
    let source = subject.study.source.iter().map(|word| word.as_encoded_bytes());
    let words = source.chain(words.iter().map(String::as_bytes)).map(quoted);
    format!("mercer fit {model} {}", Vec::from_iter(words).join(" "))
}

/// A model's flags and their values.
pub(super) fn settings(flags: &[(&str, f64)]) -> Vec<String> {
    let number = |value: f64| {
        if (1e-6..1e15).contains(&value) { value.to_string() } else { format!("{value:e}") }
    };
    flags.iter().flat_map(|&(flag, value)| [format!("--{flag}"), number(value)]).collect()
}

fn list(flag: &str, columns: &[Column<'_>]) -> Vec<String> {
    match Vec::from_iter(columns.iter().map(|column| column.name())).join(",") {
        names if names.is_empty() => Vec::new(),
        names if names.starts_with('-') => vec![format!("{flag}={names}")],
        names => vec![flag.into(), names],
    }
}

/// One word. What a page or a paste would alter, such as a tab or a carriage return, is spelt out for
/// `printf`.
fn quoted(word: &[u8]) -> String {
    let is_fragile =
        |letter: char| (letter.is_control() || letter.is_whitespace()) && !" \n".contains(letter);
    let spelt = |bytes: &[u8]| match bytes {
        [] => String::new(),
        _ => format!(
            "\"$(printf '{}')\"",
            String::from_iter(bytes.iter().map(|byte| format!("\\{byte:03o}")))
        ),
    };
    let plain = |text: &str| match text {
        "" => String::new(),
        _ => shlex::try_quote(text).expect("a null character is fragile").into(),
    };
    let mut quoted = String::new();
    for chunk in word.utf8_chunks() {
        for run in chunk.valid().split_inclusive(is_fragile) {
            let (text, fragile) = run.split_at(run.trim_end_matches(is_fragile).len());
            quoted.extend([plain(text), spelt(fragile.as_bytes())]);
        }
        quoted += &spelt(chunk.invalid());
    }
    quoted
}
