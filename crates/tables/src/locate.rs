//! Finding a model's columns in a new file.

use std::collections::HashSet;

use mercer_core::Result;

use crate::message::{listed, quoted};
use crate::table::{Form, sparse_name};
use crate::{Column, Table};

/// What is known of the training file.
pub(crate) struct Wanted<'a> {
    /// The name and position of each column in use.
    pub(crate) columns: Vec<(&'a str, usize)>,
    pub(crate) header: bool,
    pub(crate) width: usize,
}

impl Wanted<'_> {
    pub(crate) fn locate<'t>(&self, table: &'t Table) -> Result<Vec<Column<'t>>> {
        if table.contents.form == Form::Sparse {
            return self.in_sparse(table);
        }
        match table.has_header().then(|| self.by_name(table)) {
            Some(found) if self.header || found.is_ok() => found,
            _ => self.by_position(table),
        }
    }

    fn by_name<'t>(&self, table: &'t Table) -> Result<Vec<Column<'t>>> {
        let mut taken = HashSet::new();
        let find = |&(name, _): &(&str, usize)| match table.column(name)? {
            column if taken.insert(column.index) => Ok(column),
            column => Err(table.fault(format!(
                "the model takes two columns that differ only in letter case, and there is only {}",
                quoted(column.name())
            ))),
        };
        self.columns.iter().map(find).collect()
    }

    /// The file must have the training file's columns, or just those in use.
    fn by_position<'t>(&self, table: &'t Table) -> Result<Vec<Column<'t>>> {
        let positions = || self.columns.iter().map(|&(_, position)| position);
        let filled: Vec<_> = table.columns().filter(|column| !column.is_padding()).collect();
        if table.width() == self.width {
            Ok(positions().map(|index| Column { table, index }).collect())
        } else if filled.len() != self.columns.len() && table.width() != self.columns.len() {
            Err(self.mismatch(table, table.width()))
        } else if table.is_bare_text() && !positions().is_sorted() {
            Err(table.fault(format!(
                "its columns may be in the training file's order or in the model's, {}; add a header",
                self.names()
            )))
        } else if filled.len() == self.columns.len() {
            Ok(filled)
        } else {
            Ok(table.columns().collect())
        }
    }

    /// Features go by index: the model's own if it was fitted to such a file, or else their order.
    fn in_sparse<'t>(&self, table: &'t Table) -> Result<Vec<Column<'t>>> {
        let is_indexed = |name: &str| {
            let index = name.get(1..).and_then(|index| index.parse().ok());
            index.is_some_and(|index| sparse_name(index) == name)
        };
        let zeros = Column::unmentioned(table);
        if self.columns.iter().all(|&(name, _)| is_indexed(name) || table.find(name).is_some()) {
            Ok(self.columns.iter().map(|(name, _)| table.find(name).unwrap_or(zeros)).collect())
        } else if table.width() - 1 <= self.columns.len() {
            let features = table.columns().skip(1).chain(std::iter::repeat(zeros));
            Ok(features.take(self.columns.len()).collect())
        } else {
            Err(self.mismatch(table, table.width() - 1))
        }
    }

    fn mismatch(&self, table: &Table, found: usize) -> mercer_core::Error {
        let (expected, names) = (self.columns.len(), self.names());
        table.fault(format!("it has {found} columns, but the model takes {expected}: {names}"))
    }

    fn names(&self) -> String {
        listed(&self.columns.iter().map(|&(name, _)| name.into()).collect::<Vec<_>>())
    }
}
