use csv_core::{ReadFieldResult, ReaderBuilder};

use super::decimal;
use crate::cells::Cells;
use crate::style::Style;

/// A walk over the records of UTF-8 text that ends in a line break.
pub(super) struct Records<'a> {
    text: &'a [u8],
    /// Where the next record starts, and how many lines come before it.
    pub(super) at: usize,
    pub(super) line: usize,
    separator: u8,
    /// Slow to build, and most pieces of a file need none.
    quotes: Option<csv_core::Reader>,
    unquoted: Vec<u8>,
}

pub(super) enum Next {
    /// A record that is not blank, with its number of cells and the number of lines before it.
    Record {
        len: usize,
        line: usize,
    },
    /// A record that opens a quote and does not close it. The walk stays at its start.
    OpenQuote,
    End,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a [u8], separator: u8) -> Self {
        Self { text, at: 0, line: 0, separator, quotes: None, unquoted: Vec::new() }
    }

    /// Adds the next record to `cells`.
    pub(super) fn next(&mut self, cells: &mut Cells) -> Next {
        let before = cells.len();
        while self.at < self.text.len() {
            let (start, line) = (self.at, self.line);
            let Some(end) = self.cells(cells) else {
                cells.resize(before);
                self.line = line;
                return Next::OpenQuote;
            };
            self.at = end + if self.text[end..].starts_with(b"\r\n") { 2 } else { 1 };
            self.line += 1;
            let styles = &cells.text.styles[before..];
            // `""` is how a single column shows a missing value.
            if styles.iter().any(|&style| style != Style::EMPTY)
                || (styles.len() == 1 && self.text[start] == b'"')
            {
                return Next::Record { len: styles.len(), line };
            }
            cells.resize(before);
        }
        Next::End
    }

    /// Adds the cells up to the end of the line, and gives its position.
    fn cells(&mut self, cells: &mut Cells) -> Option<usize> {
        let (text, separator, mut at) = (self.text, self.separator, self.at);
        let other_mark = if separator == b',' { b'.' } else { b',' };
        loop {
            while text[at] == b' ' {
                at += 1;
            }
            match decimal::prefix(text, at, other_mark) {
                Some((number, style, len))
                    if text[at + len] == separator || is_line_break(text[at + len]) =>
                {
                    cells.push_styled(number, style);
                    at += len;
                }
                _ if separator == b' ' && is_line_break(text[at]) => {}
                _ => at += self.cell(&text[at..], cells)?,
            }
            if text[at] != separator {
                return Some(at);
            }
            at += 1;
        }
    }

    /// Adds the cell with which `text` starts, and gives its length.
    #[inline(never)]
    fn cell(&mut self, text: &[u8], cells: &mut Cells) -> Option<usize> {
        let (cell, len) = match text[0] {
            b'"' => self.quoted(text)?,
            _ => memchr::memchr3(self.separator, b'\n', b'\r', text).map(|n| (&text[..n], n))?,
        };
        cells.push(str::from_utf8(cell).expect("UTF-8 that is cut at ASCII stays valid"));
        Some(len)
    }

    fn quoted(&mut self, text: &[u8]) -> Option<(&[u8], usize)> {
        let build = || ReaderBuilder::new().delimiter(self.separator).build();
        let quotes = self.quotes.get_or_insert_with(build);
        quotes.reset();
        let (mut read, mut written) = (0, 0);
        loop {
            let (result, more_read, more_written) =
                quotes.read_field(&text[read..], &mut self.unquoted[written..]);
            (read, written) = (read + more_read, written + more_written);
            match result {
                ReadFieldResult::OutputFull if read < text.len() => {
                    self.unquoted.resize(2 * written + 64, 0);
                }
                ReadFieldResult::Field { .. } => break,
                _ => return None,
            }
        }
        let raw = &text[..read - 1];
        let breaks = line_breaks(raw);
        self.line += breaks;
        // The reader lets a stray quote swallow lines, up to one that was meant to open another cell.
        (breaks == 0 || raw.trim_ascii_end().ends_with(b"\""))
            .then_some((&self.unquoted[..written], raw.len()))
    }
}

fn is_line_break(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn line_breaks(text: &[u8]) -> usize {
    memchr::memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n")).count()
}

/// The length of the first line, with its break.
pub(super) fn line_len(text: &[u8]) -> usize {
    let end = memchr::memchr2(b'\n', b'\r', text);
    end.map_or(text.len(), |at| at + if text[at..].starts_with(b"\r\n") { 2 } else { 1 })
}

/// The lines, without their breaks.
pub(super) fn lines(mut text: &[u8]) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let line = text.split_off(..line_len(text)).filter(|line| !line.is_empty())?;
        Some(str::from_utf8(line).expect("UTF-8 that is cut at ASCII stays valid").trim())
    })
}
