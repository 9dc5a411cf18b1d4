use std::collections::HashMap;
use std::fmt::Display;
use std::sync::OnceLock;

use mercer_core::{Error, Result};

use crate::array::{Array, Numbers};
use crate::cells::Text;
use crate::column::Column;
use crate::message::{absent, quoted};
use crate::spelling;

/// The name of a LIBSVM file's first column.
pub(crate) const LABEL: &str = "label";

/// The cells of a file. Columns without a name are called `x0`, `x1` and so on, by position.
#[derive(Debug)]
pub struct Table {
    pub(crate) source: String,
    names: Vec<String>,
    positions: HashMap<String, usize>,
    /// The same by names in lower case, with `None` where two columns share one.
    caseless: OnceLock<HashMap<String, Option<usize>>>,
    pub(crate) contents: Contents,
}

/// What a file format's reader gives.
#[derive(Debug)]
pub(crate) struct Contents {
    pub(crate) header: Option<Vec<String>>,
    /// NaN where a cell is missing or a word.
    pub(crate) numbers: Array,
    pub(crate) text: Option<Text>,
    /// For each column, how many cells are neither a number nor missing.
    pub(crate) words: Vec<usize>,
    /// For each column, whether it holds dates.
    pub(crate) dates: Vec<bool>,
    /// For each column, the first row with a number that starts with a zero, as a code may.
    pub(crate) codes: Vec<Option<usize>>,
    /// The line on which each row starts, in a file that has lines.
    pub(crate) lines: Vec<usize>,
    pub(crate) form: Form,
}

/// The sort of file that a table came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Text {
        separator: u8,
    },
    /// LIBSVM's text, in which a feature that is not mentioned is 0.
    Sparse,
    #[cfg_attr(not(feature = "xlsx"), expect(dead_code, reason = "only workbooks have sheets"))]
    Sheet,
    Array,
}

impl Form {
    pub(crate) fn place(self, line: usize) -> String {
        match self {
            Self::Text { .. } | Self::Sparse => format!("line {line}"),
            Self::Sheet | Self::Array => format!("row {line}"),
        }
    }
}

/// The name of the feature with this index in a LIBSVM file.
pub(crate) fn sparse_name(index: usize) -> String {
    format!("f{index}")
}

impl Table {
    pub(crate) fn new(source: String, contents: Contents) -> Result<Self> {
        let name = |index: usize| match contents.header.as_ref().map(|header| &header[index]) {
            Some(name) if !name.is_empty() => name.clone(),
            Some(_) => format!("unnamed{index}"),
            None => format!("x{index}"),
        };
        let names: Vec<String> = (0..contents.numbers.shape.width).map(name).collect();
        let mut table =
            Self { source, names, positions: HashMap::new(), caseless: OnceLock::new(), contents };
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

    /// The column of this name, if there is one; failing that, the only one of this name in another
    /// letter case. Without a header, `2` also finds `x2`.
    pub fn find(&self, name: &str) -> Option<Column<'_>> {
        let name = spelling::tidy(name);
        let by_position = || name.parse().ok().filter(|&i| !self.has_header() && i < self.width());
        let in_any_case = || *self.caseless().get(&name.to_lowercase())?;
        let index =
            self.positions.get(&*name).copied().or_else(by_position).or_else(in_any_case)?;
        Some(Column { table: self, index })
    }

    fn caseless(&self) -> &HashMap<String, Option<usize>> {
        self.caseless.get_or_init(|| {
            let mut positions = HashMap::new();
            for (index, name) in self.names.iter().enumerate() {
                let entry = positions.entry(name.to_lowercase());
                entry.and_modify(|shared| *shared = None).or_insert(Some(index));
            }
            positions
        })
    }

    /// The column of this name, or an error that suggests the nearest and lists the columns.
    pub fn column(&self, name: &str) -> Result<Column<'_>> {
        let why = if self.is_bare_text() { "it has no header, so " } else { "" };
        let lacking = || format!("{why}{}", absent("column", name, &self.names));
        self.find(name).ok_or_else(|| self.fault(lacking()))
    }

    /// The column that the format itself sets apart as the target: a LIBSVM file's labels.
    pub fn label(&self) -> Option<Column<'_>> {
        (self.contents.form == Form::Sparse).then_some(Column { table: self, index: 0 })
    }

    /// Whether the numbers are `f32`.
    pub fn is_single_precision(&self) -> bool {
        matches!(self.contents.numbers.numbers, Numbers::F32(_))
    }

    /// Whether this is a text file without a header.
    pub(crate) fn is_bare_text(&self) -> bool {
        matches!(self.contents.form, Form::Text { .. }) && !self.has_header()
    }

    /// Rewrites each row of numbers where it lies.
    pub fn map_rows(&mut self, change: impl Fn(&mut [f64]) + Sync) {
        self.contents.numbers.map_rows(change);
    }

    /// An error about the file.
    pub fn fault(&self, message: impl Display) -> Error {
        Error::Input(format!("{}: {message}", self.source))
    }

    /// Where a row is, for a message: lines and a sheet's rows count from 1, other rows from 0.
    pub fn place(&self, row: usize) -> String {
        self.contents.form.place(self.contents.lines.get(row).copied().unwrap_or(row))
    }
}
