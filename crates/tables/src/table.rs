use std::collections::HashMap;
use std::fmt::Display;

use mercer_core::{Error, Result};

use crate::array::{Array, Numbers};
use crate::column::Column;
use crate::spelling::{self, listed, quoted};

/// The cells of a file. Columns without a name are called `x0`, `x1` and so on, by position.
#[derive(Debug)]
pub struct Table {
    pub(crate) source: String,
    names: Vec<String>,
    positions: HashMap<String, usize>,
    pub(crate) contents: Contents,
}

/// What a file format's reader gives.
#[derive(Debug)]
pub(crate) struct Contents {
    pub(crate) header: Option<Vec<String>>,
    /// NaN where a cell is missing or a word.
    pub(crate) numbers: Array,
    pub(crate) text: Option<Text>,
    /// The line on which each row starts, in a file that has lines.
    pub(crate) lines: Option<Vec<usize>>,
}

/// The cells as they were spelt, in the order of their numbers.
#[derive(Debug)]
pub(crate) struct Text {
    characters: String,
    bounds: Vec<usize>,
    /// For each column, how many cells are neither a number nor missing.
    pub(crate) words: Vec<usize>,
}

impl Text {
    pub(crate) fn new(width: usize) -> Self {
        Self { characters: String::new(), bounds: vec![0], words: vec![0; width] }
    }

    /// Adds a cell, and gives its number or NaN.
    pub(crate) fn push(&mut self, column: usize, cell: &str) -> f64 {
        self.characters.push_str(cell);
        self.bounds.push(self.characters.len());
        let number = spelling::number(cell);
        self.words[column] += usize::from(number.is_none() && !spelling::is_missing(cell));
        number.unwrap_or(f64::NAN)
    }

    pub(crate) fn get(&self, offset: usize) -> &str {
        &self.characters[self.bounds[offset]..self.bounds[offset + 1]]
    }
}

impl Table {
    pub(crate) fn new(source: String, contents: Contents) -> Result<Self> {
        let name = |index: usize| match contents.header.as_ref().map(|header| &header[index]) {
            Some(name) if !name.is_empty() => name.clone(),
            Some(_) => format!("unnamed{index}"),
            None => format!("x{index}"),
        };
        let names: Vec<String> = (0..contents.numbers.shape.width).map(name).collect();
        let mut table = Self { source, names, positions: HashMap::new(), contents };
        for (index, name) in table.names.iter().enumerate() {
            if table.positions.insert(name.clone(), index).is_some() {
                let name = quoted(name);
                return Err(table.fault(format!("two columns are named {name}; rename one")));
            }
        }
        Ok(table)
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.contents.numbers.shape.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// Whether the file names its columns.
    pub fn has_header(&self) -> bool {
        self.contents.header.is_some()
    }

    /// The names of the columns.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The columns, in order.
    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        (0..self.width()).map(|index| Column { table: self, index })
    }

    /// The column of this name, if there is one. Without a header, `2` also finds `x2`.
    pub fn find(&self, name: &str) -> Option<Column<'_>> {
        let by_position = || name.parse().ok().filter(|&i| !self.has_header() && i < self.width());
        let index = self.positions.get(name.trim()).copied().or_else(by_position)?;
        Some(Column { table: self, index })
    }

    /// The column of this name, or an error that lists the columns.
    pub fn column(&self, name: &str) -> Result<Column<'_>> {
        self.find(name).ok_or_else(|| {
            let (name, names) = (quoted(name), listed(&self.names));
            self.fault(format!("there is no column {name}; the columns are {names}"))
        })
    }

    /// Whether the numbers are `f32`.
    pub fn is_single_precision(&self) -> bool {
        matches!(self.contents.numbers.numbers, Numbers::F32(_))
    }

    /// Whether this is a text file without a header.
    pub(crate) fn is_bare_text(&self) -> bool {
        self.contents.lines.is_some() && !self.has_header()
    }

    /// Rewrites each row of numbers where it lies.
    pub fn map_rows(&mut self, change: impl Fn(&mut [f64]) + Sync) {
        self.contents.numbers.map_rows(change);
    }

    /// An error about the file.
    pub fn fault(&self, message: impl Display) -> Error {
        Error::Input(format!("{}: {message}", self.source))
    }

    /// Where a row is, for a message: lines count from 1 as in an editor, array rows from 0.
    pub fn place(&self, row: usize) -> String {
        match &self.contents.lines {
            Some(lines) => format!("line {}", lines[row]),
            None => format!("row {row}"),
        }
    }
}
