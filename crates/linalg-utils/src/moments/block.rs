use std::ops::Range;

use faer::MatRef;
use mercer_core::{Rows, Weights};

use super::Moments;
use super::sweep::Sweep;
use crate::simd::{SIDE, prefetch_range};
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
        prefetch_range(self.parts[0], rows);
    }

    /// The heaviest of some rows. Measured from it, a constant column is exactly zero.
    fn heaviest(&self, rows: Range<usize>) -> Vec<f64> {
        let weights = self.weights.0.unwrap_or_default().iter().enumerate();
        let heaviest = weights.skip(rows.start).take(rows.len()).max_by(|a, b| a.1.total_cmp(b.1));
        let mut values = Vec::with_capacity(self.width());
        for part in self.parts {
            let row = heaviest.map_or(rows.start, |heaviest| heaviest.0);
            part.zip(row, 0..part.width(), |_, value| values.push(value));
        }
        values
    }
}

/// Walks over some rows a cache-sized block at a time, keeping their [`Moments`].
pub(super) struct Blocks<'a> {
    source: Source<'a>,
    pub(super) rest: Range<usize>,
    pub(super) moments: Moments,
    /// Rows whose Gram matrix, less that of the [`Self::excess`], is what the last block added to
    /// the scatter: its weighted deviations, and a last row for the gap between the means.
    pub(super) strip: Strip,
    /// What the deviations have too much of, because they are not from the block's own mean.
    pub(super) excess: Vec<f64>,
}

/// What a block's deviations are taken from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum About {
    /// Its own mean, so that there is no excess. That takes two sweeps.
    Itself,
    /// The earlier rows' mean, if they weigh at least as much. That takes one sweep, and the excess
    /// is then at most a few times the scatter, so that taking it off costs a bit or two.
    EarlierRows,
}

impl<'a> Blocks<'a> {
    pub(super) fn rows_per_block(width: usize) -> usize {
        ((1 << 13) / width.max(1)).clamp(128, 512).next_multiple_of(SIDE)
    }

    pub(super) fn new(source: Source<'a>, rows: Range<usize>) -> Self {
        let width = source.width();
        // The first block replaces the empty moments, which then need no columns.
        let moments = Moments::empty(if rows.is_empty() { width } else { 0 });
        let height = Self::rows_per_block(width).min(rows.len().next_multiple_of(SIDE));
        Self {
            source,
            rest: rows,
            moments,
            strip: Strip::new(height + 1, width),
            excess: Vec::new(),
        }
    }

    /// Takes in the next block, if there is one.
    pub(super) fn advance(&mut self, about: About) -> bool {
        let count = Self::rows_per_block(self.source.width()).min(self.rest.len());
        if count > 0 {
            let block = self.rest.start..self.rest.start + count;
            self.rest.start = block.end;
            self.strip.set_height(count + 1);
            let moments = self.centre(block, about);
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

    fn centre(&mut self, block: Range<usize>, about: About) -> Moments {
        let weights = self.source.weights.0.map(|weights| &weights[block.clone()]);
        let weight = weights.map_or(block.len() as f64, |weights| weights.iter().sum());
        let once =
            about == About::EarlierRows && self.moments.weight >= weight && weight.is_normal();
        let origin = if once { self.moments.mean() } else { self.source.heaviest(block.clone()) };
        let mut sweep = Sweep::new(self.source.parts, block, (weights, weight), &origin);
        sweep.run(&mut self.strip);
        let offset = sweep.means();
        self.excess.clear();
        if once {
            self.excess.extend(offset.iter().map(|offset| weight.sqrt() * offset));
        } else {
            sweep.run(&mut self.strip);
        }
        let mut squares = sweep.squares();
        squares.iter_mut().zip(&self.excess).for_each(|(sum, excess)| *sum -= excess * excess);
        Moments { weight, origin, offset, squares }
    }
}
