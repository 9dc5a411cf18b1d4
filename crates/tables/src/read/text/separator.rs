use csv_nose::{Quote, Sniffer};

use super::records::{line_len, lines};
use crate::spelling::is_figure;

/// How many lines and bytes the separator is told from.
const LINES: usize = 50;
const BYTES: usize = 1 << 16;

/// What separates the cells. A space stands for any run of spaces and tabs.
pub(super) fn of(text: &[u8]) -> u8 {
    let start = &text[..text.len().min(BYTES)];
    let len = (0..LINES).fold(0, |len, _| len + line_len(&start[len..]));
    let start = String::from_utf8_lossy(&start[..len]);
    let sample: Vec<_> = start
        .split(['\n', '\r'])
        .filter(|line| !line.is_empty())
        .map(|line| with_points(&unpadded(line)))
        .collect();
    if let Some(separator) = b";\t".iter().copied().find(|&mark| is_regular(&sample, mark.into())) {
        return separator;
    }
    let found = Sniffer::new().quote(Quote::Some(b'"')).sniff_bytes(sample.join("\n").as_bytes());
    match found.map(|found| (found.dialect.delimiter, found.num_fields)) {
        Ok((separator @ (b',' | b';' | b'\t' | b'|'), 2..)) => separator,
        _ if is_spaced(text) => b' ',
        _ => b',',
    }
}

/// Whether each line has a mark equally often between cells. Commas beside it are then part of the
/// text, as in `City, State`.
fn is_regular(lines: &[String], mark: char) -> bool {
    let count = |line: &String| -> usize {
        let unquoted = line.trim_matches([mark, ' ']).split('"').step_by(2);
        unquoted.map(|text| text.matches(mark).count()).sum()
    };
    let is_like_first = |line| count(line) == count(&lines[0]);
    lines.len() > 1 && count(&lines[0]) > 0 && lines.iter().all(is_like_first)
}

/// Tabs that all follow another separator only line the cells up.
fn unpadded(line: &str) -> String {
    let pads = |(at, _): (usize, &str)| line[..at].trim_end().ends_with([',', ';', '|']);
    if line.match_indices('\t').all(pads) { line.replace('\t', "") } else { line.into() }
}

/// The sniffer favours commas, so it is not shown those that are plainly decimal marks.
fn with_points(line: &str) -> String {
    let is_inside_number = |(at, _): (usize, &str)| {
        let is_digit = |c: char| c.is_ascii_digit();
        line[..at].ends_with(is_digit) && line[at + 1..].starts_with(is_digit)
    };
    match line.contains([';', '\t', '|']) && line.match_indices(',').all(is_inside_number) {
        true => line.replace(',', "."),
        false => line.into(),
    }
}

/// Whether text that is a single column as CSV has columns between spaces: most lines have several
/// numbers, or have one and as many words as the first.
fn is_spaced(text: &[u8]) -> bool {
    let count = |line: &str| {
        let words = || line.split_ascii_whitespace();
        (words().count(), words().filter(|word| is_figure(word.trim_matches('"'))).count())
    };
    let rows = lines(text).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let counts: Vec<_> = rows.take(LINES).map(count).collect();
    let is_row = |&&(words, numbers): &&(usize, usize)| {
        numbers > 1 || (numbers == 1 && words > 1 && words == counts[0].0)
    };
    2 * counts.iter().filter(is_row).count() >= counts.len().max(1)
}
