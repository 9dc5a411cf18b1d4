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

/// Where the targets are.
#[derive(Debug)]
pub enum Target {
    /// In this column of the data.
    Column(String),
    /// In a file of one column.
    File(Box<Table>),
}

/// A table whose columns have their roles.
#[derive(Clone, Debug)]
pub struct Dataset<'a> {
    pub(crate) table: &'a Table,
    pub(crate) features: Vec<Column<'a>>,
    pub(crate) categorical: Vec<Column<'a>>,
    pub(crate) target: Option<Column<'a>>,
    pub(crate) weights: Option<Column<'a>>,
}

impl<'a> Dataset<'a> {
    /// Finds the columns that `roles` names.
    pub fn new(table: &'a Table, roles: &'a Roles) -> Result<Self> {
        let target = match &roles.target {
            Some(Target::Column(name)) => Some(table.column(name)?),
            Some(Target::File(file)) => Some(file.beside(table)?),
            None => None,
        };
        let weights = roles.weights.as_ref().map(|name| table.column(name)).transpose()?;
        let find = |names: &[String]| -> Result<Vec<_>> {
            names.iter().map(|name| table.column(name)).collect()
        };
        let (chosen, dropped) = (find(&roles.columns)?, find(&roles.drop)?);
        let mut taken = Vec::new();
        for column in target.into_iter().chain(weights).chain(chosen.iter().copied()) {
            if taken.contains(&column) || dropped.contains(&column) {
                let name = column.name();
                return Err(table.fault(format!("the flags name column {name:?} twice")));
            }
            taken.push(column);
        }
        let features = match chosen.is_empty() {
            true => remaining(table, &[taken, dropped].concat())?,
            false => chosen,
        };
        let declared = |name: &String| match target {
            Some(target) if target.name() == name && table.find(name).is_none() => Ok(target),
            _ => table.column(name),
        };
        let mut categorical: Vec<_> =
            roles.categorical.iter().map(declared).collect::<Result<_>>()?;
        // A target file's column may share its name with one of the data's.
        categorical.extend(target.filter(|target| {
            table.has_header() && roles.categorical.iter().any(|name| name == target.name())
        }));
        Ok(Self { table, features, categorical, target, weights })
    }

    /// Every column that a fit reads.
    pub(crate) fn in_use(&self) -> Vec<Column<'a>> {
        self.features.iter().copied().chain(self.target).chain(self.weights).collect()
    }
}

fn remaining<'a>(table: &'a Table, taken: &[Column<'a>]) -> Result<Vec<Column<'a>>> {
    // A comma at the end of each line makes a column with neither a name nor values.
    let is_real = |column: &Column<'_>| !(column.is_unnamed() && column.is_blank());
    let columns: Vec<_> = table.columns().filter(|c| !taken.contains(c) && is_real(c)).collect();
    match columns.iter().find(|column| column.is_unnamed()).map(|column| column.name()) {
        Some(name) => Err(table.fault(format!(
            "the header leaves a column without a name; if it numbers the rows, use --drop {name}"
        ))),
        None if columns.is_empty() => Err(table.fault("no columns are left to use as features")),
        None => Ok(columns),
    }
}
