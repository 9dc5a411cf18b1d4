use std::ops::Range;

use mercer_core::Rows;

use super::{References, TILE_REFERENCES};
use crate::simd::{Float, Lanes};

/// One packed panel of queries, for a step that chooses its own tiles or needs the coordinates.
#[derive(Debug)]
pub struct Panel<'a, P> {
    references: &'a References<P>,
    packed: Vec<Lanes<P>>,
    tile: Vec<Lanes<P>>,
}

impl<'a, P: Float> Panel<'a, P> {
    /// Room for a panel to compare with these references.
    pub fn new(references: &'a References<P>) -> Self {
        let lanes = |count| vec![Lanes::default(); count];
        Self {
            references,
            packed: lanes(references.frame.width() + 1),
            tile: lanes(TILE_REFERENCES.min(references.len())),
        }
    }

    /// Packs the first queries of a range that is not empty. Lanes past its end repeat the last.
    pub fn load(&mut self, queries: Rows<'_>, range: Range<usize>) {
        assert_eq!(
            queries.width(),
            self.packed.len() - 1,
            "queries must be as wide as the references"
        );
        self.references.pack(queries, range, &mut self.packed);
    }

    /// The queries' coordinates in the references' frame, column by column.
    pub fn columns(&self) -> &[Lanes<P>] {
        &self.packed[..self.packed.len() - 1]
    }

    /// The coordinates, and the tile for a range of at most [`TILE_REFERENCES`] references.
    pub fn tile(&mut self, range: Range<usize>) -> (&[Lanes<P>], &mut [Lanes<P>]) {
        let tile = &mut self.tile[..range.len()];
        self.references.fill(range.start, &self.packed, tile);
        (&self.packed[..self.packed.len() - 1], tile)
    }
}
