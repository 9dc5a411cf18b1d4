//! A batch of lines is cut into pieces, which are parsed side by side.

use rayon::prelude::*;

use super::records::{Next, Records, line_len};
use crate::cells::Cells;

const BYTES: usize = 1 << 17;

/// What the rows must be like.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) separator: u8,
    pub(super) width: usize,
    /// How many rows of another width may yet turn out to be notes at the end.
    pub(super) most_ragged: usize,
}

/// Parsed rows. A piece is used again for later batches, so that its memory stays at hand.
#[derive(Default)]
pub(super) struct Piece {
    pub(super) cells: Cells,
    /// For each row, the number of the piece's lines before it.
    pub(super) lines: Vec<usize>,
    /// The rows of another width, and that width. They are cut or padded to the right one.
    pub(super) ragged: Vec<(usize, usize)>,
    pub(super) line_count: usize,
    /// The bytes from a record with an open quote to the end.
    unread: usize,
}

impl Piece {
    fn parse(&mut self, text: &[u8], rules: Rules) {
        self.cells.resize(0);
        self.lines.clear();
        self.ragged.clear();
        self.unread = 0;
        let mut records = Records::new(text, rules.separator);
        while self.ragged.len() <= rules.most_ragged {
            match records.next(&mut self.cells) {
                Next::Record { len, line } => {
                    if len != rules.width {
                        self.ragged.push((self.lines.len(), len));
                        self.cells.resize((self.lines.len() + 1) * rules.width);
                    }
                    self.lines.push(line);
                }
                Next::OpenQuote => {
                    self.unread = text.len() - records.at;
                    break;
                }
                Next::End => break,
            }
        }
        self.line_count = records.line;
    }
}

/// Parses a batch into `pieces`, and gives the length of its end that is inside a quote.
pub(super) fn parse(batch: &[u8], rules: Rules, pieces: &mut Vec<Piece>) -> usize {
    let mut bounds = vec![0];
    while let Some(&start) = bounds.last().filter(|&&start| start < batch.len()) {
        let near = batch.len().min(start + BYTES);
        bounds.push(near + line_len(&batch[near..]));
    }
    pieces.resize_with(bounds.len() - 1, Piece::default);
    let texts = bounds.par_windows(2).map(|bounds| &batch[bounds[0]..bounds[1]]);
    pieces.par_iter_mut().zip(texts).for_each(|(piece, text)| piece.parse(text, rules));

    let Some(cut) = pieces.iter().position(|piece| piece.unread > 0) else { return 0 };
    // That cut fell inside a quoted cell, so the pieces after it were misread.
    let start = bounds[cut + 1] - pieces[cut].unread;
    pieces.resize_with(cut + 2, Piece::default);
    pieces[cut + 1].parse(&batch[start..], rules);
    pieces[cut + 1].unread
}
