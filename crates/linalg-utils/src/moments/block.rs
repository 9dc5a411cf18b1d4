use std::ops::Range;

use faer::MatRef;
use mercer_core::{Rows, Weights};

use super::Moments;
use crate::simd::{Simd, Vector, WithSimd, dispatch, prefetch, vectorized};
use crate::tiles::Strip;

/// Weighted rows whose columns come from several matrices, side by side.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) parts: &'a [Rows<'a>],
    pub(super) weights: Weights<'a>,
}

impl Source<'_> {
    pub(super) fn len(&self) -> usize {
        self.parts[0].len()
    }

    pub(super) fn width(&self) -> usize {
        self.parts.iter().map(Rows::width).sum()
    }

    pub(super) fn prefetch(&self, rows: Range<usize>) {
        (rows.start..rows.end.min(self.len())).for_each(|row| prefetch(self.parts[0], row));
    }
}

/// Walks over some rows a cache-sized block at a time, keeping their [`Moments`].
pub(super) struct Blocks<'a> {
    source: Source<'a>,
    pub(super) rest: Range<usize>,
    pub(super) moments: Moments,
    /// Rows whose Gram matrix is what the last block added to the scatter: its weighted deviations
    /// from its own mean, and a last row for the gap between that mean and the earlier rows'.
    pub(super) strip: Strip,
}

impl<'a> Blocks<'a> {
    pub(super) fn rows_per_block(width: usize) -> usize {
        ((1 << 13) / width.max(1)).clamp(128, 512)
    }

    pub(super) fn new(source: Source<'a>, rows: Range<usize>) -> Self {
        let width = source.width();
        // The first block replaces the empty moments, which then need no columns.
        let moments = Moments::empty(if rows.is_empty() { width } else { 0 });
        let strip = Strip::new(Self::rows_per_block(width).min(rows.len()) + 1, width);
        Self { source, rest: rows, moments, strip }
    }

    /// Takes in the next block, if there is one.
    pub(super) fn advance(&mut self) -> bool {
        let count = Self::rows_per_block(self.source.width()).min(self.rest.len());
        if count > 0 {
            let block = self.rest.start..self.rest.start + count;
            self.rest.start = block.end;
            self.strip.set_height(count + 1);
            let moments = self.centre(block);
            let between = self.strip.row_mut(count);
            between.fill(0.0);
            if self.moments.weight > 0.0 {
                let (gaps, pull) = self.moments.gaps_to(&moments);
                between.iter_mut().zip(gaps).for_each(|(slot, gap)| *slot = pull.sqrt() * gap);
            }
            self.moments = std::mem::replace(&mut self.moments, Moments::empty(0)).merge(moments);
        }
        count > 0
    }

    pub(super) fn deviations(&self) -> MatRef<'_, f64> {
        self.strip.view()
    }

    fn centre(&mut self, block: Range<usize>) -> Moments {
        let Source { parts, weights } = self.source;
        let heaviest = weights
            .0
            .and_then(|weights| block.clone().max_by(|&a, &b| weights[a].total_cmp(&weights[b])));
        // Measured from one of the rows, a constant column is exactly zero.
        let mut origin = Vec::with_capacity(self.source.width());
        for part in parts {
            part.zip(heaviest.unwrap_or(block.start), 0..part.width(), |_, value| {
                origin.push(value)
            });
        }
        let weight =
            weights.0.map_or(block.len() as f64, |weights| weights[block.clone()].iter().sum());
        let strip = &mut self.strip;
        vectorized(
            #[inline(always)]
            || {
                let mut first = 0;
                for part in parts {
                    for (i, row) in block.clone().enumerate() {
                        let columns = strip.row_mut(i)[first..].iter_mut().zip(&origin[first..]);
                        part.zip(row, columns, |(deviation, origin), value| {
                            *deviation = value - origin
                        });
                    }
                    first += part.width();
                }
            },
        );
        let (weights, unit) = (
            weights.0.map(|weights| &weights[block.clone()]),
            if weight.is_normal() { weight.recip() } else { 0.0 },
        );
        let (offset, squares) = dispatch(Centre { strip, rows: block.len(), weights, unit });
        Moments { weight, origin, offset, squares }
    }
}

/// Takes each column's weighted mean off it, and scales the rows by the roots of their weights.
/// Gives the means and the sums of squares.
struct Centre<'a> {
    strip: &'a mut Strip,
    rows: usize,
    weights: Option<&'a [f64]>,
    /// 1 over the total weight.
    unit: f64,
}

impl WithSimd for Centre<'_> {
    type Output = (Vec<f64>, Vec<f64>);

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let (lanes, width, zero) =
            (Vector::<f64, S>::WIDTH, self.strip.view().ncols(), Vector::splat(simd, 0.0));
        let weighted: Vec<(f64, f64)> =
            self.weights.iter().copied().flatten().map(|w| (w * self.unit, w.sqrt())).collect();
        let factors = |row: usize| weighted.get(row).copied().unwrap_or((self.unit, 1.0));
        let (mut means, mut squares) =
            (Vec::with_capacity(width + 2 * lanes), Vec::with_capacity(width + 2 * lanes));
        for column in (0..width).step_by(2 * lanes) {
            let (mut mean, mut square) = ([zero; 2], [zero; 2]);
            for (row, (share, _)) in self.strip.padded_rows().zip((0..self.rows).map(factors)) {
                for (mean, values) in
                    mean.iter_mut().zip(row[column..][..2 * lanes].chunks_exact(lanes))
                {
                    *mean = Vector::load(simd, values).mul_add(Vector::splat(simd, share), *mean);
                }
            }
            for (row, (_, root)) in self.strip.padded_rows().zip((0..self.rows).map(factors)) {
                for ((square, &mean), values) in square
                    .iter_mut()
                    .zip(&mean)
                    .zip(row[column..][..2 * lanes].chunks_exact_mut(lanes))
                {
                    let deviation = (Vector::load(simd, values) - mean) * Vector::splat(simd, root);
                    deviation.store(values);
                    *square = deviation.mul_add(deviation, *square);
                }
            }
            mean.iter().for_each(|mean| means.extend(mean.values()));
            square.iter().for_each(|square| squares.extend(square.values()));
        }
        means.truncate(width);
        squares.truncate(width);
        (means, squares)
    }
}
