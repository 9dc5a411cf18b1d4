use mercer_core::{Error, Result};
use mercer_tables::{Missing, Selection, Sheet, Table, Values};
use serde::{Deserialize, Serialize};

use crate::models::Model;
use crate::record::Record;
use crate::steps::Steps;
use crate::{Dataset, Question, Roles};

/// What to do to the data before the model sees it. By default, nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Preparation {
    /// What to do about missing cells.
    pub missing: Missing,
    /// The highest degree of the monomials that replace the features.
    pub poly: Option<u32>,
    /// Whether to standardise the features, after taking any monomials.
    pub scale: bool,
}

/// A model with the steps that lead to it from a table.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pipeline {
    pub(crate) missing: Missing,
    pub(crate) steps: Steps,
    pub(crate) model: Model,
    pub(crate) training: Record,
}

impl Pipeline {
    /// Answers a question about each row. `missing` overrides the fit's way with missing cells.
    pub fn predict<'t>(
        &self,
        table: &'t Table,
        question: Question,
        missing: Option<Missing>,
    ) -> Result<Sheet<'t>> {
        self.predict_rows(table, Selection::All(table.len()), question, missing)
    }

    /// The same for some of the rows.
    pub(crate) fn predict_rows<'t>(
        &self,
        table: &'t Table,
        rows: Selection,
        question: Question,
        missing: Option<Missing>,
    ) -> Result<Sheet<'t>> {
        let steps = &self.steps;
        let rows = self.answerable(table, rows, missing)?;
        let x = steps.apply(steps.encoding.encode(table, &rows)?);
        let answers = x.and_then(|x| self.model.answer(question, x.rows()));
        let (names, mut values) = answers.map_err(|error| steps.explain(error, table, &rows))?;
        if let Values::Numbers(densities) = &mut values
            && self.model.predictor().is_density()
        {
            let log_volume = steps.units().log_volume();
            densities.col_as_slice_mut(0).iter_mut().for_each(|density| *density -= log_volume);
        }
        let single_precision = question == Question::Projection && table.is_single_precision();
        Ok(Sheet { names, values, rows, len: table.len(), kept: Vec::new(), single_precision })
    }

    /// Those of some rows that are not dropped for their features.
    pub(crate) fn answerable(
        &self,
        table: &Table,
        rows: Selection,
        missing: Option<Missing>,
    ) -> Result<Selection> {
        Ok(match self.way_with_missing(missing, table)? {
            Missing::Drop => rows.complete(&self.steps.encoding.locate(table)?),
            Missing::Mean | Missing::Refuse => rows,
        })
    }

    /// Another table, with the fit's features.
    pub(crate) fn dataset<'a>(&self, table: &'a Table, roles: &'a Roles) -> Result<Dataset<'a>> {
        let features = self.steps.encoding.locate(table)?;
        let mut data = Dataset::with_features(table, roles, Some(features))?;
        if self.training.categorical_target {
            data.categorical.extend(data.targets.clone());
        }
        Ok(data.drop_unlabelled(self.training.drop_unlabelled))
    }

    /// The way that was asked for, or else the fit's.
    pub(crate) fn way_with_missing(
        &self,
        asked: Option<Missing>,
        table: &Table,
    ) -> Result<Missing> {
        match asked.unwrap_or(self.missing) {
            Missing::Mean if self.missing != Missing::Mean => {
                Err(table.fault("--missing mean needs a model that was fitted with it"))
            }
            missing => Ok(missing),
        }
    }

    /// Checks that the parts of a loaded pipeline agree.
    pub(crate) fn check(&self) -> Result<()> {
        self.training.check()?;
        let agreed = self.steps.encoding.has_means() == (self.missing == Missing::Mean);
        mercer_core::check::intact(agreed, "its means do not match its way with missing cells")?;
        match self.steps.check().and_then(|none| self.model.check((&none).into())) {
            Err(Error::Width { .. }) => Err(Error::Damaged("its columns do not match it".into())),
            result => result,
        }
    }
}
