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
    /// In these columns of the data.
    Columns(Vec<String>),
    /// In the columns of a file.
    File(Box<Table>),
}

/// A table whose columns have their roles.
#[derive(Clone, Debug)]
pub struct Dataset<'a> {
    pub(crate) table: &'a Table,
    pub(crate) features: Vec<Column<'a>>,
    pub(crate) categorical: Vec<Column<'a>>,
    pub(crate) targets: Vec<Column<'a>>,
    pub(crate) weights: Option<Column<'a>>,
}

impl<'a> Dataset<'a> {
    /// Finds the columns that `roles` names.
    pub fn new(table: &'a Table, roles: &'a Roles) -> Result<Self> {
        let find = |names: &[String]| -> Result<Vec<_>> {
            names.iter().map(|name| table.column(name)).collect()
        };
        let targets = match &roles.target {
            // What looks like a list may be one name with a comma in it.
            Some(Target::Columns(names)) => match table.find(&names.join(",")) {
                Some(column) => vec![column],
                None => find(names)?,
            },
            Some(Target::File(file)) => file.columns_beside(table)?,
            None => Vec::new(),
        };
        let weights = roles.weights.as_ref().map(|name| table.column(name)).transpose()?;
        let (chosen, dropped) = (find(&roles.columns)?, find(&roles.drop)?);
        let mut taken = Vec::new();
        for &column in targets.iter().chain(&weights).chain(&chosen) {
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
        let declared = |name: &String| match targets.iter().find(|target| target.name() == name) {
            Some(&target) if table.find(name).is_none() => Ok(target),
            _ => table.column(name),
        };
        let mut categorical: Vec<_> =
            roles.categorical.iter().map(declared).collect::<Result<_>>()?;
        // A target file's column may share its name with one of the data's.
        categorical.extend(targets.iter().filter(|target| {
            table.has_header() && roles.categorical.iter().any(|name| name == target.name())
        }));
        Ok(Self { table, features, categorical, targets, weights })
    }

    /// Every column that a fit reads.
    pub(crate) fn in_use(&self) -> Vec<Column<'a>> {
        self.features.iter().chain(&self.targets).chain(&self.weights).copied().collect()
    }
}

fn remaining<'a>(table: &'a Table, taken: &[Column<'a>]) -> Result<Vec<Column<'a>>> {
    let columns: Vec<_> =
        table.columns().filter(|c| !taken.contains(c) && !c.is_padding()).collect();
    match columns.iter().find(|column| column.is_unnamed()).map(|column| column.name()) {
        Some(name) => Err(table.fault(format!(
            "the header leaves a column without a name; if it numbers the rows, use --drop {name}"
        ))),
        None if columns.is_empty() => Err(table.fault("no columns are left to use as features")),
        None => Ok(columns),
    }
}
