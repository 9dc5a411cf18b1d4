use mercer_core::faer::{MatMut, MatRef};
use mercer_core::{Real, Result, Rows, check};
use mercer_linalg_utils::pages::zeros;
use rayon::prelude::*;

/// An owned matrix of `f32` or `f64`, laid out as its file had it.
#[derive(Debug)]
pub struct Array {
    pub(crate) numbers: Numbers,
    pub(crate) shape: Shape,
}

#[derive(Debug)]
pub(crate) enum Numbers {
    F32(Vec<f32>),
    F64(Vec<f64>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) len: usize,
    pub(crate) width: usize,
    pub(crate) column_major: bool,
}

impl Shape {
    pub(crate) fn offset(self, row: usize, column: usize) -> usize {
        if self.column_major { column * self.len + row } else { row * self.width + column }
    }

    fn view<T>(self, values: &[T]) -> MatRef<'_, T> {
        match self.column_major {
            true => MatRef::from_column_major_slice(values, self.len, self.width),
            false => MatRef::from_row_major_slice(values, self.len, self.width),
        }
    }
}

impl Array {
    /// A view as data.
    pub fn rows(&self) -> Rows<'_> {
        match &self.numbers {
            Numbers::F32(values) => self.shape.view(values).into(),
            Numbers::F64(values) => self.shape.view(values).into(),
        }
    }

    /// A new array of this one's precision. `write` is given each row's index and its values to set.
    pub(crate) fn derive(
        &self,
        len: usize,
        width: usize,
        write: impl Fn(usize, &mut [f64]) + Sync,
    ) -> Result<Self> {
        check::memory("the encoded data", len, width)?;
        let numbers = match self.numbers {
            Numbers::F32(_) => Numbers::F32(fill(len, width, write)),
            Numbers::F64(_) => Numbers::F64(fill(len, width, write)),
        };
        Ok(Self { numbers, shape: Shape { len, width, column_major: false } })
    }

    /// Rewrites each row in place.
    pub fn map_rows(&mut self, change: impl Fn(&mut [f64]) + Sync) {
        match &mut self.numbers {
            Numbers::F32(values) => rewrite(values, self.shape, change),
            Numbers::F64(values) => rewrite(values, self.shape, change),
        }
    }

    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        let offset = self.shape.offset(row, column);
        match &self.numbers {
            Numbers::F32(values) => values[offset].into(),
            Numbers::F64(values) => values[offset],
        }
    }
}

fn fill<T: Real>(len: usize, width: usize, write: impl Fn(usize, &mut [f64]) + Sync) -> Vec<T> {
    let mut values = zeros::<T>(len * width);
    values.par_chunks_mut(width.max(1)).enumerate().for_each_init(
        || vec![0.0; width],
        |exact, (row, stored)| {
            write(row, exact);
            stored.iter_mut().zip(exact).for_each(|(slot, value)| *slot = T::rounded(*value));
        },
    );
    values
}

fn rewrite<T: Real + Into<f64>>(
    values: &mut [T],
    shape: Shape,
    change: impl Fn(&mut [f64]) + Sync,
) {
    let matrix = match shape.column_major {
        true => MatMut::from_column_major_slice_mut(values, shape.len, shape.width),
        false => MatMut::from_row_major_slice_mut(values, shape.len, shape.width),
    };
    matrix.par_row_iter_mut().for_each_init(
        || vec![0.0; shape.width],
        |exact, mut row| {
            exact.iter_mut().enumerate().for_each(|(j, value)| *value = row[j].into());
            change(exact);
            exact.iter().enumerate().for_each(|(j, &value)| row[j] = T::rounded(value));
        },
    );
}
