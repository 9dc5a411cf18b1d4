//! A file of the report's data. Columns go by name, and errors name the file and the line.

use std::fmt::Display;
use std::path::Path;

use anyhow::Result;
use mercer_linalg_utils::faer::Mat;
use mercer_tables::{Header, Selection, Table};

/// Beyond this, a figure of every point is unreadable and the simulations take many minutes.
const MOST_ROWS: usize = 2000;

/// The working of a determinant shows fourth powers of the data, which must not overflow.
const LARGEST: f64 = 1e50;

pub(super) struct Fixture(Table);

impl Fixture {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let table = Table::read(path, Header::Present)?;
        if !(1..=MOST_ROWS).contains(&table.len()) {
            let rows = table.len();
            return Err(table
                .fault(format!("it has {rows} rows, but needs 1 to {MOST_ROWS}"))
                .into());
        }
        Ok(Self(table))
    }

    /// These columns, side by side.
    pub(super) fn matrix(&self, names: &[&str]) -> Result<Mat<f64>> {
        let columns = names.iter().map(|name| self.numbers(name)).collect::<Result<Vec<_>>>()?;
        Ok(Mat::from_fn(self.0.len(), names.len(), |i, j| columns[j][i]))
    }

    /// A column that holds each of the `classes` and nothing else, as positions in that list.
    pub(super) fn labels(&self, name: &str, classes: &[f64]) -> Result<Vec<usize>> {
        let (column, values) = (self.0.column(name)?, self.numbers(name)?);
        let label = |(row, value)| {
            let position = classes.iter().position(|class| class == value);
            position.ok_or_else(|| column.fault(row, format!("is not one of {classes:?}")))
        };
        let labels = values.iter().enumerate().map(label).collect::<Result<_, _>>()?;
        match classes.iter().find(|class| !values.contains(class)) {
            Some(absent) => Err(self.0.fault(format!("no row has {name} = {absent}")).into()),
            None => Ok(labels),
        }
    }

    /// A column of whole numbers, none of them negative.
    pub(super) fn counts(&self, name: &str) -> Result<Vec<f64>> {
        let values = self.numbers(name)?;
        match values.iter().position(|value| *value < 0.0 || value.fract() != 0.0) {
            Some(row) => Err(self.0.column(name)?.fault(row, "is not a count").into()),
            None => Ok(values),
        }
    }

    /// A column of names, each filled in and different from the others.
    pub(super) fn names(&self, name: &str) -> Result<Vec<String>> {
        let column = self.0.column(name)?;
        let names: Vec<String> = (0..self.0.len()).map(|row| column.text(row).into()).collect();
        let unfit = |&row: &usize| names[row].is_empty() || names[..row].contains(&names[row]);
        match (0..names.len()).find(unfit) {
            Some(row) => Err(column.fault(row, "is not a name of its own").into()),
            None => Ok(names),
        }
    }

    /// Why a problem has no answer for this file's data.
    pub(super) fn fault(&self, cause: impl Display) -> anyhow::Error {
        self.0.fault(cause).into()
    }

    pub(super) fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        let column = self.0.column(name)?;
        // The table's own message for a missing cell offers a flag that the report does not have.
        let filled = Selection::All(self.0.len()).complete(&[column]);
        let missing = (0..self.0.len()).find(|&row| row == filled.len() || filled.get(row) != row);
        if let Some(row) = missing {
            return Err(column.fault(row, "is a missing value; fill it in").into());
        }
        let values = column.numbers(&filled)?;
        match values.iter().position(|value| value.abs() > LARGEST) {
            Some(row) => {
                Err(column.fault(row, format!("is beyond {LARGEST:e}; rescale it")).into())
            }
            None => Ok(values),
        }
    }
}
