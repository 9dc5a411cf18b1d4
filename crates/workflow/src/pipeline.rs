use mercer_core::{Context, Result, Weights};
use mercer_tables::{Encoding, Missing, Selection, Sheet, Table};
use serde::{Deserialize, Serialize};

use crate::models::Model;
use crate::scaling::{Scaling, Units};
use crate::{Dataset, Estimator, Facts, Question, Training};

/// What to do to the data before the model sees it. By default, nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Preparation {
    /// What to do about missing cells.
    pub missing: Missing,
    /// Whether to standardise the features.
    pub scale: bool,
}

/// A model with the steps that lead to it from a table.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pipeline {
    missing: Missing,
    encoding: Encoding,
    scaling: Option<Scaling>,
    model: Model,
}

/// A pipeline, fresh from its fit.
#[derive(Debug)]
pub struct Fitted {
    /// The pipeline.
    pub pipeline: Pipeline,
    rows: Selection,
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
        let context = weights.iter().fold(Context::default(), |context, w| context.weights(w));
        let mut encoding = Encoding::learn(table, &data.features, &data.categorical, &rows)?;
        if missing == Missing::Mean {
            encoding = encoding.with_means(table, &rows, Weights(weights.as_deref()))?;
        }

        let explain = |error| encoding.explain(error, table, &rows);
        let x = encoding.encode(table, &rows)?;
        let scaling = preparation.scale.then(|| Scaling::learn(x.rows(), context));
        let scaling = scaling.transpose().map_err(explain)?;
        let units = Units(scaling.as_ref());
        let x = units.to_model(x)?;
        let training =
            Training { data, rows: &rows, encoding: &encoding, units, x: x.rows(), context };
        let model = estimator.fit(&training).map_err(explain)?;
        let pipeline = Self { missing, encoding, scaling, model };
        Ok(Fitted { pipeline, dropped: given - rows.len(), rows })
    }

    /// Answers a question about each row. `missing` overrides the fit's way with missing cells.
    pub fn predict<'t>(
        &self,
        table: &'t Table,
        question: Question,
        missing: Option<Missing>,
    ) -> Result<Sheet<'t>> {
        let all = Selection::All(table.len());
        let rows = match missing.unwrap_or(self.missing) {
            Missing::Drop => all.complete(&self.encoding.locate(table)?),
            Missing::Mean if !self.encoding.has_means() => {
                return Err(table.fault("--missing mean needs a model that was fitted with it"));
            }
            Missing::Mean | Missing::Refuse => all,
        };
        let x = self.units().to_model(self.encoding.encode(table, &rows)?)?;
        let answers = self.model.answer(question, x.rows(), self.units());
        let (names, values) =
            answers.map_err(|error| self.encoding.explain(error, table, &rows))?;
        Ok(Sheet { names, values, rows, len: table.len(), kept: Vec::new() })
    }

    /// Checks that the parts of a loaded pipeline agree.
    pub(crate) fn check(&self) -> Result<()> {
        let width = self.encoding.width();
        self.encoding.check()?;
        let agreed = self.encoding.has_means() == (self.missing == Missing::Mean);
        mercer_core::check::intact(agreed, "its means do not match its way with missing cells")?;
        self.scaling.iter().try_for_each(|scaling| scaling.check(width))?;
        self.model.check(width)
    }

    fn units(&self) -> Units<'_> {
        Units(self.scaling.as_ref())
    }
}

impl Fitted {
    /// What the fit found, in the data's own units and row numbers.
    pub fn facts(&self) -> Facts {
        let Pipeline { encoding, model, .. } = &self.pipeline;
        Facts::default()
            .with("model", model.name())
            .with("rows", self.rows.len())
            .with("dropped_rows", self.dropped)
            .with("features", encoding.features())
            .with("classes", model.predictor().classes())
            .and(model.predictor().facts(self.pipeline.units(), &self.rows))
    }
}
