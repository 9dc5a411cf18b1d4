//! Block Lanczos on the smaller Gram matrix, which is applied a slab of the data at a time.

use std::ops::Range;

use faer::{Mat, MatRef};
use mercer_core::{Result, RowMajor, Rows, Weights};

use crate::dense::{self, Spectrum};
use crate::lanczos::{block_size, leading_eigen};
use crate::parallel;
use crate::products::centre_into;

/// Rows or columns of the data in one slab.
const SLAB: usize = 96;

/// Whether a dozen rounds would cost less than the Gram matrix and all its eigenvectors.
pub(super) fn pays(n: usize, d: usize, count: usize) -> bool {
    let (short, long, block) = (n.min(d) as f64, n.max(d) as f64, block_size(count) as f64);
    short > 16.0 * block && 12.0 * (3.0 * block + 16.0) * long < short * (long / 2.0 + 20.0 * short)
}

/// The leading eigenpairs of `AᵀA`, or of `AAᵀ` if that is smaller. `None` if they have not settled
/// by the time that the full decomposition would have been cheaper.
pub(super) fn leading(
    rows: Rows<'_>,
    mean: &[f64],
    weights: Weights<'_>,
    count: usize,
) -> Result<Option<Spectrum>> {
    let data = Slabs { rows, mean, weights };
    leading_eigen(rows.len().min(rows.width()), count, 0.0, |vectors| Ok(data.gram_times(vectors)))
}

/// Turns eigenvectors `u` of `AAᵀ` into those of `AᵀA`, which are `Aᵀu / σ`.
pub(super) fn to_right_vectors(
    rows: Rows<'_>,
    mean: &[f64],
    weights: Weights<'_>,
    left: Spectrum,
) -> Spectrum {
    let data = Slabs { rows, mean, weights };
    let scaled = Mat::from_fn(rows.len(), left.values.len(), |i, j| {
        left.vectors[(i, j)] / left.values[j].sqrt()
    });
    let parts = parallel::map_chunks(rows.width(), data.per_task(), |range| {
        let mut parts = Vec::new();
        data.each(range, |slab| parts.push(dense::product(slab, scaled.as_ref())));
        parts
    });
    Spectrum {
        vectors: dense::stack(&parts.iter().flatten().map(Mat::as_ref).collect::<Vec<_>>()),
        ..left
    }
}

/// The centred, weighted matrix `A`, or its transpose if that is the taller.
struct Slabs<'a> {
    rows: Rows<'a>,
    mean: &'a [f64],
    weights: Weights<'a>,
}

impl Slabs<'_> {
    fn per_task(&self) -> usize {
        (self.rows.len().max(self.rows.width()) / 8).next_multiple_of(SLAB).max(SLAB)
    }

    /// Hands over a range of the taller matrix's rows, a slab at a time.
    fn each(&self, range: Range<usize>, mut visit: impl FnMut(MatRef<'_, f64>)) {
        let (n, d) = (self.rows.len(), self.rows.width());
        let mut buffer = RowMajor::zeros(SLAB, n.min(d));
        for start in range.clone().step_by(SLAB) {
            let part = start..range.end.min(start + SLAB);
            let values = &mut buffer.values_mut()[..part.len() * n.min(d)];
            if n >= d {
                centre_into(self.rows, part.clone(), self.mean, self.weights, values);
                visit(MatRef::from_row_major_slice(values, part.len(), d));
            } else {
                centre_into(
                    self.rows.columns(part.clone()),
                    0..n,
                    &self.mean[part.clone()],
                    self.weights,
                    values,
                );
                visit(MatRef::from_column_major_slice(values, part.len(), n));
            }
        }
    }

    /// The Gram matrix times some vectors, in one pass over the data.
    fn gram_times(&self, vectors: MatRef<'_, f64>) -> Mat<f64> {
        let task = |range| {
            let mut sum = Mat::zeros(vectors.nrows(), vectors.ncols());
            self.each(range, |slab| {
                dense::add_product(
                    sum.as_mut(),
                    1.0,
                    slab.transpose(),
                    dense::product(slab, vectors).as_ref(),
                )
            });
            sum
        };
        parallel::reduce_chunks(
            self.rows.len().max(self.rows.width()),
            self.per_task(),
            task,
            |a, b| a + b,
        )
    }
}
