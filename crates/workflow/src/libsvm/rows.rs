use std::collections::HashMap;
use std::io::{self, Write};

use mercer_core::{Result, check};
use mercer_tables::{Levels, Selection, Table};

use super::{LibsvmModel, write_line};
use crate::Facts;
use crate::steps::Features;

/// The prepared rows of a table, ready to write as LIBSVM's data.
pub struct LibsvmRows<'t> {
    labels: Vec<f64>,
    features: Features<'t>,
    dropped: usize,
}

impl LibsvmModel<'_> {
    /// Takes a table through the model's steps, leaving out the rows that `predict` would.
    pub fn rows<'t>(&self, table: &'t Table) -> Result<LibsvmRows<'t>> {
        let steps = &self.pipeline.steps;
        let rows = self.pipeline.answerable(table, Selection::All(table.len()), None)?;
        let features = steps
            .apply(steps.encoding.encode(table, &rows)?)
            .and_then(|x| check::queries(x.rows(), x.rows().width()).map(|()| x));
        let features = features.map_err(|error| steps.explain(error, table, &rows))?;
        Ok(LibsvmRows {
            labels: self.labels(table, &rows)?,
            features,
            dropped: table.len() - rows.len(),
        })
    }

    /// LIBSVM needs a label for each row, and uses it only to report its accuracy. So a row whose
    /// target is not known gets 0, or else the first whole number that is no class.
    fn labels(&self, table: &Table, rows: &Selection) -> Result<Vec<f64>> {
        let features = self.pipeline.steps.encoding.locate(table)?;
        let named = self.pipeline.training.targets.first().and_then(|name| table.find(name));
        // Without a header, the column in the target's place may be a feature.
        let target = table.label().or(named).filter(|target| !features.contains(target));
        let Some(classes) = &self.classes else {
            let value = |row| target.map(|it| it.number(row)).filter(|value| value.is_finite());
            return Ok(rows.iter().map(|row| value(row).unwrap_or(0.0)).collect());
        };
        let (names, labels): (Vec<_>, Vec<_>) = classes.iter().cloned().unzip();
        let unknown = (0..=i32::MAX).find(|number| !labels.contains(number)).unwrap_or(0);
        let (known, mut seen) = (Levels::try_from(names)?, HashMap::new());
        let mut label = |row| {
            let class = seen.entry(target?.text(row)).or_insert_with_key(|text| known.find(text));
            Some(labels[(*class)? as usize])
        };
        Ok(rows.iter().map(|row| label(row).unwrap_or(unknown).into()).collect())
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
