//! Text files: cells between separators, and LIBSVM's format.

mod decimal;
mod decode;
mod delimited;
mod libsvm;
mod piece;
mod records;
mod separator;

use self::decode::Batches;
use super::source::Source;
use super::{Fault, Reading};
use crate::table::Contents;

/// Text that is being read.
struct Input {
    /// The lines at hand, and how many came before them.
    batch: Vec<u8>,
    line: usize,
    rest: Batches,
    /// The file's size in bytes, if it is known.
    size: Option<u64>,
}

impl Input {
    /// Leaves out some lines, and any batch that is blank.
    fn skip(&mut self, lines: usize) -> Result<(), Fault> {
        while !self.batch.is_empty() && (self.line < lines || self.batch.trim_ascii().is_empty()) {
            let blank = self.batch.trim_ascii().is_empty();
            let mut len = 0;
            while (blank || self.line < lines) && len < self.batch.len() {
                len += records::line_len(&self.batch[len..]);
                self.line += 1;
            }
            self.batch.drain(..len);
            if self.batch.is_empty() {
                self.rest.next(&mut self.batch)?;
            }
        }
        Ok(())
    }
}

pub(super) fn read(source: Source, reading: &Reading) -> Result<Contents, Fault> {
    let rest = Batches::new(source.stream, reading.encoding.as_deref())?;
    let mut input = Input { batch: Vec::new(), line: 0, rest, size: source.size };
    input.rest.next(&mut input.batch)?;
    input.skip(reading.skip)?;
    if input.batch[..records::line_len(&input.batch)].contains(&0) {
        return Err(
            "it is not text, unless it needs --encoding utf-16le or utf-16be; export it as CSV"
                .into(),
        );
    }
    match reading.separator {
        Some(separator) if !separator.is_ascii() || b"\"\r\n.-".contains(&separator) => {
            Err(format!("{:?} cannot be a separator", char::from(separator)).into())
        }
        Some(separator) => delimited::read(input, separator, reading),
        None if libsvm::is_in(&input.batch) => libsvm::read(input, reading),
        None => {
            let separator = separator::of(&input.batch);
            delimited::read(input, separator, reading)
        }
    }
}
