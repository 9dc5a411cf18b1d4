use mercer_linalg_utils::pages::prefer_huge_pages;

use super::{Fault, Reading, dates, limits, notation};
use crate::array::{Array, Numbers, Shape};
use crate::cells::Cells;
use crate::table::{Contents, Form};

/// Rows of cells on their way to a table.
#[derive(Default)]
pub(super) struct Grid {
    pub(super) cells: Cells,
    pub(super) width: usize,
    /// The line on which each row starts, in a file that has lines.
    pub(super) lines: Vec<usize>,
}

impl Grid {
    pub(super) fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len().checked_div(self.width).unwrap_or(0)
    }

    /// Makes room for this many rows in all, if the limits allow them.
    pub(super) fn reserve(&mut self, len: usize) -> Result<(), Fault> {
        let Cells { numbers, text } = &mut self.cells;
        let size = len.saturating_mul(self.width);
        if size > numbers.capacity() || self.width > limits::MOST_COLUMNS {
            limits::check_shape(len, self.width)?;
            let more = size.saturating_sub(numbers.len());
            numbers.try_reserve(more).or_else(|_| numbers.try_reserve_exact(more))?;
            text.styles.try_reserve(more)?;
            prefer_huge_pages(numbers);
            prefer_huge_pages(&text.styles);
        }
        Ok(())
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.cells.resize(len * self.width);
        self.lines.truncate(len);
    }

    /// Settles what can be judged only from a whole column.
    pub(super) fn finish(
        mut self,
        header: Option<Vec<String>>,
        form: Form,
        reading: &Reading,
    ) -> Contents {
        self.truncate(self.len().saturating_sub(reading.skip_last.unwrap_or(0)));
        self.cells.erase(&reading.missing);
        notation::settle(&mut self, reading.decimal, form);
        let dates = dates::settle(&mut self, reading.dates);
        let shape = Shape { len: self.len(), width: self.width, column_major: false };
        let words = self.count(self.cells.words().map(|(offset, _)| offset));
        let codes = if reading.zero_padded { vec![None; self.width] } else { self.codes() };
        let Cells { numbers, text } = self.cells;
        let numbers = Array { numbers: Numbers::F64(numbers), shape };
        Contents { header, numbers, text: Some(text), words, dates, codes, lines: self.lines, form }
    }

    /// For each column of whole numbers, the first row with one like `02134`. Months, days and hours
    /// are often padded to two digits, so a code takes three.
    fn codes(&self) -> Vec<Option<usize>> {
        let mut rows = vec![None; self.width];
        for (offset, text) in self.cells.text.stored() {
            if text.len() > 2 && text.starts_with('0') && text.bytes().all(|it| it.is_ascii_digit())
            {
                rows[offset % self.width].get_or_insert(offset / self.width);
            }
        }
        let is_measured =
            |at: usize| self.cells.numbers[at] < 0.0 || self.cells.numbers[at].fract() > 0.0;
        let of_whole = |(column, row): (usize, Option<usize>)| {
            row.filter(|_| !self.column(column).any(is_measured))
        };
        rows.into_iter().enumerate().map(of_whole).collect()
    }

    /// How many of these cells each column has.
    pub(super) fn count(&self, offsets: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut counts = vec![0; self.width];
        offsets.for_each(|offset| counts[offset % self.width] += 1);
        counts
    }

    /// The offsets of a column's cells.
    pub(super) fn column(&self, column: usize) -> impl Iterator<Item = usize> + use<> {
        (column..self.cells.len()).step_by(self.width)
    }
}
