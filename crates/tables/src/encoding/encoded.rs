use std::ops::Range;

use mercer_core::{Result, Rows};

use crate::Array;

/// Rows of features, in their file's precision.
#[derive(Debug)]
pub enum Encoded<'t> {
    /// Adjacent columns of an array, where they lie.
    Borrowed(&'t Array, Range<usize>),
    /// An array of their own.
    Owned(Array),
}

impl Encoded<'_> {
    /// A view as data.
    pub fn rows(&self) -> Rows<'_> {
        match self {
            Self::Borrowed(array, columns) => array.rows().columns(columns.clone()),
            Self::Owned(array) => array.rows(),
        }
    }

    /// The same features, without a copy.
    pub fn borrowed(&self) -> Encoded<'_> {
        match self {
            Self::Borrowed(array, columns) => Encoded::Borrowed(array, columns.clone()),
            Self::Owned(array) => Encoded::Borrowed(array, 0..array.shape.width),
        }
    }

    /// Other rows of the same width and precision. `write` is given each one's index and its values to set.
    pub fn derive(
        &self,
        len: usize,
        write: impl Fn(usize, &mut [f64]) + Sync,
    ) -> Result<Encoded<'static>> {
        let array = match self {
            Self::Borrowed(array, _) => array,
            Self::Owned(array) => array,
        };
        array.derive(len, self.rows().width(), write).map(Encoded::Owned)
    }
}
