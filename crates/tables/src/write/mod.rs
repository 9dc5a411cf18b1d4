//! Results on their way to a file.

mod csv;
mod format;
mod npy;

use std::io::{self, Write};

use mercer_core::faer::Mat;

pub use self::format::Format;
use crate::{Column, Levels, Selection};

/// An answer for each selected row.
#[derive(Clone, Debug)]
pub enum Values {
    /// One or more columns of numbers.
    Numbers(Mat<f64>),
    /// Clusters, from 0.
    Clusters(Vec<usize>),
    /// Positions among the levels.
    Classes(Levels, Vec<u32>),
}

/// Answers, to be written with a row for each row of the table that they are for.
#[derive(Clone, Debug)]
pub struct Sheet<'a> {
    /// The name of each column of `values`.
    pub names: Vec<String>,
    /// The answers.
    pub values: Values,
    /// The rows that have an answer. The others are left empty.
    pub rows: Selection,
    /// The number of rows in the table.
    pub len: usize,
    /// Columns of the table that go in front of the answers. Only CSV has room for them.
    pub kept: Vec<Column<'a>>,
    /// Whether an array of numbers is written as `f32`, provided that none is too large for it.
    pub single_precision: bool,
}

impl Sheet<'_> {
    /// Writes the sheet.
    pub fn write(&self, format: Format, out: impl Write) -> io::Result<()> {
        match format {
            Format::Csv => csv::write(self, out),
            Format::Npy => npy::write(self, out),
        }
    }

    /// For each row of the table, the position of its answer.
    fn answers(&self) -> impl Iterator<Item = Option<usize>> {
        let mut answered = self.rows.iter().enumerate().peekable();
        (0..self.len).map(move |row| answered.next_if(|&(_, next)| next == row).map(|(i, _)| i))
    }
}
