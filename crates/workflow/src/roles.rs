use mercer_core::Result;
use mercer_tables::{Column, Table};

/// What each column of a table is for.
#[derive(Debug, Default)]
pub struct Roles {
    /// What to predict.
    pub target: Option<Target>,
    /// The column of row weights.
    pub weights: Option<String>,
    /// The features. If empty, every column that has no other role and is not dropped.
    pub columns: Vec<String>,
    /// Columns to leave out.
    pub drop: Vec<String>,
    /// Columns whose cells are categories or classes, whatever they look like.
    pub categorical: Vec<String>,
}

impl Roles {
    /// Keeps a column from being a feature by default.
    pub fn set_aside(&mut self, column: Column<'_>, table: &Table) {
        let targets = match &self.target {
            Some(Target::Columns(names)) => rejoined(table, names),
            _ => Vec::new(),
        };
        let has_role =
            targets.iter().chain(&self.weights).any(|name| table.find(name) == Some(column));
        if self.columns.is_empty() && !has_role {
            self.drop.push(column.name().into());
        }
    }
}

/// Where the targets are.
#[derive(Debug)]
pub enum Target {
    /// In these columns of the data.
    Columns(Vec<String>),
    /// In the columns of a file.
    File(Box<Table>),
}

pub(crate) fn columns_named<'a>(table: &'a Table, names: &[String]) -> Result<Vec<Column<'a>>> {
    rejoined(table, names).iter().map(|name| table.column(name)).collect()
}

/// What looks like several items of a list may be one column's name, with commas in it.
pub(crate) fn rejoined(table: &Table, mut items: &[String]) -> Vec<String> {
    let commas = table.names().iter().map(|name| name.matches(',').count()).max().unwrap_or(0);
    let mut names = Vec::new();
    while !items.is_empty() {
        let is_name = |&count: &usize| table.find(&items[..count].join(",")).is_some();
        let count = (2..=items.len().min(commas + 1)).rfind(is_name).unwrap_or(1);
        names.push(items[..count].join(","));
        items = &items[count..];
    }
    names
}
