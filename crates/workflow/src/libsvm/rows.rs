use std::io::{self, Write};

use mercer_core::{Result, check};
use mercer_tables::{Levels, Selection, Table};

use super::{LibsvmModel, write_line};
use crate::steps::Features;
use crate::{Dataset, Facts, Roles, Target};

/// The prepared rows of a table, ready to write as LIBSVM's data.
pub struct LibsvmRows<'t> {
    labels: Vec<f64>,
    features: Features<'t>,
    dropped: usize,
}

impl LibsvmModel<'_> {
    /// Takes a table through the model's steps. Each row's label is its target if the table has
    /// that column, and otherwise 0.
    pub fn rows<'t>(&self, table: &'t Table) -> Result<LibsvmRows<'t>> {
        let (steps, targets) = (&self.pipeline.steps, &self.pipeline.training.targets);
        let known = targets.first().filter(|name| table.find(name).is_some());
        let roles = Roles {
            target: known.map(|name| Target::Columns(vec![name.clone()])),
            ..Roles::default()
        };
        let mut data = self.pipeline.dataset(table, &roles)?;
        // Without a header, the column in the target's place may be a feature.
        data.targets.retain(|target| !data.features.contains(target));
        let rows = data.usable(Selection::All(table.len()), self.pipeline.missing)?;
        let features = steps
            .apply(steps.encoding.encode(table, &rows)?)
            .and_then(|x| check::queries(x.rows(), x.rows().width()).map(|()| x));
        let features = features.map_err(|error| steps.explain(error, table, &rows))?;
        Ok(LibsvmRows {
            labels: self.labels(&data, &rows)?,
            features,
            dropped: table.len() - rows.len(),
        })
    }

    fn labels(&self, data: &Dataset<'_>, rows: &Selection) -> Result<Vec<f64>> {
        let Some(target) = data.targets.first() else { return Ok(vec![0.0; rows.len()]) };
        let Some(classes) = &self.classes else { return target.numbers(rows) };
        let known = Levels::try_from(Vec::from_iter(classes.iter().map(|(name, _)| name.clone())))?;
        let (found, codes) = data.classes(rows)?;
        let positions: Vec<_> = found.names().iter().map(|name| known.find(name)).collect();
        let label = |(code, row): (u32, usize)| match positions[code as usize] {
            Some(class) => Ok(classes[class as usize].1.into()),
            None => Err(target.fault(row, "is not one of the model's classes, so it has no label")),
        };
        codes.into_iter().zip(rows.iter()).map(label).collect()
    }
}

impl LibsvmRows<'_> {
    /// Writes a line for each row that was not dropped.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut labels = self.labels.iter().enumerate();
        labels
            .try_for_each(|(row, &label)| write_line(out, &[label], &self.features.rows().row(row)))
    }

    /// How many rows there are.
    pub fn facts(&self) -> Facts {
        Facts::default().with("rows", self.labels.len()).with("dropped_rows", self.dropped)
    }
}
