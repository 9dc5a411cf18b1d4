use faer::MatRef;
use rayon::prelude::*;

use crate::{Error, Result, Rows};

/// An owned matrix whose rows are slices: how models hold centres and support vectors.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Unchecked"))]
pub struct RowMajor {
    width: usize,
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::packing::serialize"))]
    values: Vec<f64>,
}

impl RowMajor {
    /// The matrix of this width whose rows, end to end, are `values`.
    pub fn new(width: usize, values: Vec<f64>) -> Result<Self> {
        if width == 0 || !values.len().is_multiple_of(width) {
            let requirement = format!("a divisor of the number of values, {}", values.len());
            return Err(Error::parameter("the width", width, requirement));
        }
        Ok(Self { width, values })
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, width: usize) -> Self {
        Self { width, values: vec![0.0; rows * width] }
    }

    /// Zeros to add to. They are −0, which has to be written: memory that the system zeroes lazily
    /// faults twice if it is read first.
    pub fn for_sums(rows: usize, width: usize) -> Self {
        Self { width, values: vec![-0.0; rows * width] }
    }

    /// A copy of some rows.
    pub fn copy_of(rows: Rows<'_>) -> Self {
        let mut copy = Self::zeros(rows.len(), rows.width());
        if copy.values.len() < 1 << 18 {
            copy.iter_mut().enumerate().for_each(|(i, row)| rows.read(i, row));
        } else {
            copy.values
                .par_chunks_mut(rows.width())
                .enumerate()
                .for_each(|(i, row)| rows.read(i, row));
        }
        copy
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.values.len() / self.width.max(1)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    /// One row, to change.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.width..][..self.width]
    }

    /// The rows in order.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.width.max(1))
    }

    /// The rows in order, to change.
    pub fn iter_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.values.chunks_exact_mut(self.width.max(1))
    }

    /// The rows, end to end.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The rows, end to end, to change.
    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    /// A faer view.
    pub fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.values, self.len(), self.width)
    }

    /// A view as data.
    pub fn rows(&self) -> Rows<'_> {
        self.view().into()
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Unchecked {
    width: usize,
    #[serde(deserialize_with = "crate::packing::deserialize")]
    values: Vec<f64>,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for RowMajor {
    type Error = Error;

    fn try_from(matrix: Unchecked) -> Result<Self> {
        Self::new(matrix.width, matrix.values)
    }
}
