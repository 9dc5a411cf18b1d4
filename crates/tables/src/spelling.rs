//! What the text of a cell means.

use std::borrow::Cow;
use std::collections::HashSet;

use jiff::fmt::strtime::BrokenDownTime;
use unicode_normalization::UnicodeNormalization;

use crate::Mark;

/// Letter case matters here: `Na` is sodium, and `None` is a common category.
pub(crate) const MISSING: [&str; 26] = [
    "", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "#N/A", "#NA", "<NA>", "NaN", "nan",
    "NAN", "-nan", "-NaN", "NaT", "NULL", "Null", "null", "\\N", "?", "#NV", "#N/D", "#N/B",
    "#Н/Д",
];

/// What stands in for a formula that was saved without its value.
pub(crate) const UNCALCULATED: &str = "#FORMULA!";

/// What stands in for a list or for binary data.
pub(crate) const NOT_A_VALUE: &str = "#OBJECT!";

/// A cell without the padding around it, with its accents composed and no non-breaking spaces.
pub(crate) fn tidy(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\0' || c == '\u{feff}');
    match cell.is_ascii() {
        true => cell.into(),
        false => cell.nfc().map(|c| if c == '\u{a0}' { ' ' } else { c }).collect(),
    }
}

pub(crate) fn is_missing(text: &str) -> bool {
    MISSING.contains(&text)
}

pub(crate) fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

/// A number with this decimal mark, whose thousands may be set apart by the other mark, by spaces or
/// by apostrophes.
pub(crate) fn figure(text: &str, mark: Mark) -> Option<f64> {
    let (mark, other) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
    let size = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    if !size.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
        return None;
    }
    let (whole, fraction) = size.split_at(size.find(mark).unwrap_or(size.len()));
    let gap = whole.chars().find(|&c| c == other || " '’\u{2009}\u{202f}".contains(c));
    let digits = match gap.and_then(|gap| Some((gap, whole.split_once(gap)?))) {
        Some((gap, (first, rest))) => {
            let is_group = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
            let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
            let goes_on = rest.split(gap).all(|group| group.len() == 3 && is_group(group));
            (starts_well && is_group(first) && goes_on).then(|| whole.replace(gap, ""))?
        }
        None => whole.into(),
    };
    let size = number(&(digits + &fraction.replacen(mark, ".", 1)))?;
    Some(if text.starts_with(['-', '−']) { -size } else { size })
}

/// Whether text is a number under either decimal mark.
pub(crate) fn is_figure(text: &str) -> bool {
    number(text)
        .or_else(|| figure(text, Mark::Point))
        .or_else(|| figure(text, Mark::Comma))
        .is_some()
}

/// Why a word that stands for no value at all is there.
pub(crate) fn failure(word: &str) -> Option<&'static str> {
    match word {
        UNCALCULATED => Some(
            "stands for a formula that was saved without its value; open the workbook in a \
             spreadsheet and save it again",
        ),
        NOT_A_VALUE => Some("stands for a list or binary data; leave the column out with --drop"),
        // Each language has its own, such as `#VALUE!`, `#WERT!` and `#¿NOMBRE?`.
        _ if word.starts_with('#')
            && word.ends_with(['!', '?'])
            && word.contains(char::is_uppercase)
            && !word.contains(|c: char| c.is_lowercase() || c == ' ') =>
        {
            Some("is a spreadsheet's error; correct it, or give it to --na if the value is missing")
        }
        _ => None,
    }
}

/// A whole number, exact even where an `f64` is not.
pub(crate) fn integer(text: &str) -> Option<i128> {
    let whole = || number(text).filter(|value| value.fract() == 0.0 && value.abs() < 1e18);
    text.parse().ok().or_else(|| whole().map(|value| value as i128))
}

/// The one spelling that `1`, `+1` and `1.0` share.
pub(crate) fn canonical(text: &str) -> Option<String> {
    integer(text).map(|whole| whole.to_string()).or_else(|| Some(number(text)?.to_string()))
}

/// Whether a word is a quantity in a form that is not read, such as `$12`, `3 kg` or a doubtful date.
/// Ranges (`18-25`), names (`3rd`, `A4`) and coded answers (`1 - agree`) are not.
fn is_formatted_quantity(word: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).count();
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
    let figures = |text: &str| digits(text) > 0 && letters(text) == 0;
    let plain = |text: &str| number(text.trim()).is_some();
    let is_range = word.split_once(['-', '–']).is_some_and(|(low, high)| plain(low) && plain(high));
    let answer = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_coded = [" - ", " – ", " = ", ". ", ") ", ": "].iter().any(|joint| {
        answer.strip_prefix(joint).is_some_and(|label| letters(label) > 0 && digits(label) == 0)
    });
    if is_range || is_coded {
        return false;
    }
    let leading = word.split(char::is_whitespace).next().unwrap_or_default();
    let with_unit = || plain(word.trim_end_matches(char::is_alphabetic)) && word.contains('.');
    let timestamp = || word.contains(':') && digits(word) >= 8;
    let misspelt = || word.replace(',', ".").parse::<f64>().is_ok();
    figures(leading)
        || figures(word)
        || with_unit()
        || timestamp()
        || misspelt()
        || is_money(word)
        || is_like_date(word)
}

/// Whether a word is an amount after the letters of a currency, as in `R$ 12` and `CHF 3.50`.
fn is_money(word: &str) -> bool {
    let amount = word.trim_start_matches(char::is_alphabetic);
    let has_cents = || amount.rsplit_once(['.', ',']).is_some_and(|(_, cents)| cents.len() == 2);
    match amount.strip_prefix('$') {
        Some(amount) => is_figure(amount.trim()),
        None => {
            word.len() - amount.len() <= 3
                && amount.strip_prefix(' ').is_some_and(is_figure)
                && has_cents()
        }
    }
}

/// Whether words are formatted quantities, but perhaps for one stray spelling among several of them.
pub(crate) fn are_formatted_quantities<'a>(words: impl Iterator<Item = Cow<'a, str>>) -> bool {
    let (mut quantities, mut stray) = (HashSet::new(), None);
    for word in words {
        if stray.as_ref() == Some(&word) {
            continue;
        } else if is_formatted_quantity(&word) {
            quantities.insert(word);
        } else if stray.replace(word).is_some() {
            return false;
        }
    }
    stray.is_none() || quantities.len() > 3
}

/// Whether text starts like a date, valid or not.
pub(crate) fn is_like_date(text: &str) -> bool {
    let day = text.split([' ', 'T']).next().unwrap_or_default();
    let is_field = |field: &str| field.len() <= 4 && field.parse::<u16>().is_ok();
    let is_month = |field: &str| BrokenDownTime::parse("%b", field).is_ok();
    ['-', '/', '.'].iter().any(|&mark| {
        let mut fields = day.split(mark);
        matches!([(); 4].map(|()| fields.next()), [Some(a), Some(b), Some(c), None]
            if is_field(a) && is_field(c) && (is_field(b) || is_month(b)))
    })
}

/// What is left of a word without the differences that a reader would overlook.
pub(crate) fn folded(word: &str) -> String {
    let is_visible = |c: &char| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}');
    let plain = word.nfkc().filter(is_visible).collect::<String>().to_lowercase();
    plain.trim_end_matches('.').split_whitespace().collect::<Vec<_>>().join(" ")
}
