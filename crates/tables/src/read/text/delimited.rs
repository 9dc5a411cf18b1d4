//! CSV and its kin. The file is never held whole: while one batch is parsed, the next is read and the
//! last is stored.

use super::Input;
use super::piece::{self, Piece, Rules};
use super::records::{Next, Records};
use crate::cells::Cells;
use crate::read::grid::Grid;
use crate::read::layout::{self, Layout, Record};
use crate::read::limits::{self, LONGEST_ROW};
use crate::read::{Fault, Reading, footer};
use crate::table::{Contents, Form};

/// The layout of a wide file is judged from fewer rows: those that start within this many bytes.
const SAMPLE_BYTES: usize = 1 << 18;

pub(super) fn read(mut input: Input, separator: u8, reading: &Reading) -> Result<Contents, Fault> {
    let form = Form::Text { separator };
    untab(&mut input.batch, separator);
    let (sample, ends) = sample(&input, separator)?;
    let layout = layout::find(&sample, reading.header, form)?;
    let (start, lines) = layout.skipped.checked_sub(1).map_or((0, 0), |last| ends[last]);
    let Input { mut batch, line, mut rest, mut size } = input;
    batch.drain(..start);

    let skip_last = reading.skip_last.unwrap_or(0);
    let most_ragged = skip_last.max(footer::MOST_ROWS);
    let rules = Rules { separator, width: layout.width, most_ragged };
    let mut rows = Rows { grid: Grid::new(rules.width), line: line + lines, ragged: Vec::new() };
    let (mut next, mut parsed, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
    let unread = loop {
        let (read, (stored, unread)) = rayon::join(
            || rest.next(&mut next),
            || {
                rayon::join(
                    || rows.store(&parsed, rules),
                    || piece::parse(&batch, rules, &mut pieces),
                )
            },
        );
        stored.and(read)?;
        std::mem::swap(&mut parsed, &mut pieces);
        if let Some(size) = size.take().filter(|_| !next.is_empty()) {
            rows.grid.reserve(expected_rows(&parsed, batch.len() - unread, size))?;
        }
        if next.is_empty() || unread > LONGEST_ROW || rows.ragged.len() > most_ragged {
            break unread;
        }
        untab(&mut next, separator);
        next.splice(..0, batch.drain(batch.len() - unread..));
        std::mem::swap(&mut batch, &mut next);
    };
    rows.store(&parsed, rules)?;
    rows.refuse_ragged(&layout, rules, skip_last)?;
    if unread > 0 {
        return Err(open_quote(rows.line + 1));
    }
    Ok(rows.grid.finish(layout.names, form, reading))
}

/// The number of bytes and of lines up to the end of a record.
type End = (usize, usize);

/// The first records, and where each ends.
fn sample(input: &Input, separator: u8) -> Result<(Vec<Record>, Vec<End>), Fault> {
    let (mut records, mut cells) = (Records::new(&input.batch, separator), Cells::default());
    let (mut sample, mut ends) = (Vec::new(), Vec::new());
    while sample.len() < layout::SAMPLE && (sample.len() < 3 || records.at < SAMPLE_BYTES) {
        cells.resize(0);
        match records.next(&mut cells) {
            Next::Record { len, line } => {
                limits::check_width(len)?;
                let cells = (0..len).map(|offset| cells.spelling(offset).into()).collect();
                sample.push(Record { line: input.line + line + 1, cells });
                ends.push((records.at, records.line));
            }
            Next::OpenQuote if sample.is_empty() => {
                return Err(open_quote(input.line + records.line + 1));
            }
            Next::OpenQuote | Next::End => break,
        }
    }
    Ok((sample, ends))
}

/// Between columns that spaces separate, a tab is one more space.
fn untab(text: &mut [u8], separator: u8) {
    if separator == b' ' {
        text.iter_mut().for_each(|byte| *byte = if *byte == b'\t' { b' ' } else { *byte });
    }
}

/// How many rows a file of this size has, if all of it is like its first bytes.
fn expected_rows(first: &[Piece], bytes: usize, size: u64) -> usize {
    let rows: usize = first.iter().map(|piece| piece.lines.len()).sum();
    (rows as f64 * size as f64 / bytes.max(1) as f64) as usize
}

fn open_quote(line: usize) -> Fault {
    format!("line {line} opens a quote that is not closed").into()
}

/// The rows so far.
struct Rows {
    grid: Grid,
    line: usize,
    /// The rows of another width, and that width.
    ragged: Vec<(usize, usize)>,
}

impl Rows {
    fn store(&mut self, pieces: &[Piece], rules: Rules) -> Result<(), Fault> {
        for piece in pieces {
            if self.ragged.len() > rules.most_ragged {
                break;
            }
            let before = self.grid.len();
            self.grid.reserve(before + piece.lines.len())?;
            self.grid.cells.append(&piece.cells);
            self.grid.lines.extend(piece.lines.iter().map(|line| self.line + line + 1));
            self.ragged.extend(piece.ragged.iter().map(|&(row, len)| (before + row, len)));
            self.line += piece.line_count;
        }
        Ok(())
    }

    fn refuse_ragged(&self, layout: &Layout, rules: Rules, skip_last: usize) -> Result<(), Fault> {
        let Some(&(row, found)) = self.ragged.first() else { return Ok(()) };
        let (from_end, is_whole) = (self.grid.len() - row, self.ragged.len() <= rules.most_ragged);
        if is_whole && from_end <= skip_last {
            return Ok(());
        }
        let (line, Layout { line: first, width, .. }) = (self.grid.lines[row], layout);
        let separator = char::from(rules.separator);
        let advice = match row {
            0 => format!(
                "leave a title out with --skip {first}, or give the --separator if it is not \
                 {separator:?}, as with decimal commas"
            ),
            _ if is_whole && from_end == self.ragged.len() => {
                format!("complete it, or leave notes at the end out with --skip-last {from_end}")
            }
            _ => format!("look for a lost cell, or a {separator:?} that needs quotes"),
        };
        Err(format!("line {line} has {found} cells, but line {first} has {width}; {advice}").into())
    }
}
