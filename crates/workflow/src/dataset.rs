use mercer_core::{Error, Result};
use mercer_tables::{Column, Levels, Missing, Selection, Table};

use crate::roles::{columns_named, rejoined};
use crate::{Roles, Target};

/// A table whose columns have their roles.
#[derive(Clone, Debug)]
pub struct Dataset<'a> {
    pub(crate) table: &'a Table,
    pub(crate) features: Vec<Column<'a>>,
    pub(crate) categorical: Vec<Column<'a>>,
    pub(crate) targets: Vec<Column<'a>>,
    /// Whether the target is only the file format's label, which a model with no use for one ignores.
    implied_target: bool,
    pub(crate) weights: Option<Column<'a>>,
    pub(crate) drop_unlabelled: bool,
}

impl<'a> Dataset<'a> {
    /// Finds the columns that `roles` names.
    pub fn new(table: &'a Table, roles: &'a Roles) -> Result<Self> {
        Self::with_features(table, roles, None)
    }

    /// The same, where a fit may have `settled` which columns are the features.
    pub(crate) fn with_features(
        table: &'a Table,
        roles: &'a Roles,
        settled: Option<Vec<Column<'a>>>,
    ) -> Result<Self> {
        let find = |names| columns_named(table, names);
        let mut targets = match &roles.target {
            Some(Target::Columns(names)) => find(names)?,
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
        let label = table.label().filter(|it| !taken.contains(it) && !dropped.contains(it));
        let implied_target = targets.is_empty() && label.is_some();
        targets.extend(label.filter(|_| implied_target));
        taken.extend(label);
        let features = match settled {
            Some(features) => features,
            None if chosen.is_empty() => remaining(table, &[taken, dropped].concat())?,
            None => chosen,
        };
        let declared = |name: &String| match targets.iter().find(|target| target.name() == name) {
            Some(&target) if table.find(name).is_none() => Ok(target),
            _ => table.column(name),
        };
        let mut categorical: Vec<_> =
            rejoined(table, &roles.categorical).iter().map(declared).collect::<Result<_>>()?;
        // A target file's column may share its name with one of the data's.
        categorical.extend(targets.iter().filter(|target| {
            table.has_header() && roles.categorical.iter().any(|name| name == target.name())
        }));
        Ok(Self {
            table,
            features,
            categorical,
            targets,
            implied_target,
            weights,
            drop_unlabelled: false,
        })
    }

    /// Whether to leave out the rows that lack a target or a weight, whatever is done about features.
    pub fn drop_unlabelled(self, drop_unlabelled: bool) -> Self {
        Self { drop_unlabelled, ..self }
    }

    /// The rows that a fit to the whole table would use.
    pub(crate) fn usable_rows(&self, missing: Missing) -> Vec<usize> {
        let rows = self.usable(Selection::All(self.table.len()), missing);
        rows.map_or(Vec::new(), |rows| rows.iter().collect())
    }

    /// A number for each row of the table, which these rows share if they have the same class.
    pub(crate) fn strata(&self, rows: &[usize]) -> Result<Vec<u32>> {
        let (_, codes) = self.classes(&Selection::Only(rows.to_vec()))?;
        let mut strata = vec![0; self.table.len()];
        rows.iter().zip(codes).for_each(|(&row, code)| strata[row] = code);
        Ok(strata)
    }

    /// Whether there is anything to predict.
    pub fn has_target(&self) -> bool {
        !self.targets.is_empty()
    }

    /// The targets that the user asked for.
    pub(crate) fn named_targets(&self) -> &[Column<'a>] {
        if self.implied_target { &[] } else { &self.targets }
    }

    /// For a model that has no use for a target.
    pub(crate) fn refuse_targets(&self, advice: &str) -> Result<()> {
        match self.named_targets() {
            [] => Ok(()),
            _ => {
                Err(Error::Input(format!("this model takes no --target or --target-file{advice}")))
            }
        }
    }

    /// Those of some rows that are not dropped, if there are any.
    pub(crate) fn usable(&self, rows: Selection, missing: Missing) -> Result<Selection> {
        if rows.is_empty() {
            return Err(self.table.fault("there are no rows"));
        }
        let labels = self.targets.iter().chain(&self.weights);
        let needed: Vec<_> = match missing {
            Missing::Drop => labels.chain(&self.features).copied().collect(),
            _ if self.drop_unlabelled => labels.copied().collect(),
            _ => return Ok(rows),
        };
        let complete = rows.complete(&needed);
        if !complete.is_empty() {
            return Ok(complete);
        }
        let empty = needed.iter().find(|column| rows.iter().all(|row| column.is_missing(row)));
        let cause = empty.map_or(String::new(), |column| {
            let advice =
                if self.features.contains(column) { "; leave it out with --drop" } else { "" };
            format!(": column {:?} is empty{advice}", column.name())
        });
        Err(self.table.fault(format!("there are no rows without a missing value{cause}")))
    }

    /// The rows that count at all, and their weights.
    pub(crate) fn weigh(&self, rows: Selection) -> Result<(Selection, Vec<f64>)> {
        let Some(column) = self.weights else { return Ok((rows.clone(), vec![1.0; rows.len()])) };
        let weighed = rows.iter().zip(column.numbers(&rows)?).filter(|&(_, weight)| weight != 0.0);
        let (rows, weights): (Vec<_>, Vec<_>) = weighed.unzip();
        match weights.iter().position(|&weight| weight < 0.0) {
            Some(i) => Err(column.fault(rows[i], "is negative, which a weight cannot be")),
            None if rows.is_empty() => Err(self.table.fault("every row has the weight 0")),
            None => Ok((Selection::Only(rows), weights)),
        }
    }

    /// The classes of some rows, and each row's position among them.
    pub(crate) fn classes(&self, rows: &Selection) -> Result<(Levels, Vec<u32>)> {
        let target = self.target()?;
        Levels::of_target(target, rows, self.categorical.contains(&target))
    }

    /// Whether any row of the table has this class.
    pub(crate) fn has_class(&self, name: &str) -> bool {
        let labelled = Selection::All(self.table.len()).complete(&self.targets);
        self.classes(&labelled).is_ok_and(|(levels, _)| levels.find(name).is_some())
    }

    pub(crate) fn target(&self) -> Result<Column<'a>> {
        match self.targets[..] {
            [target] => Ok(target),
            [] => {
                Err(Error::Input("this model needs --target COLUMN or --target-file FILE".into()))
            }
            ref several => Err(Error::Input(format!(
                "this model takes one target column, not {}; ols, ridge, lasso and the smoothers take several",
                several.len()
            ))),
        }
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
