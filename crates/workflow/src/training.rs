use std::borrow::Cow;

use mercer_core::{Context, Error, Fit, Result, Rows};
use mercer_tables::{Column, Levels, Selection, Table};

use crate::Dataset;
use crate::steps::{Features, Steps};

/// The prepared rows of one fit, with whatever else an [`Estimator`](crate::Estimator) may ask for.
pub struct Training<'a> {
    pub(crate) data: &'a Dataset<'a>,
    pub(crate) rows: &'a Selection,
    pub(crate) steps: &'a Steps,
    pub(crate) x: Rows<'a>,
    pub(crate) context: Context<'a>,
}

impl Training<'_> {
    pub(crate) fn fit<Y: ?Sized, E: Fit<Y>>(&self, estimator: &E, y: &Y) -> Result<E::Model> {
        estimator.fit_with(self.x, y, self.context)
    }

    pub(crate) fn fit_unsupervised<E: Fit>(&self, estimator: &E) -> Result<E::Model> {
        match self.data.targets.is_empty() {
            true => self.fit(estimator, &()),
            false => Err(Error::Input(
                "this model takes no --target or --target-file; leave a column out with --drop"
                    .into(),
            )),
        }
    }

    /// The classes, and each row's position among them.
    pub(crate) fn classes(&self) -> Result<(Levels, Vec<u32>)> {
        let target = self.target()?;
        Levels::of_target(target, self.rows, self.data.categorical.contains(&target))
    }

    /// The values of a regression's one target.
    pub(crate) fn values(&self) -> Result<Vec<f64>> {
        self.values_of(self.target()?)
    }

    pub(crate) fn values_of(&self, target: Column<'_>) -> Result<Vec<f64>> {
        if self.data.categorical.contains(&target) {
            return Err(Error::Input("this model's target is a number, not --categorical".into()));
        }
        target.numbers(self.rows)
    }

    /// Points given in the data's units, in the model's.
    pub(crate) fn points(&self, file: &Table) -> Result<Features<'static>> {
        self.steps.apply(Cow::Owned(self.steps.encoding.points(file)?))
    }

    fn target(&self) -> Result<Column<'_>> {
        match self.data.targets[..] {
            [target] => Ok(target),
            [] => {
                Err(Error::Input("this model needs --target COLUMN or --target-file FILE".into()))
            }
            ref several => Err(Error::Input(format!(
                "this model takes one target column, not {}; ols, ridge and lasso take several",
                several.len()
            ))),
        }
    }
}
