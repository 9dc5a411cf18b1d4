//! What a pipeline tells about itself.

use mercer_core::Result;
use mercer_tables::Missing;

use crate::models::Origin;
use crate::{Facts, Pipeline};

impl Pipeline {
    /// The model's name on the command line.
    pub fn name(&self) -> &'static str {
        self.model.name()
    }

    /// What the fit found, in the data's own units and row numbers.
    pub fn facts(&self) -> Result<Facts> {
        let (features, model) = (self.steps.names()?, self.model.predictor());
        let origin =
            Origin { features: &features, units: self.steps.units(), record: &self.training };
        Ok(self
            .outline()
            .with("features", &features[..])
            .with("classes", model.classes())
            .and(model.facts(origin)))
    }

    /// The same for people, who get some models' findings as a page of text.
    pub fn summary(&self) -> Result<Facts> {
        match self.model.predictor().page(&self.steps.names()?) {
            Some(page) => Ok(self.outline().with_page(page)),
            None => self.facts(),
        }
    }

    /// The columns that it reads, and what it does to them.
    pub fn preparation(&self) -> Facts {
        let targets = &self.training.targets;
        let missing = match self.missing {
            Missing::Refuse => "refuse",
            Missing::Drop => "drop",
            Missing::Mean => "mean",
        };
        Facts::default()
            .with("columns", self.steps.encoding.columns())
            .with("target_columns", (!targets.is_empty()).then_some(&targets[..]))
            .with("weights_column", self.training.weights.as_deref())
            .with("missing", missing)
            .with("poly", self.steps.poly)
            .with("scaled", self.steps.scaling.is_some())
    }

    fn outline(&self) -> Facts {
        Facts::default()
            .with("model", self.name())
            .with("rows", self.training.rows)
            .with("dropped_rows", self.training.dropped_rows)
    }
}
