//! Learning a pipeline: first its steps, then its model.

use std::borrow::Cow;

use mercer_core::{Error, Observer, Result, Weights};
use mercer_tables::{Coding, Encoded, Encoding, Missing, Selection, Table};

use crate::models::columns_for;
use crate::record::Record;
use crate::steps::{Features, Steps};
use crate::{Dataset, Estimator, Pipeline, Preparation, Roles, Training};

/// One way from a table to a model.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// The model's parameters.
    pub estimator: &'a Estimator,
    /// The steps before it.
    pub preparation: Preparation,
}

/// The steps, and the rows that they were learnt from.
pub(crate) struct Prepared {
    pub(crate) steps: Steps,
    pub(crate) rows: Selection,
    pub(crate) weights: Option<Vec<f64>>,
    pub(crate) record: Record,
}

impl Pipeline {
    /// Learns the preparation, and then the model.
    pub fn fit(
        estimator: &Estimator,
        preparation: Preparation,
        data: &Dataset<'_>,
    ) -> Result<Self> {
        Candidate { estimator, preparation }.fit_observed(data, None)
    }
}

impl Candidate<'_> {
    /// Fits to a part of the data, in order to predict other parts. A category that these rows lack
    /// is then no error: it gets the shares of the levels that they have.
    pub(crate) fn fit(&self, data: &Dataset<'_>, rows: &[usize]) -> Result<Pipeline> {
        let (mut prepared, x) = self.prepare(data, Selection::Only(rows.to_vec()))?;
        let Prepared { steps: Steps { encoding, .. }, rows, weights, .. } = &mut prepared;
        if !encoding.categories().is_empty() {
            let mut lenient = encoding.clone();
            if !lenient.has_means() {
                lenient = lenient.with_means(data.table, rows, Weights(weights.as_deref()))?;
            }
            *encoding = lenient.with_unseen_as_missing();
        }
        self.finish(prepared.scale(x, data.table)?, prepared, data, None)
    }

    /// Fits to all the data, showing each step of an iterative fit to an observer.
    pub fn fit_all(&self, data: &Dataset<'_>, observer: &dyn Observer) -> Result<Pipeline> {
        self.fit_observed(data, Some(observer))
    }

    /// Fits to a whole table, which is of no further use: if its own numbers are the features, they are
    /// scaled where they lie. See [`Dataset::drop_unlabelled`].
    pub fn fit_overwriting(
        &self,
        table: &mut Table,
        roles: &Roles,
        drop_unlabelled: bool,
        observer: &dyn Observer,
    ) -> Result<Pipeline> {
        let data = Dataset::new(table, roles)?.drop_unlabelled(drop_unlabelled);
        let (prepared, x) = self.prepare(&data, Selection::All(table.len()))?;
        let (Features::Encoded(Encoded::Borrowed(_, columns)), Some(scaling)) =
            (&x, &prepared.steps.scaling)
        else {
            return self.finish(prepared.scale(x, table)?, prepared, &data, Some(observer));
        };
        let columns = columns.clone();
        table.map_rows(|row| scaling.transform_in_place(&mut row[columns.clone()]));
        let x = Features::Encoded(prepared.steps.encoding.encode(table, &prepared.rows)?);
        self.finish(x, prepared, &Dataset::new(table, roles)?, Some(observer))
    }

    fn fit_observed(
        &self,
        data: &Dataset<'_>,
        observer: Option<&dyn Observer>,
    ) -> Result<Pipeline> {
        let (prepared, x) = self.prepare(data, Selection::All(data.table.len()))?;
        self.finish(prepared.scale(x, data.table)?, prepared, data, observer)
    }

    fn prepare<'t>(&self, data: &Dataset<'t>, rows: Selection) -> Result<(Prepared, Features<'t>)> {
        let (coding, pairwise) = (self.estimator.coding, self.estimator.is_pairwise);
        Prepared::new(self.preparation, coding, pairwise, data, rows)
    }

    fn finish(
        &self,
        x: Features<'_>,
        prepared: Prepared,
        data: &Dataset<'_>,
        observer: Option<&dyn Observer>,
    ) -> Result<Pipeline> {
        let Prepared { steps, rows, weights, .. } = &prepared;
        let weights = Weights(weights.as_deref());
        let model =
            self.estimator.fit(&Training { data, rows, steps, x: x.rows(), weights, observer });
        let model = model.map_err(|error| prepared.explain(error, data.table))?;
        let Prepared { steps, record: training, .. } = prepared;
        Ok(Pipeline { missing: self.preparation.missing, steps, model, training })
    }
}

impl Prepared {
    /// Learns every step, and takes the rows through all but the scaling.
    pub(crate) fn new<'t>(
        Preparation { missing, poly, scale }: Preparation,
        coding: Coding,
        pairwise: bool,
        data: &Dataset<'t>,
        rows: Selection,
    ) -> Result<(Self, Features<'t>)> {
        let (table, given) = (data.table, rows.len());
        let rows = data.usable(rows, missing)?;
        let weights = data.weights.map(|column| column.numbers(&rows)).transpose()?;
        let counts = Weights(weights.as_deref());
        let features = match pairwise {
            true => Cow::Owned(columns_for(data, &rows)?),
            false => Cow::Borrowed(&data.features),
        };
        let mut encoding = Encoding::learn(table, &features, &data.categorical, &rows, coding)?;
        if missing == Missing::Mean {
            encoding = encoding.with_means(table, &rows, counts)?;
        }

        let encoded = encoding.encode(table, &rows)?;
        let mut steps = Steps { encoding, poly: poly.filter(|&degree| degree != 1), scaling: None };
        let x = steps.expand(encoded).and_then(|x| match scale && coding == Coding::Full {
            true => steps.learn_scaling(x.rows(), counts.into()).map(|()| x),
            false => Ok(x),
        });
        let x = x.map_err(|error| steps.explain(error, table, &rows))?;
        let record = Record::new(data, &rows, given, counts);
        Ok((Self { steps, rows, weights, record }, x))
    }

    fn scale<'t>(&self, x: Features<'t>, table: &Table) -> Result<Features<'t>> {
        self.steps.scale(x).map_err(|error| self.explain(error, table))
    }

    pub(crate) fn explain(&self, error: Error, table: &Table) -> Error {
        self.steps.explain(error, table, &self.rows)
    }
}
