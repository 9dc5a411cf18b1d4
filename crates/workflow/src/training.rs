use std::borrow::Cow;

use mercer_core::{Context, Error, Fit, Result, Rows};
use mercer_tables::{Array, Column, Encoding, Levels, Selection, Table};

use crate::Dataset;
use crate::scaling::Units;

/// The prepared rows of one fit, with whatever else an [`Estimator`](crate::Estimator) may ask for.
pub struct Training<'a> {
    pub(crate) data: &'a Dataset<'a>,
    pub(crate) rows: &'a Selection,
    pub(crate) encoding: &'a Encoding,
    pub(crate) units: Units<'a>,
    pub(crate) x: Rows<'a>,
    pub(crate) context: Context<'a>,
}

impl Training<'_> {
    pub(crate) fn fit<Y: ?Sized, E: Fit<Y>>(&self, estimator: &E, y: &Y) -> Result<E::Model> {
        estimator.fit_with(self.x, y, self.context)
    }

    pub(crate) fn fit_unsupervised<E: Fit>(&self, estimator: &E) -> Result<E::Model> {
        match self.data.target {
            None => self.fit(estimator, &()),
            Some(_) => Err(Error::Input(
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

    /// The targets of a regression.
    pub(crate) fn values(&self) -> Result<Vec<f64>> {
        let target = self.target()?;
        if self.data.categorical.contains(&target) {
            return Err(Error::Input("this model's target is a number, not --categorical".into()));
        }
        target.numbers(self.rows)
    }

    /// Points given in the data's units, in the model's.
    pub(crate) fn points(&self, file: &Table) -> Result<Array> {
        self.units.to_model(Cow::Owned(self.encoding.points(file)?)).map(Cow::into_owned)
    }

    fn target(&self) -> Result<Column<'_>> {
        let message = "this model needs --target COLUMN or --target-file FILE";
        self.data.target.ok_or_else(|| Error::Input(message.into()))
    }
}
