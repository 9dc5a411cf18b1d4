use mercer_core::{Error, Observer, Result, Weights};
use mercer_tables::{Coding, Encoding, Missing, Selection, Sheet, Table, Values};
use serde::{Deserialize, Serialize};

use crate::models::{Model, Origin};
use crate::record::Record;
use crate::steps::Steps;
use crate::{Dataset, Estimator, Facts, Question, Training};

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
    /// Learns the preparation and then the model, both from `rows` alone.
    pub fn fit(
        estimator: &dyn Estimator,
        preparation: Preparation,
        data: &Dataset<'_>,
        rows: Selection,
    ) -> Result<Self> {
        Self::learn(estimator, preparation, data, rows, None)
    }

    /// The same, showing each step of an iterative fit to an observer.
    pub fn fit_observed(
        estimator: &dyn Estimator,
        preparation: Preparation,
        data: &Dataset<'_>,
        rows: Selection,
        observer: &dyn Observer,
    ) -> Result<Self> {
        Self::learn(estimator, preparation, data, rows, Some(observer))
    }

    fn learn(
        estimator: &dyn Estimator,
        preparation: Preparation,
        data: &Dataset<'_>,
        rows: Selection,
        observer: Option<&dyn Observer>,
    ) -> Result<Self> {
        let (table, given, missing) = (data.table, rows.len(), preparation.missing);
        let rows = data.usable(rows, missing)?;
        let weights = data.weights.map(|column| column.numbers(&rows)).transpose()?;
        let weights = Weights(weights.as_deref());
        let coding = estimator.coding();
        let mut encoding =
            Encoding::learn(table, &data.features, &data.categorical, &rows, coding)?;
        if missing == Missing::Mean {
            encoding = encoding.with_means(table, &rows, weights)?;
        }

        let encoded = encoding.encode(table, &rows)?;
        let poly = preparation.poly.filter(|&degree| degree != 1);
        let mut steps = Steps { encoding, poly, scaling: None };
        let x = match preparation.scale && coding == Coding::Full {
            true => steps.standardize(encoded, weights.into()),
            false => steps.apply(encoded),
        };
        let model = x.and_then(|x| {
            estimator.fit(&Training {
                data,
                rows: &rows,
                steps: &steps,
                x: x.rows(),
                weights,
                observer,
            })
        });
        let model = model.map_err(|error| steps.explain(error, table, &rows))?;
        Ok(Self { missing, steps, model, training: Record::new(data, &rows, given, weights) })
    }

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
    pub fn predict_rows<'t>(
        &self,
        table: &'t Table,
        rows: Selection,
        question: Question,
        missing: Option<Missing>,
    ) -> Result<Sheet<'t>> {
        let steps = &self.steps;
        let rows = match self.way_with_missing(missing, table)? {
            Missing::Drop => rows.complete(&steps.encoding.locate(table)?),
            Missing::Mean | Missing::Refuse => rows,
        };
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

    /// What the fit found, in the data's own units and row numbers.
    pub fn facts(&self) -> Result<Facts> {
        let Self { steps, model, training, .. } = self;
        let features = steps.names()?;
        let origin = Origin { features: &features, units: steps.units(), record: training };
        Ok(self
            .outline()
            .with("features", &features[..])
            .with("classes", model.predictor().classes())
            .and(model.predictor().facts(origin)))
    }

    /// The same for people, who get some models' findings as a page of text.
    pub fn summary(&self) -> Result<Facts> {
        match self.model.predictor().page(&self.steps.names()?) {
            Some(page) => Ok(self.outline().with_page(page)),
            None => self.facts(),
        }
    }

    fn outline(&self) -> Facts {
        Facts::default()
            .with("model", self.model.name())
            .with("rows", self.training.rows)
            .with("dropped_rows", self.training.dropped_rows)
    }
}
