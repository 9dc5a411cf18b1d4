//! Products of the centred rows with a few vectors. The data is read where it lies, in the order in
//! which it lies: faer would spend longer packing a centred copy than multiplying it.

use std::array;
use std::ops::Range;

use faer::{Mat, MatRef};
use mercer_core::{Matrix, Rows, Weights};

use super::lines::{Entries, Lines, TOGETHER};
use crate::parallel;
use crate::products::add;
use crate::simd::{Simd, Vector, WithSimd, dispatch};

/// The matrix `A` of the rows less their mean, each times the root of its weight.
pub(super) struct Centred<'a> {
    /// The rows, or the columns if it is they that are contiguous.
    lines: Rows<'a>,
    by_columns: bool,
    /// What to subtract for each line, and for each place along one: the mean, and zeros.
    origins: (Vec<f64>, Vec<f64>),
    weights: Weights<'a>,
}

impl<'a> Centred<'a> {
    pub(super) fn new(rows: Rows<'a>, mean: &[f64], weights: Weights<'a>) -> Self {
        let columns: Option<Rows<'a>> = match rows.matrix() {
            Matrix::F32(view) => (view.row_stride() == 1).then(|| view.transpose().into()),
            Matrix::F64(view) => (view.row_stride() == 1).then(|| view.transpose().into()),
        };
        let (n, mean) = (rows.len(), mean.to_vec());
        match columns.filter(|columns| (0..columns.width()).eq((0..n).map(|row| rows.locate(row))))
        {
            Some(lines) => Self { lines, by_columns: true, origins: (mean, vec![0.0; n]), weights },
            None => Self { lines: rows, by_columns: false, origins: (vec![0.0; n], mean), weights },
        }
    }

    /// `A V`.
    pub(super) fn times(&self, vectors: MatRef<'_, f64>) -> Mat<f64> {
        self.weighted(self.product(self.by_columns, vectors))
    }

    /// `Aᵀ V`.
    pub(super) fn transpose_times(&self, vectors: MatRef<'_, f64>) -> Mat<f64> {
        self.product(!self.by_columns, self.weighted(vectors.to_owned()).as_ref())
    }

    fn weighted(&self, mut vectors: Mat<f64>) -> Mat<f64> {
        for (row, weight) in vectors.row_iter_mut().zip(self.weights.0.unwrap_or_default()) {
            row.iter_mut().for_each(|value| *value *= weight.sqrt());
        }
        vectors
    }

    /// The centred lines, or their transpose, times some vectors.
    fn product(&self, transposed: bool, vectors: MatRef<'_, f64>) -> Mat<f64> {
        let (depth, count) = vectors.shape();
        let (len, _) = turned(transposed, (self.lines.len(), self.lines.width()));
        let (outer_chunk, inner_chunk) = (per_task(len), per_task(depth));
        let mut factors = vec![vec![Entries::default(); depth]; count.div_ceil(TOGETHER)];
        for (group, factors) in factors.iter_mut().enumerate() {
            parallel::update_chunks(factors, inner_chunk, |first, factors| {
                for (row, entries) in (first..).zip(factors) {
                    let values = vectors.row(row).split_at_col(group * TOGETHER).1;
                    entries
                        .0
                        .iter_mut()
                        .zip(values.iter())
                        .for_each(|(slot, value)| *slot = *value);
                }
            });
        }
        let part = |outer: Range<usize>, inner: Range<usize>| {
            let mut sums = vec![Entries::default(); factors.len() * outer.len()];
            let factors = Vec::from_iter(factors.iter().map(|group| &group[inner.clone()]));
            let (lines, places) = turned(transposed, (outer, inner));
            dispatch(Task {
                data: self,
                lines,
                places,
                transposed,
                factors: &factors,
                sums: &mut sums,
            });
            sums
        };
        let merge = |mut sums: Vec<Entries>, more: Vec<Entries>| {
            sums.iter_mut().zip(&more).for_each(|(sum, more)| add(&mut sum.0, &more.0));
            sums
        };
        let mut product = Mat::zeros(len, count);
        parallel::update_rows(product.as_mut(), outer_chunk, |first, out| {
            let outer = first..first + out.nrows();
            let sums = parallel::reduce_chunks(
                depth,
                inner_chunk,
                |inner| part(outer.clone(), inner),
                merge,
            );
            for (j, column) in out.col_iter_mut().enumerate() {
                let group = &sums[j / TOGETHER * outer.len()..];
                column.iter_mut().zip(group).for_each(|(slot, sum)| *slot = sum.0[j % TOGETHER]);
            }
        });
        product
    }
}

/// An even share of the lines, or of the places along them, whose vectors fit the second-level cache.
fn per_task(len: usize) -> usize {
    len.div_ceil(len.div_ceil(1024).max(2)).next_multiple_of(8)
}

fn turned<T>(transposed: bool, (a, b): (T, T)) -> (T, T) {
    if transposed { (b, a) } else { (a, b) }
}

/// A rectangle of the data times each group of vectors.
struct Task<'a> {
    data: &'a Centred<'a>,
    lines: Range<usize>,
    places: Range<usize>,
    transposed: bool,
    factors: &'a [&'a [Entries]],
    /// One group after another.
    sums: &'a mut [Entries],
}

impl WithSimd for Task<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        // Two registers for each line take half of those that there are.
        if Vector::<f64, S>::WIDTH == 8 {
            self.take::<S, 8>(simd)
        } else {
            self.take::<S, 4>(simd)
        }
        self.take::<S, 1>(simd);
    }
}

impl Task<'_> {
    /// Takes `L` lines at a time, while there are as many.
    #[inline(always)]
    fn take<S: Simd, const L: usize>(&mut self, simd: S) {
        let (lines, mut copy) = (self.data.lines.columns(self.places.clone()), Vec::new());
        let in_place = |line: usize| match lines.matrix() {
            Matrix::F64(view) => Some(
                view.row(lines.locate(line.min(lines.len() - 1))).try_as_row_major()?.as_slice(),
            ),
            Matrix::F32(_) => None,
        };
        while self.lines.len() >= L {
            let first = self.lines.start;
            if in_place(first).is_none() {
                copy.resize(L * lines.width(), 0.0);
                for (line, out) in (first..).zip(copy.chunks_mut(lines.width())) {
                    lines.read(line, out);
                }
            }
            let slice =
                |r: usize| in_place(first + r).unwrap_or_else(|| &copy[r % L * lines.width()..]);
            let some = Lines::<L> {
                values: array::from_fn(slice),
                next: array::from_fn(|r| slice(L + r)),
                of_lines: array::from_fn(|r| self.data.origins.0[first + r]),
                of_places: &self.data.origins.1[self.places.clone()],
            };
            let groups = self.sums.chunks_mut(self.sums.len() / self.factors.len());
            for (sums, factors) in groups.zip(self.factors) {
                for lane in (0..TOGETHER).step_by(2 * Vector::<f64, S>::WIDTH) {
                    if self.transposed {
                        some.add_transposed(
                            simd,
                            lane,
                            sums,
                            &factors[factors.len() - self.lines.len()..],
                        );
                    } else {
                        let done = sums.len() - self.lines.len();
                        some.add_product(simd, lane, &mut sums[done..], factors);
                    }
                }
            }
            self.lines.start += L;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::products::centred;
    use crate::simd::InstructionSet;

    #[test]
    fn both_products_equal_those_of_a_centred_copy_in_any_layout() {
        let entry = |i: usize, j: usize| ((i * i + 7 * j * (i + j)) % 23) as f64;
        let (by_columns, by_rows) = (Mat::from_fn(301, 277, entry), Mat::from_fn(277, 301, entry));
        let single = Mat::from_fn(277, 301, |i, j| entry(i, j) as f32);
        let (all, picked) = (Rows::from(&by_columns), Vec::from_iter((0..301).rev()));
        let layouts =
            [all, all.pick(&picked), by_rows.transpose().into(), single.transpose().into()];
        let mean = Vec::from_iter((0..277).map(|j| entry(1, j)));
        let weights = Vec::from_iter((0..301).map(|i| entry(i, 1).powi(2)));
        let (right, left) = (Mat::from_fn(277, 19, entry), Mat::from_fn(301, 19, entry));
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        for (set, rows) in
            InstructionSet::available().into_iter().flat_map(|set| layouts.map(|rows| (set, rows)))
        {
            one_thread.install(|| {
                set.choose_for_this_thread();
                let weights = Weights(Some(&weights));
                let (data, copy) =
                    (Centred::new(rows, &mean, weights), centred(rows, &mean, weights));
                // Small integers leave no rounding.
                assert!(data.times(right.as_ref()) == copy.view() * &right);
                assert!(data.transpose_times(left.as_ref()) == copy.view().transpose() * &left);
            });
        }
    }
}
