use super::Fault;
use crate::spelling::{self, quoted};
use crate::table::Contents;

/// Whether the first line of a text file names the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// It should, and one that looks like data is an error.
    #[default]
    Expected,
    /// It does, whatever it looks like.
    Present,
    /// It does not.
    Absent,
    /// It does unless it is all numbers. Safe only where the caller checks the number of rows.
    Optional,
}

impl Header {
    pub(super) fn is_in(self, first_line: &[&str]) -> bool {
        match self {
            Self::Expected | Self::Present => true,
            Self::Absent => false,
            Self::Optional => {
                let cells = first_line.strip_suffix(&[""]).unwrap_or(first_line);
                !cells.iter().all(|cell| spelling::number(cell).is_some())
            }
        }
    }

    /// Refuses names that are really a title or a row of data.
    pub(super) fn check(self, contents: &Contents, line: usize) -> Result<(), Fault> {
        let (Self::Expected, Some(names), Some(text)) = (self, &contents.header, &contents.text)
        else {
            return Ok(());
        };
        let shape = contents.numbers.shape;
        let cells = |column| (0..shape.len).map(move |row| text.get(shape.offset(row, column)));
        let is_number = |cell: &str| spelling::number(cell).is_some();
        let any_column = |test: &dyn Fn(usize, &str) -> bool| {
            names.iter().enumerate().any(|(column, name)| test(column, name))
        };

        let word_above_numbers = any_column(&|column, name| {
            !is_number(name) && !spelling::is_missing(name) && cells(column).any(is_number)
        });
        let like_its_cells = any_column(&|column, name| {
            is_number(name) || (!name.is_empty() && cells(column).any(|cell| cell == name))
        });
        if like_its_cells && !word_above_numbers {
            return Err(format!(
                "line {line} looks like data, not the names of the columns; say which it is with \
                 --no-header or --header"
            )
            .into());
        }
        let is_unnamed = |&column: &usize| {
            names[column].is_empty() && cells(column).any(|cell| !cell.is_empty())
        };
        if (1..names.len()).any(|column| is_unnamed(&column)) && names[1..].concat().is_empty() {
            let title = quoted(&names[0]);
            return Err(format!(
                "line {line} has only {title}, like a title; the header must be the first line"
            )
            .into());
        }
        Ok(())
    }
}
