use std::borrow::Cow;
use std::fmt::Display;

use mercer_core::{Classes, Error, Result, check};

use crate::cells::Text;
use crate::message::quoted;
use crate::style::Style;
use crate::{Nature, Selection, Table, stray};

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
    /// A feature that a LIBSVM file never mentions, and so is 0 throughout.
    pub(crate) fn unmentioned(table: &'a Table) -> Self {
        Self { table, index: usize::MAX }
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        self.table.names().get(self.index).map_or("", String::as_str)
    }

    /// Whether the header has an empty cell above it, or what pandas or readr puts in place of one.
    pub fn is_unnamed(self) -> bool {
        let name = self.table.contents.header.as_ref().and_then(|header| header.get(self.index));
        name.is_some_and(|name| name.is_empty() || name.starts_with("Unnamed: ") || name == "...1")
    }

    /// Whether it is no part of the data: it has neither a name nor values, as when each line ends in
    /// a comma, or it is the index that pandas hides in a Parquet file.
    pub fn is_padding(self) -> bool {
        let mut rows = 0..self.table.len();
        match self.table.is_bare_text() {
            true => {
                self.index + 1 == self.table.width() && rows.all(|row| self.text(row).is_empty())
            }
            false if self.name().starts_with("__index_level_") => true,
            false => self.is_unnamed() && rows.all(|row| self.is_missing(row)),
        }
    }

    /// A cell as it was spelt.
    pub fn text(self, row: usize) -> Cow<'a, str> {
        match self.cell(row) {
            Some((text, offset)) => text.get(offset, self.number(row)),
            None if self.table.is_single_precision() => {
                (self.number(row) as f32).to_string().into()
            }
            None => self.number(row).to_string().into(),
        }
    }

    /// Where a cell's spelling is kept, in a file that has spellings.
    fn cell(self, row: usize) -> Option<(&'a Text, usize)> {
        let contents = &self.table.contents;
        let text = contents.text.as_ref().filter(|_| self.index < self.table.width())?;
        Some((text, contents.numbers.shape.offset(row, self.index)))
    }

    fn style(self, row: usize) -> Style {
        self.cell(row).map_or(Style::SHORTEST, |(text, offset)| text.styles[offset])
    }

    /// The values of a column that must have a number in each of these rows.
    pub fn numbers(self, rows: &Selection) -> Result<Vec<f64>> {
        if let Some(row) = self.word_rows().next()
            && self.nature(&Selection::All(self.table.len())) == Nature::Categories
        {
            let advice = "choose a column of numbers or, to predict classes, a classifier";
            return Err(self
                .fault(row, format!("is not a number, and nor is most of the column; {advice}")));
        }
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
        match self.index < self.table.width() {
            true => self.table.contents.numbers.get(row, self.index),
            false => 0.0,
        }
    }

    /// Whether a cell is missing.
    pub fn is_missing(self, row: usize) -> bool {
        self.number(row).is_nan() && !self.is_word(row)
    }

    pub(crate) fn is_word(self, row: usize) -> bool {
        self.word_count() > 0 && self.number(row).is_nan() && self.style(row) == Style::VERBATIM
    }

    pub(crate) fn word_count(self) -> usize {
        self.table.contents.words.get(self.index).copied().unwrap_or(0)
    }

    pub(crate) fn holds_dates(self) -> bool {
        self.table.contents.dates.get(self.index) == Some(&true)
    }

    /// The first row whose leading zero suggests that the column's numbers are codes.
    pub(crate) fn code_row(self) -> Option<usize> {
        *self.table.contents.codes.get(self.index)?
    }

    /// The rows that have a word.
    pub(crate) fn word_rows(self) -> impl Iterator<Item = usize> {
        (0..self.table.len()).filter(move |&row| self.is_word(row)).take(self.word_count())
    }

    pub(crate) fn number_count(self) -> usize {
        (0..self.table.len()).filter(|&row| !self.number(row).is_nan()).count()
    }

    pub(crate) fn refuse_words(self, advice: &str) -> Result<()> {
        let Some(row) = self.word_rows().next() else { return Ok(()) };
        Err(self.fault(row, stray::explain(&self.text(row), self.holds_dates(), advice)))
    }

    /// The distinct spellings in some rows, and which of them each row has.
    pub(crate) fn spellings(self, rows: &Selection) -> Result<Classes<Cow<'a, str>>> {
        // Spelling every number of a long column would cost more than most fits.
        let Classes { names, codes } = match self.table.contents.text {
            None => group(rows.iter().map(|row| self.number(row).to_bits()))?,
            Some(_) => group(rows.iter().map(|row| match self.style(row) {
                Style::VERBATIM => (Style::VERBATIM, 0, self.text(row)),
                style => (style, self.number(row).to_bits(), Cow::Borrowed("")),
            }))?,
        };
        Ok(Classes { names: names.into_iter().map(|i| self.text(rows.get(i))).collect(), codes })
    }
}

/// Groups equal keys, and names each group by the position of one of them.
fn group<K: Ord + Clone>(keys: impl Iterator<Item = K>) -> Result<Classes<usize>> {
    let Classes { names, codes } = Classes::of(&keys.collect::<Vec<_>>())?;
    let mut examples = vec![0; names.len()];
    codes.iter().enumerate().for_each(|(i, &code)| examples[code as usize] = i);
    Ok(Classes { names: examples, codes })
}
