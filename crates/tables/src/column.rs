use std::borrow::Cow;
use std::fmt::Display;

use mercer_core::{Classes, Error, Result, check};

use crate::array::Numbers;
use crate::spelling::{self, quoted};
use crate::{Selection, Table};

/// One column of a [`Table`]. Each cell is a number, a word or missing.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    pub(crate) table: &'a Table,
    pub(crate) index: usize,
}

impl PartialEq for Column<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.table, other.table) && self.index == other.index
    }
}

impl<'a> Column<'a> {
    /// Its name.
    pub fn name(self) -> &'a str {
        &self.table.names()[self.index]
    }

    /// Whether the header has an empty cell above it.
    pub fn is_unnamed(self) -> bool {
        self.table.contents.header.as_ref().is_some_and(|header| header[self.index].is_empty())
    }

    /// Whether it has neither a name nor values, as when each line ends in a comma.
    pub fn is_padding(self) -> bool {
        let mut rows = 0..self.table.len();
        match self.table.is_bare_text() {
            true => {
                self.index + 1 == self.table.width() && rows.all(|row| self.text(row).is_empty())
            }
            false => self.is_unnamed() && rows.all(|row| self.is_missing(row)),
        }
    }

    /// A cell as it was spelt.
    pub fn text(self, row: usize) -> Cow<'a, str> {
        let contents = &self.table.contents;
        let offset = contents.numbers.shape.offset(row, self.index);
        match (&contents.text, &contents.numbers.numbers) {
            (Some(text), _) => text.get(offset).into(),
            (None, Numbers::F32(values)) => values[offset].to_string().into(),
            (None, Numbers::F64(values)) => values[offset].to_string().into(),
        }
    }

    /// The values of a column that must have a number in each of these rows.
    pub fn numbers(self, rows: &Selection) -> Result<Vec<f64>> {
        self.refuse_words("correct it")?;
        let numbers: Vec<f64> = rows.iter().map(|row| self.number(row)).collect();
        match numbers.iter().position(|number| number.is_nan() || number.abs() > check::LARGEST) {
            Some(i) if numbers[i].is_nan() => Err(self.missing(rows.get(i), "fill it in")),
            Some(i) => Err(self.too_large(rows.get(i))),
            None => Ok(numbers),
        }
    }

    /// An error about a cell.
    pub fn fault(self, row: usize, message: impl Display) -> Error {
        let (place, name) = (self.table.place(row), quoted(self.name()));
        self.table.fault(format!("{place}, column {name}: {} {message}", quoted(&self.text(row))))
    }

    pub(crate) fn missing(self, row: usize, alternative: &str) -> Error {
        self.fault(row, format!("is a missing value; use --missing drop, or {alternative}"))
    }

    pub(crate) fn too_large(self, row: usize) -> Error {
        self.fault(row, format!("is infinite or above {:e} in size", check::LARGEST))
    }

    /// The value of a cell, or NaN if it is missing or a word.
    pub fn number(self, row: usize) -> f64 {
        self.table.contents.numbers.get(row, self.index)
    }

    /// Whether a cell is missing.
    pub fn is_missing(self, row: usize) -> bool {
        self.number(row).is_nan() && !self.is_word(row)
    }

    pub(crate) fn is_word(self, row: usize) -> bool {
        self.word_count() > 0 && self.number(row).is_nan() && !spelling::is_missing(&self.text(row))
    }

    pub(crate) fn word_count(self) -> usize {
        self.table.contents.text.as_ref().map_or(0, |text| text.words[self.index])
    }

    pub(crate) fn number_count(self) -> usize {
        (0..self.table.len()).filter(|&row| !self.number(row).is_nan()).count()
    }

    pub(crate) fn refuse_words(self, advice: &str) -> Result<()> {
        let suspects = if self.word_count() > 0 { self.table.len() } else { 0 };
        match (0..suspects).find(|&row| self.is_word(row)) {
            Some(row) => Err(self.fault(row, format!("is not a plain, finite number; {advice}"))),
            None => Ok(()),
        }
    }

    /// The distinct spellings in some rows, and which of them each row has.
    pub(crate) fn spellings(self, rows: &Selection) -> Result<Classes<Cow<'a, str>>> {
        if self.table.contents.text.is_some() {
            return Classes::of(&rows.iter().map(|row| self.text(row)).collect::<Vec<_>>());
        }
        // Spelling every number of a long array would cost more than most fits.
        let bits: Vec<u64> = rows.iter().map(|row| self.number(row).to_bits()).collect();
        let Classes { names, codes } = Classes::of(&bits)?;
        let mut examples = vec![0; names.len()];
        codes.iter().zip(rows.iter()).for_each(|(&code, row)| examples[code as usize] = row);
        Ok(Classes { names: examples.into_iter().map(|row| self.text(row)).collect(), codes })
    }
}
