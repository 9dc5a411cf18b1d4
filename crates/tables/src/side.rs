//! Files that go with the data: targets, labels and matrices.

use mercer_core::faer::Mat;
use mercer_core::{Result, check};

use crate::message::listed;
use crate::{Column, Selection, Table};

impl Table {
    /// The only column of a file that has a value for each row of `data`.
    pub fn beside(&self, data: &Self) -> Result<Column<'_>> {
        match self.columns_beside(data)?[..] {
            [column] => Ok(column),
            _ => Err(self.fault(format!("expected one column, but found {}", self.width()))),
        }
    }

    /// The columns of a file that has a row for each row of `data`.
    pub fn columns_beside(&self, data: &Self) -> Result<Vec<Column<'_>>> {
        if self.len() != data.len() {
            let (found, expected, source) = (self.len(), data.len(), &data.source);
            let below = if self.has_header() { " below the header" } else { "" };
            return Err(
                self.fault(format!("it has {found} rows{below}, but {source} has {expected}"))
            );
        }
        let columns: Vec<_> = self.columns().filter(|column| !column.is_padding()).collect();
        if columns.is_empty() || columns.iter().any(|column| column.is_unnamed()) {
            return Err(self.fault("a column has no name; if it numbers the rows, remove it"));
        }
        let has_no_point =
            |column: &Column<'_>| (0..self.len()).all(|row| !column.text(row).contains('.'));
        if self.is_bare_text() && columns.len() == 2 && columns.iter().all(has_no_point) {
            return Err(self.fault(
                "it may be one column with decimal commas; write points, or name both columns in \
                 a header",
            ));
        }
        Ok(columns)
    }

    /// A matrix with a column for each of these names: by name if there is a header, and otherwise
    /// by position.
    pub fn matrix(&self, names: &[String]) -> Result<Mat<f64>> {
        if self.is_empty() || self.columns().filter(|c| !c.is_padding()).count() != names.len() {
            let (len, width, count, names) = (self.len(), self.width(), names.len(), listed(names));
            return Err(self.fault(format!(
                "it is {len} × {width}, but needs rows of {count} numbers, for {names}"
            )));
        }
        // The number of rows is free, so it cannot give away a header of numbers.
        let starts_with = |name: &dyn Fn(usize) -> String| {
            self.columns().take(names.len()).all(|column| column.text(0) == name(column.index))
        };
        if self.is_bare_text()
            && (starts_with(&|j| names[j].clone())
                || (names.len() > 2 && starts_with(&|j| j.to_string())))
        {
            return Err(self.fault(format!(
                "{} looks like a header of numbers; remove it or, if it is a row, write 0 as 0.0",
                self.place(0)
            )));
        }
        check::memory("the matrix", self.len(), names.len())?;
        let mut matrix = Mat::zeros(self.len(), names.len());
        for (index, name) in names.iter().enumerate() {
            let column =
                if self.has_header() { self.column(name)? } else { Column { table: self, index } };
            if let Some(row) = (0..self.len()).find(|&row| column.is_missing(row)) {
                return Err(column.fault(row, "is a missing value; fill it in"));
            }
            let numbers = column.numbers(&Selection::All(self.len()))?;
            matrix.col_as_slice_mut(index).copy_from_slice(&numbers);
        }
        Ok(matrix)
    }
}
