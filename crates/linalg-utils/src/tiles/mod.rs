//! The one routine that compares many rows with many rows.
//!
//! One side is prepared as [`References`]. The other, the queries, is read in panels of [`LANES`]
//! rows that lie side by side in vector registers. Each [`Tile`] of results, small enough for the
//! first-level cache, goes to a step that reduces or stores it. Because a query keeps its lane,
//! reducing over the references never has to combine the lanes of a register.

mod coarse;
mod frame;
mod measure;
pub(crate) mod pack;
mod panel;
mod store;
mod strip;
mod symmetric;

use std::ops::Range;

pub use frame::Frame;
pub use measure::Measure;
use mercer_core::Rows;
pub use panel::Panel;
pub use store::squared_distances;
pub(crate) use strip::Strip;
pub(crate) use symmetric::Products;

use crate::parallel;
use crate::products::squared_length;
use crate::simd::{Float, LANES, Lanes, pairs_are_quick, prefetch_range, vectorized};

/// The most references in one tile.
pub const TILE_REFERENCES: usize = 8 * measure::REFERENCES_AT_ONCE;

/// Packed queries are reused for every reference, so they should stay in the second-level cache.
const PACKED_BYTES: usize = 1 << 18;

/// The most panels whose tiles [`References::compare`] interleaves.
pub(crate) const MOST_PANELS: usize = 8;

/// The measure between one panel of queries and some consecutive references.
pub struct Tile<'a, P> {
    /// The queries from `panel * LANES` on, counting from the start of the range compared. Lanes
    /// past the end of the range repeat its last query.
    pub panel: usize,
    /// The first of the references: a multiple of [`TILE_REFERENCES`].
    pub first: usize,
    /// For each reference, its measure against each query. The step may overwrite them.
    pub values: &'a mut [Lanes<P>],
    /// The queries' squared lengths in the frame.
    pub norms: &'a Lanes<P>,
}

/// Rows prepared to be compared with, in the precision `P`.
#[derive(Clone, Debug)]
pub struct References<P> {
    measure: Measure,
    frame: Frame,
    values: Vec<P>,
    norms: Vec<P>,
}

impl<P: Float> References<P> {
    /// Copies rows into a frame of their width, which must be at least 1.
    pub fn new(rows: Rows<'_>, measure: Measure, frame: Frame) -> Self {
        assert_eq!(rows.width(), frame.width(), "the frame must be as wide as the rows");
        let (width, chunk) = (rows.width(), parallel::chunk_for(16 * rows.width()));
        let (stored, is_coarse) = (measure.stored(width), measure == Measure::Coarse);
        assert!(!is_coarse || size_of::<P>() == 4 && width > 2, "too fine or too narrow to count");
        let mut values = vec![P::default(); rows.len() * stored];
        let norms = parallel::update_chunks(&mut values, chunk * stored, |start, values| {
            let mut norms = Vec::with_capacity(values.len() / stored);
            let mut fine = vec![P::default(); if is_coarse { width } else { 0 }];
            vectorized(
                #[inline(always)]
                || {
                    for (i, out) in (start / stored..).zip(values.chunks_exact_mut(stored)) {
                        let copy = if is_coarse { &mut fine[..] } else { &mut *out };
                        rows.zip(i, copy.iter_mut().zip(&frame.origin), |(slot, origin), value| {
                            *slot = P::rounded((value - origin) * frame.scale);
                        });
                        let norm = P::rounded(squared_length(copy));
                        norms.push(norm);
                        if is_coarse {
                            coarse::row(&fine, norm, out);
                        }
                    }
                },
            );
            norms
        })
        .concat();
        Self { measure, frame, values, norms }
    }

    /// References for [`Measure::Dot`] that stay as they are, while queries are taken from `origin`.
    pub fn directions(directions: Rows<'_>, origin: Vec<f64>) -> Self {
        let unmoved = Self::new(directions, Measure::Dot, Frame::identity(origin.len()));
        Self { frame: Frame::at(origin), ..unmoved }
    }

    /// The number of references.
    pub fn len(&self) -> usize {
        self.norms.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.norms.is_empty()
    }

    /// The frame that results are in.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// One reference, in the frame.
    pub fn row(&self, reference: usize) -> &[P] {
        self.rows(reference..reference + 1)
    }

    /// Some consecutive references, end to end.
    pub fn rows(&self, range: Range<usize>) -> &[P] {
        let stored = self.measure.stored(self.frame.width());
        &self.values[range.start * stored..range.end * stored]
    }

    /// The largest squared length of a reference in the frame.
    pub fn largest_norm(&self) -> f64 {
        self.norms.iter().map(|&norm| norm.into()).fold(0.0, f64::max)
    }

    /// The error of an expanded or coarse squared distance is at most this times `‖x‖² + ‖z‖²`.
    pub fn error(&self) -> f64 {
        let width = self.frame.width();
        let counting = if self.measure == Measure::Coarse { coarse::error(width) } else { 0.0 };
        Measure::expansion_error::<P>(width) + counting
    }

    /// How many queries make one thread's task: a multiple of [`LANES`].
    pub fn queries_per_task(&self) -> usize {
        let cost = (self.len() + LANES) * (self.frame.width() + 16);
        parallel::chunk_for(cost).next_multiple_of(self.panels_at_once().min(4) * LANES)
    }

    /// Compares a range of the queries with every reference, on this thread. Each panel's tiles
    /// reach `step` in the order of the references.
    pub fn compare(&self, queries: Rows<'_>, range: Range<usize>, step: &mut dyn FnMut(Tile<P>)) {
        let width = self.frame.width();
        assert_eq!(queries.width(), width, "queries must be as wide as the references");
        let panels = range.len().div_ceil(LANES);
        let at_once = self.panels_at_once().clamp(1, panels.max(1));
        let ahead_per_tile = LANES.div_ceil(self.len().div_ceil(TILE_REFERENCES).max(1));
        // A panel of little work is over before memory answers, so rows are asked for further ahead.
        let lead = usize::from(self.len() * width < 1 << 10) * 2;
        let tile_length = TILE_REFERENCES.min(self.len());
        let mut scratch = vec![Lanes::default(); at_once * (width + 1) + tile_length];
        let (tile, packed) = scratch.split_at_mut(tile_length);

        for block in (0..panels).step_by(at_once) {
            let block = block..panels.min(block + at_once);
            for (panel, slot) in block.clone().zip(packed.chunks_exact_mut(width + 1)) {
                self.pack(queries, range.start + panel * LANES..range.end, slot);
            }
            // The next block's rows arrive a few with each tile, while the arithmetic goes on.
            let mut ahead = range.start + (block.end + lead) * LANES;
            for first in (0..self.len()).step_by(TILE_REFERENCES) {
                let last = self.len().min(first + TILE_REFERENCES);

                for (panel, slot) in block.clone().zip(packed.chunks_exact(width + 1)) {
                    let values = &mut tile[..last - first];
                    prefetch_range(queries, ahead..range.end.min(ahead + ahead_per_tile));
                    ahead += ahead_per_tile;
                    self.fill(first, slot, values);
                    step(Tile { panel, first, values, norms: &slot[width] });
                }
            }
        }
    }

    /// Packs a panel of queries as the references are stored, with their squared lengths last.
    fn pack(&self, queries: Rows<'_>, range: Range<usize>, packed: &mut [Lanes<P>]) {
        pack::panel(queries, range, &self.frame, packed);
        if let (Measure::Coarse, [columns @ .., norms]) = (self.measure, packed) {
            coarse::panel(columns, norms);
        }
    }

    /// Measures a packed panel against a tile's worth of references.
    fn fill(&self, first: usize, packed: &[Lanes<P>], tile: &mut [Lanes<P>]) {
        let (width, range) = (self.frame.width(), first..first + tile.len());
        let references = (self.rows(range.clone()), &self.norms[range]);
        self.measure.fill(
            references,
            (&packed[..self.measure.stored(width)], &packed[width]),
            tile,
        );
    }

    fn panels_at_once(&self) -> usize {
        if self.len() <= TILE_REFERENCES {
            return 1;
        }
        (PACKED_BYTES / (self.frame.width() * size_of::<Lanes<P>>())).clamp(2, MOST_PANELS)
    }
}

impl References<f32> {
    /// Rows for squared distances that are quick but off by an [`error`](Self::error), the quickest first.
    pub(crate) fn screens(rows: Rows<'_>) -> impl Iterator<Item = Self> {
        let frame = Frame::amid(rows).scaled_to(rows);
        // Counting a query costs about as much as it saves on a dozen references.
        let pays = pairs_are_quick() && coarse::WIDTHS.contains(&rows.width()) && rows.len() > 24;
        let measures = pays.then_some(Measure::Coarse).into_iter().chain([Measure::Expanded]);
        measures.map(move |measure| Self::new(rows, measure, frame.clone()))
    }
}
