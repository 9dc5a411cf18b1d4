use std::borrow::Cow;
use std::ops::Range;

use crate::spelling;
use crate::style::Style;

/// Cells as they are read, row after row.
#[derive(Debug, Default)]
pub(crate) struct Cells {
    /// NaN where a cell is missing or a word.
    pub(crate) numbers: Vec<f64>,
    pub(crate) text: Text,
}

/// How the cells were spelt.
#[derive(Debug, Default)]
pub(crate) struct Text {
    pub(crate) styles: Vec<Style>,
    /// The offset of each verbatim cell, in order, and where it is among the characters.
    verbatim: Vec<(usize, Range<usize>)>,
    characters: String,
}

impl Cells {
    pub(crate) fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    pub(crate) fn push_styled(&mut self, number: f64, style: Style) {
        self.numbers.push(number);
        self.text.styles.push(style);
    }

    /// Adds a cell from a file that stores numbers as such.
    pub(crate) fn push_number(&mut self, number: f64) {
        match number.is_finite() {
            true => self.push_styled(number, Style::SHORTEST),
            false => self.push(&number.to_string()),
        }
    }

    /// An integer that would be rounded keeps its spelling too, so that it stays exact as a label.
    pub(crate) fn push_integer(&mut self, integer: i128) {
        match is_exact(integer) {
            true => self.push_number(integer as i64 as f64),
            false => self.push(&integer.to_string()),
        }
    }

    #[cfg(feature = "parquet")]
    pub(crate) fn push_from(&mut self, other: &Self, offset: usize) {
        match other.text.styles[offset] {
            Style::VERBATIM => self.push_verbatim(other.numbers[offset], &other.spelling(offset)),
            style => self.push_styled(other.numbers[offset], style),
        }
    }

    /// Adds a cell. A comma counts as a decimal mark until the whole column can be judged.
    pub(crate) fn push(&mut self, cell: &str) {
        let cell = spelling::tidy(cell);
        if let Some(number) = spelling::number(&cell) {
            return match Style::of(&cell, number) {
                Style::VERBATIM => self.push_verbatim(number, &cell),
                style => self.push_styled(number, style),
            };
        }
        if let Some(style) = Style::missing(&cell) {
            return self.push_styled(f64::NAN, style);
        }
        let with_comma = cell.contains(',').then(|| spelling::number(&cell.replace(',', ".")));
        match with_comma.flatten().map(|number| (number, Style::of(&cell, number))) {
            Some((number, style)) if style != Style::VERBATIM => self.push_styled(number, style),
            _ => self.push_verbatim(f64::NAN, &cell),
        }
    }

    fn push_verbatim(&mut self, number: f64, cell: &str) {
        self.text.store(self.len(), cell);
        self.push_styled(number, Style::VERBATIM);
    }

    /// Cuts the cells short, or adds empty ones.
    pub(crate) fn resize(&mut self, len: usize) {
        self.numbers.resize(len, f64::NAN);
        let Text { styles, verbatim, characters } = &mut self.text;
        styles.resize(len, Style::EMPTY);
        while verbatim.pop_if(|(offset, _)| *offset >= len).is_some() {}
        if verbatim.is_empty() {
            characters.clear();
        }
    }

    pub(crate) fn append(&mut self, more: &Self) {
        let (cells, bytes) = (self.len(), self.text.characters.len());
        let moved = |(offset, at): &(usize, Range<usize>)| {
            (cells + offset, bytes + at.start..bytes + at.end)
        };
        self.text.verbatim.extend(more.text.verbatim.iter().map(moved));
        self.text.characters.push_str(&more.text.characters);
        self.text.styles.extend_from_slice(&more.text.styles);
        self.numbers.extend_from_slice(&more.numbers);
    }

    pub(crate) fn spelling(&self, offset: usize) -> Cow<'_, str> {
        self.text.get(offset, self.numbers[offset])
    }

    /// The offset and text of each cell that is neither a number nor missing.
    pub(crate) fn words(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text.stored().filter(|&(offset, _)| self.numbers[offset].is_nan())
    }

    /// Gives some cells other values, and keeps their spellings.
    pub(crate) fn revalue(&mut self, changes: impl IntoIterator<Item = (usize, f64)>) {
        for (offset, number) in changes {
            let style = std::mem::replace(&mut self.text.styles[offset], Style::VERBATIM);
            if style != Style::VERBATIM {
                self.text.store(offset, &style.spell(self.numbers[offset]));
            }
            self.numbers[offset] = number;
        }
        self.text.verbatim.sort_by_key(|&(offset, _)| offset);
    }

    /// Empties the cells that are one of these words.
    pub(crate) fn erase(&mut self, words: &[String]) {
        let Text { styles, verbatim, characters } = &mut self.text;
        verbatim.retain(|(offset, at)| {
            let stays = words.iter().all(|word| *word != characters[at.clone()]);
            if !stays {
                styles[*offset] = Style::EMPTY;
            }
            stays
        });
    }
}

impl Text {
    /// The spelling of the cell at an offset, which has this number.
    pub(crate) fn get(&self, offset: usize, number: f64) -> Cow<'_, str> {
        match self.styles[offset] {
            Style::VERBATIM => {
                let entry = self.verbatim.partition_point(|&(at, _)| at < offset);
                self.characters[self.verbatim[entry].1.clone()].into()
            }
            style => style.spell(number),
        }
    }

    /// The offset and text of each verbatim cell.
    pub(crate) fn stored(&self) -> impl Iterator<Item = (usize, &str)> {
        self.verbatim.iter().map(|(offset, at)| (*offset, &self.characters[at.clone()]))
    }

    fn store(&mut self, offset: usize, cell: &str) {
        let start = self.characters.len();
        self.characters.push_str(cell);
        self.verbatim.push((offset, start..self.characters.len()));
    }
}

/// Whether an `f64` tells this integer from its neighbours.
pub(crate) fn is_exact(integer: i128) -> bool {
    integer.unsigned_abs() < 1 << f64::MANTISSA_DIGITS
}
