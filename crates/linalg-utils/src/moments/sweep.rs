//! One reading of a block of rows, which writes their deviations and sums them.

use std::ops::Range;

use faer::MatRef;
use mercer_core::{Matrix, Real, Rows};

use crate::simd::{Band, SIDE, Simd, Vector, WithSimd, dispatch};
use crate::tiles::Strip;

/// A block of the rows of several matrices, side by side.
pub(super) struct Sweep<'a> {
    parts: &'a [Rows<'a>],
    block: Range<usize>,
    /// For each row, its share of the weight and the root of its weight. Empty if all weigh 1.
    factors: Vec<(f64, f64)>,
    /// 1 over the total weight.
    unit: f64,
    /// Each part starts a new group.
    groups: Vec<Group>,
}

/// What is known of [`SIDE`] columns.
#[derive(Clone, Copy, Default)]
struct Group {
    origin: [f64; SIDE],
    offset: [f64; SIDE],
    means: [f64; SIDE],
    squares: [f64; SIDE],
}

impl<'a> Sweep<'a> {
    pub(super) fn new(
        parts: &'a [Rows<'a>],
        block: Range<usize>,
        (weights, total): (Option<&[f64]>, f64),
        origin: &[f64],
    ) -> Self {
        let unit = if total.is_normal() { total.recip() } else { 0.0 };
        let factors = weights.unwrap_or_default().iter().map(|w| (w * unit, w.sqrt())).collect();
        let (mut groups, mut origin) =
            (Vec::with_capacity(origin.len() / SIDE + parts.len()), origin.iter());
        for width in group_widths(parts) {
            let mut group = Group::default();
            group.origin[..width]
                .iter_mut()
                .zip(&mut origin)
                .for_each(|(slot, value)| *slot = *value);
            groups.push(group);
        }
        Self { parts, block, factors, unit, groups }
    }

    /// Writes `√w (x − origin − offset)` for each row. The offset is zero the first time, and then
    /// the mean that the last sweep found.
    pub(super) fn run(&mut self, strip: &mut Strip) {
        let Self { parts, block, factors, unit, groups } = self;
        for group in groups.iter_mut() {
            *group = Group { origin: group.origin, offset: group.means, ..Group::default() };
        }
        let (mut first, mut rest, weights) = (0, &mut groups[..], (&factors[..], *unit));
        for &rows in *parts {
            let (sums, block) = (rest.split_off_mut(..rows.width().div_ceil(SIDE)), block.clone());
            let sums = sums.expect("every part has its groups");
            match rows.matrix() {
                Matrix::F32(view) => {
                    dispatch(Part { rows, view, block, weights, first, sums, strip })
                }
                Matrix::F64(view) => {
                    dispatch(Part { rows, view, block, weights, first, sums, strip })
                }
            }
            first += rows.width();
        }
    }

    /// The weighted mean of each column of the last sweep's deviations.
    pub(super) fn means(&self) -> Vec<f64> {
        self.each_column(|group| &group.means)
    }

    /// The sum of the squares that it wrote in each.
    pub(super) fn squares(&self) -> Vec<f64> {
        self.each_column(|group| &group.squares)
    }

    fn each_column(&self, field: impl Fn(&Group) -> &[f64; SIDE]) -> Vec<f64> {
        let mut values = Vec::with_capacity(self.groups.len() * SIDE);
        for (group, width) in self.groups.iter().zip(group_widths(self.parts)) {
            values.extend(&field(group)[..width]);
        }
        values
    }
}

fn group_widths(parts: &[Rows<'_>]) -> impl Iterator<Item = usize> {
    let split = |width: usize| (0..width).step_by(SIDE).map(move |first| SIDE.min(width - first));
    parts.iter().map(Rows::width).flat_map(split)
}

/// The sweep of one matrix, whose columns start at `first` in the strip. It writes zeros up to a
/// whole number of squares.
struct Part<'a, T> {
    rows: Rows<'a>,
    view: MatRef<'a, T>,
    block: Range<usize>,
    weights: (&'a [(f64, f64)], f64),
    first: usize,
    sums: &'a mut [Group],
    strip: &'a mut Strip,
}

impl<T: Real> WithSimd for Part<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { rows, view, block, weights: (factors, unit), first, sums, strip } = self;
        for top in (0..block.len()).step_by(SIDE) {
            let band = Band::new(view, &rows.locate_several(block.start + top..block.end));
            let mut scales = [(0.0, 0.0); SIDE];
            for (scale, row) in scales.iter_mut().zip(top..block.len()) {
                *scale = factors.get(row).copied().unwrap_or((unit, 1.0));
            }
            let out = strip.band_mut(top, first, sums.len());
            for (group, sums) in sums.iter_mut().enumerate() {
                let square = band.square(simd, group * SIDE);
                for lane in (0..SIDE).step_by(Vector::<f64, S>::WIDTH) {
                    let origin = Vector::load(simd, &sums.origin[lane..]);
                    let offset = Vector::load(simd, &sums.offset[lane..]);
                    let (mut mean, mut squares) =
                        (Vector::splat(simd, 0.0), Vector::splat(simd, 0.0));
                    for i in 0..SIDE {
                        let deviation = Vector::load(simd, &square[i][lane..]) - origin - offset;
                        mean = deviation.mul_add(Vector::splat(simd, scales[i].0), mean);
                        let scaled = deviation * Vector::splat(simd, scales[i].1);
                        squares = scaled.mul_add(scaled, squares);
                        scaled.store(&mut out[i][group][lane..]);
                    }
                    (mean + Vector::load(simd, &sums.means[lane..])).store(&mut sums.means[lane..]);
                    (squares + Vector::load(simd, &sums.squares[lane..]))
                        .store(&mut sums.squares[lane..]);
                }
            }
        }
    }
}
