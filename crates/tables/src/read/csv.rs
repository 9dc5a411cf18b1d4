use std::path::Path;

use csv::{ReaderBuilder, StringRecord};

use super::{Fault, Header};
use crate::array::{Array, Numbers, Shape};
use crate::spelling;
use crate::table::{Contents, Text};

pub(super) fn read(path: &Path, header: Header) -> Result<Contents, Fault> {
    let bytes = std::fs::read(path)?;
    let mut records = Records::new(utf8(&bytes)?);
    loop {
        records.advance()?.then_some(()).ok_or("the file is empty")?;
        if records.cells().any(|cell| !cell.is_empty()) {
            break;
        }
    }
    let (first_line, first) = (records.line, records.cells().collect::<Vec<_>>());
    refuse_other_separators(&first, first_line)?;
    let width = first.len();
    let names = header.is_in(&first).then(|| first.into_iter().map(String::from).collect());

    let (mut text, mut numbers, mut lines) = (Text::new(width), Vec::new(), Vec::new());
    // Spreadsheets end a file with rows of bare commas; anywhere else, those are missing values.
    let mut len = 0;
    let mut more = names.is_none() || records.advance()?;
    while more {
        let (line, found) = (records.line, records.record.len());
        if found != width {
            return Err(format!(
                "line {line} has {found} cells, but line {first_line} has {width}; look for a title \
                 or a note, a lost cell, or a comma that needs quotes"
            )
            .into());
        }
        numbers.extend(records.cells().enumerate().map(|(column, cell)| text.push(column, cell)));
        lines.push(line);
        if width == 1 || records.cells().any(|cell| !cell.is_empty()) {
            len = lines.len();
        }
        more = records.advance()?;
    }
    numbers.truncate(len * width);
    if width == 1 && len > 0 {
        refuse_spaces(text.get(0), lines[0])?;
    }

    let shape = Shape { len, width, column_major: false };
    let numbers = Array { numbers: Numbers::F64(numbers), shape };
    let contents = Contents { header: names, numbers, text: Some(text), lines: Some(lines) };
    header.check(&contents, first_line)?;
    Ok(contents)
}

/// The records that are not blank lines, each with the line on which it starts.
struct Records<'a> {
    file: &'a str,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    start: usize,
    line: usize,
}

impl<'a> Records<'a> {
    fn new(file: &'a str) -> Self {
        let reader =
            ReaderBuilder::new().has_headers(false).flexible(true).from_reader(file.as_bytes());
        Self { file, reader, record: StringRecord::new(), start: 0, line: 1 }
    }

    fn advance(&mut self) -> Result<bool, Fault> {
        loop {
            // The reader's own line numbers are one short after a blank line or a CRLF.
            let before = self.reader.position().byte() as usize;
            if !self.reader.read_record(&mut self.record)? {
                return Ok(false);
            }
            let end = self.reader.position().byte() as usize;
            let raw = self.file[before..end].trim_start_matches(['\r', '\n']);
            self.line += line_breaks(&self.file.as_bytes()[self.start..end - raw.len()]);
            self.start = end - raw.len();
            if raw.contains('"') {
                self.refuse_open_quote(raw)?;
            }
            if !raw.trim().is_empty() {
                return Ok(true);
            }
        }
    }

    /// The reader lets a stray quote swallow the lines that follow it.
    fn refuse_open_quote(&self, raw: &str) -> Result<(), Fault> {
        let is_closed = |cell: &str| raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        match self.record.iter().all(|cell| !cell.contains(['\r', '\n']) || is_closed(cell)) {
            true => Ok(()),
            false => Err(format!("line {} opens a quote that is not closed", self.line).into()),
        }
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(|cell| {
            let trimmed = cell.trim();
            // After a space, the reader takes quotes for text.
            let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            unquoted.filter(|_| !cell.starts_with('"')).map_or(trimmed, str::trim)
        })
    }
}

fn line_breaks(text: &[u8]) -> usize {
    let count = |mark| text.iter().filter(|&&byte| byte == mark).count();
    count(b'\n').max(count(b'\r'))
}

fn utf8(bytes: &[u8]) -> Result<&str, Fault> {
    let valid = match str::from_utf8(bytes).map(|text| (text, text.find('\0'))) {
        Ok((text, None)) => return Ok(text.trim_start_matches('\u{feff}')),
        Ok((_, Some(offset))) => offset,
        Err(error) => error.valid_up_to(),
    };
    let line = 1 + line_breaks(&bytes[..valid]);
    Err(format!("line {line} is not UTF-8 text; save the file as CSV in the UTF-8 encoding").into())
}

fn refuse_other_separators(first: &[&str], line: usize) -> Result<(), Fault> {
    for (separator, name) in [(';', "semicolons"), ('\t', "tabs"), ('|', "bars")] {
        if first.iter().map(|cell| cell.matches(separator).count()).sum::<usize>() >= first.len() {
            return Err(separated_by(name, line));
        }
    }
    Ok(())
}

fn refuse_spaces(cell: &str, line: usize) -> Result<(), Fault> {
    match cell.split_whitespace().filter_map(spelling::number).count() {
        0 | 1 => Ok(()),
        _ => Err(separated_by("spaces", line)),
    }
}

fn separated_by(name: &str, line: usize) -> Fault {
    format!("line {line} is separated by {name}; save the file with commas between the columns")
        .into()
}
