//! Where a table starts in a text file or on a sheet, judged from its first rows.

use std::collections::{HashMap, HashSet};

use super::{Fault, Header};
use crate::message::quoted;
use crate::spelling::{is_figure, is_missing};
use crate::table::Form;

/// How many rows are judged.
pub(super) const SAMPLE: usize = 200;

/// A row that is not blank.
pub(super) struct Record {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

pub(super) struct Layout {
    pub(super) names: Option<Vec<String>>,
    /// The line that sets the width.
    pub(super) line: usize,
    pub(super) width: usize,
    /// How many records come before the data.
    pub(super) skipped: usize,
}

impl Record {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Whether it has a word above numbers.
    pub(super) fn names_any(&self, numeric: &[bool]) -> bool {
        self.words_above(numeric).next().is_some()
    }

    pub(super) fn words_above(&self, numeric: &[bool]) -> impl Iterator<Item = &String> {
        self.above(numeric).filter(|cell| !is_figure(cell) && !is_missing(cell))
    }

    fn names_all(&self, numeric: &[bool]) -> bool {
        self.names_any(numeric) && !self.above(numeric).any(|cell| is_figure(cell))
    }

    fn above(&self, numeric: &[bool]) -> impl Iterator<Item = &String> {
        self.cells.iter().zip(numeric).filter(|&(_, &numeric)| numeric).map(|(cell, _)| cell)
    }
}

pub(super) fn find(records: &[Record], header: Header, form: Form) -> Result<Layout, Fault> {
    let width = usual_width(records).ok_or("the file is empty")?;
    let mut skipped = comments(records, width, header);
    if matches!(header, Header::Expected | Header::Optional) {
        skipped += titles(&records[skipped..], width);
    }
    let (first, below) = records[skipped..].split_first().ok_or("the file has only comments")?;
    let names = Record { line: first.line, cells: names(first, below, width, form) };
    if header == Header::Expected && names.filled() == 1 && names.cells.len() > 1 {
        refuse_title(&names, below, form)?;
    }
    if header == Header::Expected && names.cells.len() == 1 {
        refuse_packed_rows(&names, below, form)?;
    }
    Ok(match header.is_in(&names, below, form)? {
        true => Layout {
            line: first.line,
            width: names.cells.len(),
            names: Some(names.cells),
            skipped: skipped + 1,
        },
        false => Layout { names: None, line: first.line, width: first.cells.len(), skipped },
    })
}

/// The commonest number of cells below any comments, or the earliest of several.
fn usual_width(records: &[Record]) -> Option<usize> {
    let is_plain = |record: &Record| record.cells[0].split(' ').next() != Some("#");
    let records = &records[records.iter().position(is_plain).unwrap_or(0)..];
    let mut counts = HashMap::<usize, usize>::new();
    records.iter().for_each(|record| *counts.entry(record.cells.len()).or_default() += 1);
    records.iter().rev().map(|record| record.cells.len()).max_by_key(|width| counts[width])
}

/// The cells of a column, in the records of the right width.
pub(super) fn column(records: &[Record], width: usize, at: usize) -> impl Iterator<Item = &str> {
    let whole = records.iter().filter(move |record| record.cells.len() == width);
    whole.map(move |record| record.cells[at].as_str())
}

/// Which columns hold mostly numbers.
pub(super) fn numeric(records: &[Record], width: usize) -> Vec<bool> {
    let is_numeric = |at| {
        let present = || column(records, width, at).filter(|cell| !is_missing(cell));
        2 * present().filter(|cell| is_figure(cell)).count() >= present().count().max(1)
    };
    (0..width).map(is_numeric).collect()
}

/// How many of the first records are `# comments` or Excel's `sep=`. The last may be a header.
fn comments(records: &[Record], width: usize, header: Header) -> usize {
    let is_comment = |Record { cells, .. }: &&Record| {
        let is_spaced = cells[0].starts_with("# ");
        cells[0].starts_with("sep=")
            || is_spaced
            || (cells[0].starts_with('#') && cells.len() != width)
    };
    let count = records.iter().take_while(is_comment).count();
    let Some((last, [next, below @ ..])) = records[count.saturating_sub(1)..].split_first() else {
        return 0;
    };
    let fits = count > 0
        && (last.filled() - usize::from(last.cells[0] == "#") == width
            || (last.cells.len() == width && 2 * last.filled() > width));
    let is_header = fits
        && header != Header::Absent
        && last.cells[0].starts_with('#')
        && !next.names_any(&numeric(below, width));
    count - usize::from(is_header)
}

/// How many records stand above a row that is surely the header: it names every column that is in
/// use, except perhaps an index, and it has only words above numbers.
fn titles(records: &[Record], width: usize) -> usize {
    let is_used = |&at: &usize| {
        2 * column(records, width, at).filter(|cell| !cell.is_empty()).count() > records.len()
    };
    let used: Vec<_> = (1..width).filter(is_used).collect();
    let is_full = |Record { cells, .. }: &Record| {
        cells.len() == width && used.iter().all(|&at| !cells[at].is_empty())
    };
    let Some(count @ 1..) = records.iter().position(is_full) else { return 0 };
    let is_title = |record: &Record| {
        record.cells.len() != width || record.filled() <= used.len().div_ceil(2).max(2)
    };
    let is_header = records[count].names_all(&numeric(&records[count + 1..], width));
    if is_header && records[..count].iter().all(is_title) { count } else { 0 }
}

/// The first record as a header, fitted to the rows where it is plain how.
fn names(first: &Record, below: &[Record], width: usize, form: Form) -> Vec<String> {
    let mut names = first.cells.clone();
    if names.len() == width + 1 && names[0] == "#" {
        names.remove(0);
    } else if let Some(name) = names[0].strip_prefix("# ").filter(|name| !name.contains(' ')) {
        names[0] = name.into();
    }
    let is_void = |at| column(below, width, at).all(str::is_empty);
    let is_index = || {
        let mut seen = HashSet::new();
        column(below, width, 0).all(|cell| seen.insert(cell))
    };
    if names.iter().skip(width).all(String::is_empty) && (names.len()..width).all(is_void) {
        // Only the header, or only the rows, end in a separator.
        names.resize(width, String::new());
    } else if names.len() + 1 == width
        && width > 2
        && form != (Form::Text { separator: b',' })
        && is_index()
    {
        // R's `write.table` puts nothing above the names of the rows.
        names.insert(0, String::new());
    }
    names
}

/// A spreadsheet that expects another separator puts each line of a CSV file into one cell.
fn refuse_packed_rows(first: &Record, below: &[Record], form: Form) -> Result<(), Fault> {
    let name = &first.cells[0];
    let separates = |&mark: &char| {
        let count = name.matches(mark).count();
        count > 0 && column(below, 1, 0).all(|cell| cell.matches(mark).count() >= count)
    };
    match [',', ';'].into_iter().find(separates) {
        Some(mark) if !is_figure(name) && !name.contains(", ") && !below.is_empty() => Err(format!(
            "{} and the rows below each have a single cell with {mark:?} inside; split them into \
             columns, or use --header if there is just one",
            form.place(first.line)
        )
        .into()),
        _ => Ok(()),
    }
}

fn refuse_title(first: &Record, below: &[Record], form: Form) -> Result<(), Fault> {
    let width = first.cells.len();
    let is_used = |at| column(below, width, at).any(|cell| !cell.is_empty());
    if first.cells[0].is_empty() || !(1..width).any(is_used) {
        return Ok(());
    }
    let (place, title, line) = (form.place(first.line), quoted(&first.cells[0]), first.line);
    Err(format!("{place} has only {title}, like a title; leave it out with --skip {line}").into())
}
