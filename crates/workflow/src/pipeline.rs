use mercer_core::{Error, Result, Weights};
use mercer_tables::{Coding, Encoding, Missing, Selection, Sheet, Table, Values};
use serde::{Deserialize, Serialize};

use crate::models::{Model, Origin};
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
    missing: Missing,
    steps: Steps,
    model: Model,
}

/// A pipeline, fresh from its fit.
#[derive(Debug)]
pub struct Fitted {
    /// The pipeline.
    pub pipeline: Pipeline,
    rows: Selection,
    weight: f64,
    dropped: usize,
}

impl Pipeline {
    /// Learns the preparation and then the model, both from `rows` alone.
    pub fn fit(
        estimator: &dyn Estimator,
        preparation: Preparation,
        data: &Dataset<'_>,
        rows: Selection,
    ) -> Result<Fitted> {
        let (table, given, missing) = (data.table, rows.len(), preparation.missing);
        let rows = if missing == Missing::Drop { rows.complete(&data.in_use()) } else { rows };
        if rows.is_empty() {
            let reason = if given > 0 { " without a missing value" } else { "" };
            return Err(table.fault(format!("there are no rows{reason}")));
        }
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
            estimator.fit(&Training { data, rows: &rows, steps: &steps, x: x.rows(), weights })
        });
        let model = model.map_err(|error| steps.explain(error, table, &rows))?;
        let pipeline = Self { missing, steps, model };
        let weight = weights.0.map_or(rows.len() as f64, |weights| weights.iter().sum());
        Ok(Fitted { pipeline, weight, dropped: given - rows.len(), rows })
    }

    /// Answers a question about each row. `missing` overrides the fit's way with missing cells.
    pub fn predict<'t>(
        &self,
        table: &'t Table,
        question: Question,
        missing: Option<Missing>,
    ) -> Result<Sheet<'t>> {
        let (all, steps) = (Selection::All(table.len()), &self.steps);
        let rows = match missing.unwrap_or(self.missing) {
            Missing::Drop => all.complete(&steps.encoding.locate(table)?),
            Missing::Mean if !steps.encoding.has_means() => {
                return Err(table.fault("--missing mean needs a model that was fitted with it"));
            }
            Missing::Mean | Missing::Refuse => all,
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

    /// Checks that the parts of a loaded pipeline agree.
    pub(crate) fn check(&self) -> Result<()> {
        let agreed = self.steps.encoding.has_means() == (self.missing == Missing::Mean);
        mercer_core::check::intact(agreed, "its means do not match its way with missing cells")?;
        match self.steps.check().and_then(|none| self.model.check((&none).into())) {
            Err(Error::Width { .. }) => Err(Error::Damaged("its columns do not match it".into())),
            result => result,
        }
    }
}

impl Fitted {
    /// What the fit found, in the data's own units and row numbers.
    pub fn facts(&self) -> Result<Facts> {
        let Pipeline { steps, model, .. } = &self.pipeline;
        let features = steps.names()?;
        let origin = Origin {
            features: &features,
            units: steps.units(),
            rows: &self.rows,
            weight: self.weight,
        };
        Ok(self
            .outline()
            .with("features", &features[..])
            .with("classes", model.predictor().classes())
            .and(model.predictor().facts(origin)))
    }

    /// The same for people, who get some models' findings as a page of text.
    pub fn summary(&self) -> Result<Facts> {
        match self.pipeline.model.predictor().page(&self.pipeline.steps.names()?) {
            Some(page) => Ok(self.outline().with_page(page)),
            None => self.facts(),
        }
    }

    fn outline(&self) -> Facts {
        Facts::default()
            .with("model", self.pipeline.model.name())
            .with("rows", self.rows.len())
            .with("dropped_rows", self.dropped)
    }
}
