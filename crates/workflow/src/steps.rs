//! The way from a table to a model's features: encoding, then monomials, then scaling.

use mercer_core::faer::Mat;
use mercer_core::{Context, Error, Fit, Result, Rows, Transform};
use mercer_dimred::{Standardize, StandardizeModel};
use mercer_tables::{Encoded, Encoding, Selection, Table};
use serde::{Deserialize, Serialize};

use crate::polynomial::Polynomial;
use crate::units::Units;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Steps {
    pub(crate) encoding: Encoding,
    pub(crate) poly: Option<u32>,
    pub(crate) scaling: Option<StandardizeModel>,
}

/// Rows of features.
pub(crate) enum Features<'t> {
    /// In the file's precision, and its own array if no step has changed it.
    Encoded(Encoded<'t>),
    /// Monomials, which need double precision.
    Expanded(Mat<f64>),
}

impl Features<'_> {
    pub(crate) fn rows(&self) -> Rows<'_> {
        match self {
            Self::Encoded(array) => array.rows(),
            Self::Expanded(matrix) => matrix.into(),
        }
    }
}

impl Steps {
    /// Takes encoded rows through the other steps.
    pub(crate) fn apply<'t>(&self, encoded: Encoded<'t>) -> Result<Features<'t>> {
        self.scale(self.expand(encoded)?)
    }

    pub(crate) fn learn_scaling(&mut self, x: Rows<'_>, context: Context<'_>) -> Result<()> {
        self.scaling = Some(Standardize.fit_with(x, &(), context)?);
        Ok(())
    }

    /// Whether the features are the file's own numbers.
    pub(crate) fn keep_numbers(&self) -> bool {
        let Self { encoding, poly, scaling } = self;
        encoding.categories().is_empty()
            && !encoding.has_means()
            && poly.is_none()
            && scaling.is_none()
    }

    pub(crate) fn units(&self) -> Units<'_> {
        Units(self.scaling.as_ref())
    }

    /// The names of the model's features.
    pub(crate) fn names(&self) -> Result<Vec<String>> {
        let names = self.encoding.features();
        match self.polynomial()? {
            Some(polynomial) => polynomial.names(&names),
            None => Ok(names),
        }
    }

    /// Rewords an error about the features of some rows in terms of their file.
    pub(crate) fn explain(&self, error: Error, table: &Table, rows: &Selection) -> Error {
        self.encoding.explain(self.name_columns(error), table, rows)
    }

    /// Rewords an error about a feature, so that it has the feature's name.
    pub(crate) fn name_columns(&self, error: Error) -> Error {
        match error {
            Error::Singular { column }
            | Error::SingularWithin { column }
            | Error::TooNarrow { column } => Error::Input(self.name_column(&error, column)),
            _ => error,
        }
    }

    /// An error's message, with a feature's name in place of its number.
    pub(crate) fn name_column(&self, error: &Error, column: usize) -> String {
        let (message, names) = (error.to_string(), self.names().unwrap_or_default());
        let Some(name) = names.get(column) else { return message };
        message.replacen(&format!("column {column}"), &format!("column {name:?}"), 1)
    }

    /// Checks that loaded steps agree, and gives no rows of their features.
    pub(crate) fn check(&self) -> Result<Mat<f64>> {
        self.encoding.check()?;
        let polynomial = self.polynomial().map_err(|error| Error::Damaged(error.to_string()))?;
        let none = Mat::zeros(0, polynomial.map_or(self.encoding.width(), |terms| terms.len()));
        match &self.scaling {
            Some(scaling) => scaling.transform(&none),
            None => Ok(none),
        }
    }

    fn polynomial(&self) -> Result<Option<Polynomial>> {
        self.poly.map(|degree| Polynomial::new(&self.encoding, degree)).transpose()
    }

    pub(crate) fn expand<'t>(&self, encoded: Encoded<'t>) -> Result<Features<'t>> {
        Ok(match self.polynomial()? {
            Some(polynomial) => Features::Expanded(polynomial.expand(encoded.rows())?),
            None => Features::Encoded(encoded),
        })
    }

    /// Copies the features only if they are still the table's own.
    pub(crate) fn scale<'t>(&self, x: Features<'t>) -> Result<Features<'t>> {
        let Some(scaling) = &self.scaling else { return Ok(x) };
        Ok(match x {
            Features::Expanded(matrix) => Features::Expanded(scaling.transform(&matrix)?),
            Features::Encoded(Encoded::Owned(mut array)) => {
                array.map_rows(|row| scaling.transform_in_place(row));
                Features::Encoded(Encoded::Owned(array))
            }
            Features::Encoded(borrowed) => {
                let rows = borrowed.rows();
                let write = |row, out: &mut [f64]| scaling.transform_row(rows, row, out);
                Features::Encoded(borrowed.derive(rows.len(), write)?)
            }
        })
    }
}
