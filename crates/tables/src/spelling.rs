//! What the text of a cell means.

use unicode_normalization::UnicodeNormalization;

/// Letter case matters here: `Na` is sodium, and `None` is a common category.
const MISSING: [&str; 12] =
    ["", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?"];

pub(crate) fn is_missing(text: &str) -> bool {
    MISSING.contains(&text)
}

pub(crate) fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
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

/// Whether a word is a quantity in a form that is not read, such as `1,5`, `$12`, `3 kg` or a date.
/// Ranges (`18-25`) and names (`3rd`, `A4`) are not.
pub(crate) fn is_formatted_quantity(word: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).count();
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
    let figures = |text: &str| digits(text) > 0 && letters(text) == 0;
    let plain = |text: &str| number(text.trim()).is_some();
    if word.split_once(['-', '–']).is_some_and(|(low, high)| plain(low) && plain(high)) {
        return false;
    }
    let leading = word.split(char::is_whitespace).next().unwrap_or_default();
    let with_unit = || plain(word.trim_end_matches(char::is_alphabetic)) && word.contains('.');
    let timestamp = || word.contains(':') && digits(word) >= 8;
    let misspelt = || word.replace(',', ".").parse::<f64>().is_ok();
    figures(leading) || figures(word) || with_unit() || timestamp() || misspelt()
}

/// Whether text starts like a date, valid or not.
pub(crate) fn is_like_date(text: &str) -> bool {
    let day = text.split([' ', 'T']).next().unwrap_or_default();
    let is_field = |field: &str| field.len() <= 4 && field.parse::<u16>().is_ok();
    ['-', '/', '.']
        .iter()
        .any(|&mark| day.split(mark).count() == 3 && day.split(mark).all(is_field))
}

/// What is left of a word without the differences that a reader would overlook.
pub(crate) fn folded(word: &str) -> String {
    let is_visible = |c: &char| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}');
    let plain = word.nfkc().filter(is_visible).collect::<String>().to_lowercase();
    plain.trim_end_matches('.').split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text for a message: quoted, escaped and cut short.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// The first few of some names, for a message.
pub(crate) fn listed(names: &[String]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| quoted(name)).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
