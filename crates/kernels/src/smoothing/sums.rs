//! The one fused sum behind the KDE, the smoothers and mean shift.
//!
//! Rows and queries are put in k-d order, so that each tile is a small box. Exponents are taken from
//! the nearest row so far, so nothing underflows, and a tile is skipped once its whole weight at its
//! least distance could not change any total by a rounding.

use std::ops::Range;

use mercer_core::Rows;
use mercer_linalg_utils::simd::{LANES, Lanes, Simd, Vector, WithSimd, dispatch, exp_scaled};
use mercer_linalg_utils::tiles::{Panel, References};
use mercer_linalg_utils::{extent, parallel};

use super::bumps::Bumps;
use super::far::{Anchor, FAR};
use super::moments::{Accumulator, Layout, Local, Order};
use crate::prepared::distances_for;

/// The log of the share of a total that all the skipped tiles together may have.
const NEGLIGIBLE: f64 = -35.0;

/// An exponent this far below the nearest row's outweighs any difference in the rows' shares.
const DEEPEST: f64 = 550.0;

pub(super) struct Summation<'a> {
    bumps: &'a Bumps,
    gamma: f64,
    layout: Layout,
    references: References<f64>,
    /// For each tile, the least and the greatest of each coordinate, in the references' frame.
    boxes: Vec<(f64, f64)>,
    /// For each tile, the log of its weight times the number of tiles.
    heft: Vec<f64>,
}

impl<'a> Summation<'a> {
    pub(super) fn new(bumps: &'a Bumps, bandwidth: f64, order: Order) -> Self {
        let (gamma, (n, d)) =
            (0.5 / (bandwidth * bandwidth), (bumps.rows.len(), bumps.rows.width()));
        let references = distances_for(bumps.rows.rows(), gamma);
        let tiles = || (0..n.div_ceil(LANES)).map(|tile| rows_of(tile, n));
        let side = |rows: Range<usize>, j: usize| extent(rows.map(|row| references.row(row)[j]));
        let boxes = tiles()
            .flat_map(|rows| (0..d).map(move |j| (rows.clone(), j)))
            .map(|(rows, j)| side(rows, j))
            .collect();
        let heft = tiles().map(|rows| {
            (rows.map(|row| bumps.loads.row(row)[0]).sum::<f64>() * n.div_ceil(LANES) as f64).ln()
        });
        let layout = Layout { width: d, values: bumps.loads.width() - 1, order };
        Self { bumps, gamma, layout, boxes, heft: heft.collect(), references }
    }

    pub(super) fn run<T: Send>(
        &self,
        queries: Rows<'_>,
        own: Option<&[usize]>,
        items: &mut [T],
        conclude: impl Fn(usize, Local<'_>, &mut T) + Sync,
    ) {
        let chunk = parallel::chunk_for(
            self.bumps.rows.len() * (self.layout.len() + self.layout.width + 16),
        )
        .next_multiple_of(LANES);
        parallel::update_chunks(items, chunk, |start, items| {
            let (mut panel, mut sums) =
                (Panel::new(&self.references), Accumulator::new(self.layout));
            let mut moments = vec![0.0; self.layout.len()];
            for (first, items) in (start..).step_by(LANES).zip(items.chunks_mut(LANES)) {
                let range = first..first + items.len();
                panel.load(queries, range.clone());
                let shifts = self.sum_panel(&mut panel, own.map(|own| &own[range]), &mut sums);
                for (lane, item) in items.iter_mut().enumerate() {
                    let (query, depth) = (first + lane, self.gamma * shifts[lane]);
                    let far = (depth > FAR && shifts[lane] < f64::MAX).then(|| {
                        self.sum_far(&queries.row(query), own.map(|own| own[query]), shifts[lane])
                    });
                    let local = match &far {
                        Some(Some((sums, offset))) => sums.local(0, -depth, offset, &mut moments),
                        _ => sums.local(lane, -depth, &[], &mut moments),
                    };
                    conclude(query, local, item);
                }
            }
        });
    }

    /// The careful path for one query whose nearest row is about `least` away, squared: the sums about
    /// that row, in every lane, and its offset from the query.
    fn sum_far(
        &self,
        query: &[f64],
        own: Option<usize>,
        least: f64,
    ) -> Option<(Accumulator, Vec<f64>)> {
        let Bumps { rows, loads } = self.bumps;
        let framed =
            query.iter().zip(&self.references.frame().origin).map(|(x, origin)| x - origin);
        let gaps = self.gaps(&Vec::from_iter(framed.map(|x| (x, x))));
        let reach = (1.0 + 1e-9) * self.gamma * least + DEEPEST;
        let tiles = || {
            (0..gaps.len())
                .filter(|&tile| gaps[tile] <= reach)
                .map(|tile| rows_of(tile, rows.len()))
        };
        let anchor = Anchor::among(rows, tiles().flatten().filter(|&row| Some(row) != own), query)?;
        let origin = Vec::from_iter(rows.row(anchor.row).iter().map(|&x| Lanes([x; LANES])));
        let kernel = |row: usize| {
            let value = (-self.gamma * anchor.excess(rows.row(row)).max(0.0)).exp();
            Lanes([if Some(row) == own { 0.0 } else { value }; LANES])
        };
        let mut sums = Accumulator::new(self.layout);
        for tile in tiles() {
            let (rows, loads) = (
                &rows.values()[tile.start * rows.width()..],
                &loads.values()[tile.start * loads.width()..],
            );
            sums.add(&Vec::from_iter(tile.map(kernel)), &origin, rows, loads);
        }
        Some((sums, anchor.offset()))
    }

    /// For each tile, the least exponent of any of its rows from a box with these sides.
    fn gaps(&self, sides: &[(f64, f64)]) -> Vec<f64> {
        let gap = |tile: &[(f64, f64)]| {
            let columns = tile.iter().zip(sides);
            columns.map(|(a, b)| (a.0 - b.1).max(b.0 - a.1).max(0.0).powi(2)).sum::<f64>()
        };
        self.boxes.chunks(sides.len()).map(|tile| self.gamma * gap(tile)).collect()
    }

    /// Fills the sums, and gives the squared distances that the exponents were taken from.
    fn sum_panel(
        &self,
        panel: &mut Panel<'_, f64>,
        own: Option<&[usize]>,
        sums: &mut Accumulator,
    ) -> Lanes<f64> {
        let sides: Vec<(f64, f64)> =
            panel.columns().iter().map(|column| extent(column.iter().copied())).collect();
        let gaps = self.gaps(&sides);
        // The near tiles come first, and show how little the others matter.
        let near = gaps.iter().copied().fold(f64::INFINITY, f64::min) + 4.0;
        let mut shifts = Lanes([f64::MAX; LANES]);
        sums.clear();
        for tile in (0..gaps.len()).filter(|&tile| gaps[tile] <= near) {
            self.add_tile(panel, tile, own, &mut shifts, sums);
        }
        let least = (0..LANES)
            .map(|lane| sums.total(lane).ln() - self.gamma * shifts[lane])
            .fold(f64::INFINITY, f64::min);
        for tile in (0..gaps.len())
            .filter(|&tile| gaps[tile] > near && self.heft[tile] - gaps[tile] >= least + NEGLIGIBLE)
        {
            self.add_tile(panel, tile, own, &mut shifts, sums);
        }
        shifts
    }

    fn add_tile(
        &self,
        panel: &mut Panel<'_, f64>,
        tile: usize,
        own: Option<&[usize]>,
        shifts: &mut Lanes<f64>,
        sums: &mut Accumulator,
    ) {
        let rows = rows_of(tile, self.bumps.rows.len());
        let (columns, values) = panel.tile(rows.clone());
        if let Some(own) = own {
            let lanes = (0..LANES).map(|lane| (lane, own[lane.min(own.len() - 1)]));
            lanes
                .filter(|(_, row)| rows.contains(row))
                .for_each(|(lane, row)| values[row - rows.start][lane] = f64::INFINITY);
        }
        let mut rescale = [Lanes::default()];
        let moved = dispatch(Shift { distances: values, shifts, falls: &mut rescale[0] });
        if moved {
            exp_scaled(&mut rescale, -self.gamma);
            sums.scale(&rescale[0]);
        }
        exp_scaled(values, -self.gamma);
        let loads = &self.bumps.loads.values()[rows.start * self.bumps.loads.width()..];
        sums.add(values, columns, self.references.rows(rows), loads);
    }
}

/// Lowers each lane's shift to its least distance, and takes it off the distances. True if any fell.
struct Shift<'a> {
    distances: &'a mut [Lanes<f64>],
    shifts: &'a mut Lanes<f64>,
    falls: &'a mut Lanes<f64>,
}

impl WithSimd for Shift<'_> {
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let (width, mut least) = (Vector::<f64, S>::WIDTH, *self.shifts);
        for distances in self.distances.iter() {
            for lane in (0..LANES).step_by(width) {
                Vector::load(simd, &least[lane..])
                    .min(Vector::load(simd, &distances[lane..]))
                    .store(&mut least[lane..]);
            }
        }
        for distances in self.distances {
            for lane in (0..LANES).step_by(width) {
                (Vector::load(simd, &distances[lane..]) - Vector::load(simd, &least[lane..]))
                    .store(&mut distances[lane..]);
            }
        }
        let mut fell = false;
        for lane in 0..LANES {
            self.falls[lane] = self.shifts[lane] - least[lane];
            fell |= self.falls[lane] > 0.0;
        }
        *self.shifts = least;
        fell
    }
}

fn rows_of(tile: usize, n: usize) -> Range<usize> {
    tile * LANES..n.min((tile + 1) * LANES)
}
