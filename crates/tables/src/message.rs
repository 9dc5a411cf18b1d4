//! Users' text inside error messages.

use unicode_normalization::UnicodeNormalization;

use crate::spelling::folded;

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

/// The name that was probably meant, as an aside.
pub(crate) fn suggestion(wanted: &str, names: &[String]) -> String {
    // Longer text is not typed, and would be slow to compare.
    let key = |name: &str| -> String {
        folded(name).nfd().filter(|c| c.is_alphanumeric()).take(64).collect()
    };
    let wanted = key(wanted);
    let likeness = |name: &String| strsim::jaro(&wanted, &key(name));
    let scored = names.iter().rev().map(|name| (likeness(name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((0.8.., name)) => format!(" (did you mean {}?)", quoted(name)),
        _ => String::new(),
    }
}

/// A message for a name that is not among the names of some sort of thing.
pub(crate) fn absent(thing: &str, wanted: &str, names: &[String]) -> String {
    let (name, suggestion) = (quoted(wanted), suggestion(wanted, names));
    format!("there is no {thing} {name}{suggestion}; the {thing}s are {}", listed(names))
}
