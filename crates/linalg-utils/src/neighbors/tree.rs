//! A balanced k-d tree whose leaves are panels, so that a leaf is measured in a few instructions.

use std::ops::Range;

use mercer_core::{RowMajor, Rows};

use super::{Neighbor, Shortlist, extent};
use crate::parallel;
use crate::simd::{LANES, Lanes, SIDE, Simd, Vector, WithSimd, dispatch, prefetch_line};
use crate::tiles::{Frame, pack};

/// The boundary between leaf `i` and leaf `i + 1`: the root of the smallest subtree that has both.
#[derive(Clone, Copy, Debug, Default)]
struct Split {
    column: usize,
    /// No point on the left is above it, and none on the right is below it.
    value: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    width: usize,
    splits: Vec<Split>,
    /// The points' rows, leaf by leaf.
    rows: Vec<usize>,
    panels: Vec<Lanes<f64>>,
}

impl Tree {
    pub(super) fn new(points: &RowMajor) -> Self {
        let (width, leaves) = (points.width(), points.len().div_ceil(LANES));
        let (rows, splits) = arrange(points.rows());
        let (mut panels, frame, all) =
            (vec![Lanes::default(); leaves * width], Frame::identity(width), points.rows());
        parallel::update_chunks(&mut panels, 256 * width, |start, panels| {
            let mut packed = vec![Lanes::default(); width + 1];
            for (leaf, panel) in (start / width..).zip(panels.chunks_mut(width)) {
                pack::panel(all.pick(&rows), leaf * LANES..rows.len(), &frame, &mut packed);
                panel.copy_from_slice(&packed[..width]);
            }
        });
        Self { width, splits, rows, panels }
    }

    pub(super) fn search(
        &self,
        queries: Rows<'_>,
        range: Range<usize>,
        k: usize,
        report: &mut dyn FnMut(usize, &[Neighbor]),
    ) {
        let (mut query, mut list) = (vec![0.0; self.width], vec![Shortlist::VACANT; k]);
        // Neighbouring queries visit the same leaves, so taking them in turn keeps those in the cache.
        let home = |index| {
            queries.read(index, &mut query);
            (self.home_leaf(&query), index)
        };
        let mut order: Vec<(usize, usize)> = range.map(home).collect();
        order.sort_unstable();
        let mut gaps = vec![0.0; self.width];
        for (_, index) in order {
            queries.read(index, &mut query);
            list.fill(Shortlist::VACANT);
            self.visit(0..self.splits.len() + 1, &query, &mut gaps, &mut Shortlist(&mut list));
            report(index, &list);
        }
    }

    fn home_leaf(&self, query: &[f64]) -> usize {
        let (mut first, mut count) = (0, self.splits.len() + 1);
        while count > 1 {
            let Split { column, value } = self.splits[first + count / 2 - 1];
            (first, count) = std::hint::select_unpredictable(
                query[column] < value,
                (first, count / 2),
                (first + count / 2, count - count / 2),
            );
        }
        first
    }

    /// `gaps` holds the squared distance from the query to the subtree's cell, column by column.
    /// They add up in the same order as a distance does, so even rounded they are a lower bound.
    fn visit(
        &self,
        leaves: Range<usize>,
        query: &[f64],
        gaps: &mut [f64],
        list: &mut Shortlist<'_>,
    ) {
        if leaves.len() == 1 {
            return self.measure(leaves.start, query, list);
        }
        let middle = leaves.start + leaves.len() / 2;
        let Split { column, value } = self.splits[middle - 1];
        let (left, right, gap) = (leaves.start..middle, middle..leaves.end, query[column] - value);
        // Queries come in the order of their leaves, so this branch is mostly foreseen.
        let far = if gap < 0.0 {
            self.visit(left, query, gaps, list);
            right
        } else {
            self.visit(right, query, gaps, list);
            left
        };
        if gap * gap > list.reach() {
            return;
        }
        let before = std::mem::replace(&mut gaps[column], gap * gap);
        if gaps.iter().sum::<f64>() <= list.reach() {
            self.visit(far, query, gaps, list);
        }
        gaps[column] = before;
    }

    fn measure(&self, leaf: usize, query: &[f64], list: &mut Shortlist<'_>) {
        let rows = &self.rows[leaf * LANES..self.rows.len().min((leaf + 1) * LANES)];
        dispatch(Leaf {
            columns: &self.panels[leaf * self.width..][..self.width],
            rows,
            query,
            list,
        });
    }
}

struct Leaf<'a, 'b> {
    columns: &'a [Lanes<f64>],
    rows: &'a [usize],
    query: &'a [f64],
    list: &'a mut Shortlist<'b>,
}

impl WithSimd for Leaf<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (width, mut distances) = (Vector::<f64, S>::WIDTH, Lanes::default());
        // A leaf's row numbers come from memory while its points do.
        self.rows.iter().step_by(SIDE).for_each(|row| prefetch_line(row));
        for lane in (0..LANES).step_by(width) {
            let mut sum = Vector::splat(simd, 0.0);
            for (column, &coordinate) in self.columns.iter().zip(self.query) {
                let difference =
                    Vector::splat(simd, coordinate) - Vector::load(simd, &column[lane..]);
                // Not fused, so that the bits are those of the plain formula.
                sum = sum + difference * difference;
            }
            sum.store(&mut distances[lane..]);
        }
        let (k, mut reach) = (self.list.0.len(), self.list.reach());
        if reach == f64::INFINITY && self.rows.len() == LANES && k < LANES {
            reach = kth_least(simd, &distances, k);
        }
        let mut lanes = within(simd, &distances, reach);
        lanes &= u32::MAX >> (LANES - self.rows.len());
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            self.list.offer(Neighbor { squared_distance: distances[lane], row: self.rows[lane] });
            lanes &= lanes - 1;
        }
    }
}

/// A bit for each distance that is at most `reach`.
#[inline(always)]
fn within<S: Simd>(simd: S, distances: &Lanes<f64>, reach: f64) -> u32 {
    let (reach, none, mut lanes) = (Vector::splat(simd, reach), Vector::splat(simd, 0.0), 0);
    let bits: [f64; LANES] = std::array::from_fn(|lane| f64::from_bits(1 << lane));
    for lane in (0..LANES).step_by(Vector::<f64, S>::WIDTH) {
        let distance = Vector::load(simd, &distances[lane..]);
        let set = reach.if_less(distance, none, Vector::load(simd, &bits[lane..]));
        lanes = set.values().iter().fold(lanes, |lanes, bit| lanes | bit.to_bits());
    }
    lanes as u32
}

/// The greatest distance with fewer than `k` below it. Counting has no branch to mispredict, which
/// makes this far cheaper than offering the points that it rules out.
#[inline(always)]
fn kth_least<S: Simd>(simd: S, distances: &Lanes<f64>, k: usize) -> f64 {
    let [zero, one, k] = [0.0, 1.0, k as f64];
    let (zero, one, k) =
        (Vector::splat(simd, zero), Vector::splat(simd, one), Vector::splat(simd, k));
    let mut greatest = zero;
    for lane in (0..LANES).step_by(Vector::<f64, S>::WIDTH) {
        let (own, mut below) = (Vector::load(simd, &distances[lane..]), zero);
        for &other in distances.iter() {
            below = below + Vector::splat(simd, other).if_less(own, one, zero);
        }
        greatest = greatest.max(below.if_less(k, own, zero));
    }
    greatest.values().iter().copied().fold(0.0, f64::max)
}

/// The rows' numbers in an order in which each run of [`LANES`] lies in a small box.
pub fn spatial_order(rows: Rows<'_>) -> Vec<usize> {
    arrange(rows).0
}

fn arrange(points: Rows<'_>) -> (Vec<usize>, Vec<Split>) {
    let mut keyed: Vec<(f64, usize)> = (0..points.len()).map(|row| (0.0, row)).collect();
    let mut splits = vec![Split::default(); points.len().div_ceil(LANES).saturating_sub(1)];
    divide(points, &mut keyed, &mut splits);
    (keyed.into_iter().map(|(_, row)| row).collect(), splits)
}

/// Splits the leaves in half, along the column in which a sample of their points spreads most.
fn divide(points: Rows<'_>, keyed: &mut [(f64, usize)], splits: &mut [Split]) {
    if splits.is_empty() {
        return;
    }
    let spread = |column: usize| {
        let sample =
            keyed.iter().step_by(keyed.len() / 16).map(|&(_, row)| points.value(row, column));
        let (least, most) = extent(sample);
        most - least
    };
    let column = (0..points.width())
        .map(|column| (spread(column), column))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(0, |widest| widest.1);
    keyed.iter_mut().for_each(|(key, row)| *key = points.value(*row, column));
    let half = splits.len().div_ceil(2);
    let value = keyed.select_nth_unstable_by(half * LANES, |a, b| a.0.total_cmp(&b.0)).1.0;
    splits[half - 1] = Split { column, value };

    let (large, (left, right), (before, after)) =
        (keyed.len() > 1 << 13, keyed.split_at_mut(half * LANES), splits.split_at_mut(half));
    let (mut left, mut right) =
        (|| divide(points, left, &mut before[..half - 1]), || divide(points, right, after));
    if large {
        rayon::join(left, right);
    } else {
        left();
        right();
    }
}
