//! What to tell the user about a word where a number should be.

use crate::Mark;
use crate::spelling::{self, figure};

/// The rest of a sentence that starts with the word. `advice` serves where nothing better is known.
pub(crate) fn explain(word: &str, among_dates: bool, advice: &str) -> String {
    let as_number = (figure(word, Mark::Point), figure(word, Mark::Comma));
    match (spelling::failure(word), as_number) {
        (Some(failure), _) => failure.into(),
        _ if among_dates && !spelling::is_like_date(word) => format!("is not a date; {advice}"),
        (_, (Some(point), Some(comma))) if point != comma => {
            format!("may be {point} or {comma}; say which with --decimal point or --decimal comma")
        }
        (_, (Some(_), None) | (None, Some(_))) => {
            format!("does not have the decimal mark of the other numbers; {advice}")
        }
        _ if spelling::is_like_date(word) => format!(
            "is not a date that can be read in just one way; give the order with --dates dmy or \
             --dates mdy and the year in full, or {advice}"
        ),
        _ if word.contains([';', '\t', '|'])
            || word.split(' ').filter(|part| spelling::is_figure(part)).count() > 1 =>
        {
            format!("looks like several cells; give the --separator, or {advice}")
        }
        _ if word.contains(|c: char| c.is_ascii_digit()) => {
            format!("is not a plain, finite number; {advice}")
        }
        _ => format!("is not a plain, finite number; {advice}; --na makes a word mean missing"),
    }
}
