//! The innermost loop: six references against two registers of queries.

use crate::simd::{
    Float, LANES, Lanes, Simd, Term, Vector, WithPairs, WithSimd, accumulate, dispatch,
    dispatch_pairs,
};

/// Twelve sums, two of queries and a reference fill the sixteen registers of AVX2, and are enough
/// to hide the latency of a multiply-add on any processor.
pub(super) const REFERENCES_AT_ONCE: usize = 6;

/// What a tile holds for each pair of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// `x·z`.
    Dot,
    /// `‖x − z‖²` as `‖x‖² − 2x·z + ‖z‖²`: half the work, but see [`Measure::expansion_error`].
    Expanded,
    /// The same with `x·z` in 16-bit integers: half as much again, for `f32` and at least 3 columns.
    /// It can be negative.
    Coarse,
    /// `‖x − z‖²` from the differences.
    Squared,
    /// `‖x − z‖₁`.
    Manhattan,
}

impl Measure {
    /// The error of [`Self::Expanded`] is at most this times `‖x‖² + ‖z‖²`, in the frame. It covers
    /// rounding the rows to `P`, the three sums of `width` terms, and combining them.
    pub fn expansion_error<P: Float>(width: usize) -> f64 {
        (2 * width + 12) as f64 * P::ROUNDING
    }

    /// How many values a row of this width is stored in.
    pub(super) fn stored(self, width: usize) -> usize {
        if self == Self::Coarse { super::coarse::words(width) } else { width }
    }

    /// Fills a tile from references and a panel, each with their squared lengths.
    pub(super) fn fill<P: Float>(
        self,
        (references, reference_norms): (&[P], &[P]),
        (columns, query_norms): (&[Lanes<P>], &Lanes<P>),
        tile: &mut [Lanes<P>],
    ) {
        let fill = Fill { measure: self, references, reference_norms, columns, query_norms, tile };
        if size_of::<P>() == 4 && self == Self::Coarse {
            dispatch_pairs(fill)
        } else {
            dispatch(fill)
        }
    }
}

struct Fill<'a, P> {
    measure: Measure,
    references: &'a [P],
    reference_norms: &'a [P],
    columns: &'a [Lanes<P>],
    query_norms: &'a Lanes<P>,
    tile: &'a mut [Lanes<P>],
}

impl<P: Float> WithSimd for Fill<'_, P> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // Naming the measure as a constant gives each its own loop, free of branches.
        match self.measure {
            Measure::Dot => self.run(
                simd,
                Measure::Dot,
                #[inline(always)]
                |sum, x, z| x.mul_add(z, sum),
            ),
            Measure::Coarse => unreachable!("coarse tiles are filled by pairs"),
            Measure::Expanded => self.run(
                simd,
                Measure::Expanded,
                #[inline(always)]
                |sum, x, z| x.mul_add(z, sum),
            ),
            Measure::Squared => self.run(
                simd,
                Measure::Squared,
                #[inline(always)]
                |sum, x, z| (x - z).mul_add(x - z, sum),
            ),
            Measure::Manhattan => self.run(
                simd,
                Measure::Manhattan,
                #[inline(always)]
                |sum, x, z| (x - z).abs() + sum,
            ),
        }
    }
}

impl<P: Float> WithPairs<P> for Fill<'_, P> {
    #[inline(always)]
    fn with_pairs<S: Simd>(self, simd: S, add: impl Term<P, S>) {
        self.run(simd, Measure::Coarse, add);
    }
}

impl<P: Float> Fill<'_, P> {
    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S, measure: Measure, term: impl Term<P, S>) {
        let mut first = 0;
        while first + REFERENCES_AT_ONCE <= self.tile.len() {
            self.block::<S, REFERENCES_AT_ONCE>(simd, measure, term, first);
            first += REFERENCES_AT_ONCE;
        }
        if first + 4 <= self.tile.len() {
            self.block::<S, 4>(simd, measure, term, first);
            first += 4;
        }
        for first in first..self.tile.len() {
            self.block::<S, 1>(simd, measure, term, first);
        }
    }

    /// `N` references against the whole panel.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "the loops index several arrays in step")]
    fn block<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        measure: Measure,
        term: impl Term<P, S>,
        first: usize,
    ) {
        let (width, d) = (Vector::<P, S>::WIDTH, self.columns.len());
        let zero = Vector::splat(simd, P::default());
        let minus_two = Vector::splat(simd, P::rounded(-2.0));
        let mut rows = [&self.references[..d]; N];
        for r in 0..N {
            rows[r] = &self.references[(first + r) * d..][..d];
        }
        let (tile, norms) = (&mut self.tile[first..][..N], &self.reference_norms[first..][..N]);
        for pair in 0..LANES / (2 * width) {
            let lanes = [2 * pair * width, (2 * pair + 1) * width];
            let mut sums = [[zero; 2]; N];
            for j in 0..d - usize::from(measure == Measure::Coarse) {
                let column = &self.columns[j];
                let queries = [
                    Vector::load(simd, &column[lanes[0]..]),
                    Vector::load(simd, &column[lanes[1]..]),
                ];
                let mut references = [P::default(); N];
                for r in 0..N {
                    references[r] = rows[r][j];
                }
                accumulate(simd, term, &mut sums, queries, references);
            }
            for r in 0..N {
                for (mut sum, lane) in sums[r].into_iter().zip(lanes) {
                    let both = Vector::load(simd, &self.query_norms[lane..])
                        + Vector::splat(simd, norms[r]);
                    if measure == Measure::Coarse {
                        let units = Vector::load(simd, &self.columns[d - 1][lane..]) * minus_two;
                        sum = (sum.counted() * Vector::splat(simd, rows[r][d - 1]))
                            .mul_add(units, both);
                    } else if measure == Measure::Expanded {
                        sum = sum.mul_add(minus_two, both).max(zero);
                    }
                    sum.store(&mut tile[r][lane..]);
                }
            }
        }
    }
}
