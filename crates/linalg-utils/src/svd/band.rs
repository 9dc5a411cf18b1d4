//! The inner loop of [`super::thin`]: a few lines of data against two registers of vectors.

use crate::dense;
use crate::simd::{Simd, Vector, prefetch};

/// How many vectors go side by side: two of the widest registers.
pub(super) const TOGETHER: usize = 16;

/// The values in a cache line.
const RUN: usize = 8;

/// One row of [`TOGETHER`] vectors.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Entries(pub(super) [f64; TOGETHER]);

/// `L` lines with their origins, and the lines to ask memory for meanwhile.
pub(super) struct Band<'a, const L: usize> {
    pub(super) lines: [&'a [f64]; L],
    pub(super) next: [&'a [f64]; L],
    pub(super) of_lines: [f64; L],
    pub(super) of_places: &'a [f64],
}

#[allow(clippy::needless_range_loop, reason = "the loops index several arrays in step")]
impl<const L: usize> Band<'_, L> {
    /// Adds `lines · factors` to the first `L` sums, for two registers of vectors from `lane` on.
    #[inline(always)]
    pub(super) fn add_product<S: Simd>(
        &self,
        simd: S,
        lane: usize,
        sums: &mut [Entries],
        factors: &[Entries],
    ) {
        let (mut held, mut run) = (pairs::<S, L>(simd, lane, sums), Run([[0.0; RUN]; L]));
        for (step, factors) in factors.chunks(RUN).enumerate() {
            let run = self.centre(step * RUN, &mut run);
            for (j, factor) in (0..RUN).zip(factors) {
                let factor = factor.pair(simd, lane);
                for r in 0..L {
                    add_multiple(&mut held[r], Vector::splat(simd, run[r][j]), factor);
                }
            }
        }
        for r in 0..L {
            sums[r].set_pair(lane, held[r]);
        }
    }

    /// Likewise adds `linesᵀ` times the first `L` factors.
    #[inline(always)]
    pub(super) fn add_transposed<S: Simd>(
        &self,
        simd: S,
        lane: usize,
        sums: &mut [Entries],
        factors: &[Entries],
    ) {
        let (held, mut run) = (pairs::<S, L>(simd, lane, factors), Run([[0.0; RUN]; L]));
        for (step, sums) in sums.chunks_mut(RUN).enumerate() {
            let run = self.centre(step * RUN, &mut run);
            for (j, entries) in (0..RUN).zip(sums) {
                let mut sum = entries.pair(simd, lane);
                for r in 0..L {
                    add_multiple(&mut sum, Vector::splat(simd, run[r][j]), held[r]);
                }
                entries.set_pair(lane, sum);
            }
        }
    }

    /// Centres each line's next [`RUN`] values, or as many as are left.
    #[inline(always)]
    fn centre<'r>(&self, start: usize, run: &'r mut Run<L>) -> &'r [[f64; RUN]; L] {
        if let Some(&of_places) = self.of_places[start..].first_chunk::<RUN>() {
            for r in 0..L {
                let values = &self.lines[r][start..start + RUN];
                for j in 0..RUN {
                    run.0[r][j] = values[j] - of_places[j] - self.of_lines[r];
                }
                prefetch(dense::row(&self.next[r][start..start + 1]).into(), 0);
            }
        } else {
            for (j, of_place) in self.of_places[start..].iter().enumerate() {
                for r in 0..L {
                    run.0[r][j] = self.lines[r][start + j] - of_place - self.of_lines[r];
                }
            }
        }
        // A value is cheaper to broadcast from memory than from a register, where the compiler would keep it.
        std::hint::black_box(&run.0)
    }
}

/// Centred values of `L` lines.
#[repr(align(64))]
struct Run<const L: usize>([[f64; RUN]; L]);

type Pair<S> = [Vector<f64, S>; 2];

impl Entries {
    #[inline(always)]
    fn pair<S: Simd>(&self, simd: S, lane: usize) -> Pair<S> {
        [
            Vector::load(simd, &self.0[lane..]),
            Vector::load(simd, &self.0[lane + Vector::<f64, S>::WIDTH..]),
        ]
    }

    #[inline(always)]
    fn set_pair<S: Simd>(&mut self, lane: usize, [low, high]: Pair<S>) {
        low.store(&mut self.0[lane..]);
        high.store(&mut self.0[lane + Vector::<f64, S>::WIDTH..]);
    }
}

#[inline(always)]
fn pairs<S: Simd, const L: usize>(simd: S, lane: usize, rows: &[Entries]) -> [Pair<S>; L] {
    let mut pairs = [[Vector::splat(simd, 0.0); 2]; L];
    for (pair, row) in pairs.iter_mut().zip(&rows[..L]) {
        *pair = row.pair(simd, lane);
    }
    pairs
}

#[inline(always)]
fn add_multiple<S: Simd>(sum: &mut Pair<S>, value: Vector<f64, S>, factor: Pair<S>) {
    *sum = [value.mul_add(factor[0], sum[0]), value.mul_add(factor[1], sum[1])];
}
