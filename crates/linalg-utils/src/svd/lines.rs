//! The inner loop of [`super::thin`]: a few lines of data against two registers of vectors.

use std::array;

use crate::simd::{SIDE, Simd, Vector, accumulate_products, prefetch_line};

/// How many vectors go side by side: two of the widest registers.
pub(super) const TOGETHER: usize = 16;

/// One row of [`TOGETHER`] vectors.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Entries(pub(super) [f64; TOGETHER]);

/// `L` lines with their origins, and the lines to ask memory for meanwhile.
pub(super) struct Lines<'a, const L: usize> {
    pub(super) values: [&'a [f64]; L],
    pub(super) next: [&'a [f64]; L],
    pub(super) of_lines: [f64; L],
    pub(super) of_places: &'a [f64],
}

#[allow(clippy::needless_range_loop, reason = "the loops index several arrays in step")]
impl<const L: usize> Lines<'_, L> {
    /// Adds `lines · factors` to the first `L` sums, for two registers of vectors from `lane` on.
    #[inline(always)]
    pub(super) fn add_product<S: Simd>(
        &self,
        simd: S,
        lane: usize,
        sums: &mut [Entries],
        factors: &[Entries],
    ) {
        let (mut held, mut run) = (pairs::<S, L>(simd, lane, sums), Run([[0.0; SIDE]; L]));
        for (step, factors) in factors.chunks(SIDE).enumerate() {
            let run = self.centre(step * SIDE, &mut run);
            for (j, factor) in (0..SIDE).zip(factors) {
                let mut values = [0.0; L];
                for r in 0..L {
                    values[r] = run[r][j];
                }
                accumulate_products(simd, &mut held, factor.pair(simd, lane), values);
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
        let (held, mut run) = (pairs::<S, L>(simd, lane, factors), Run([[0.0; SIDE]; L]));
        for (step, sums) in sums.chunks_mut(SIDE).enumerate() {
            let run = self.centre(step * SIDE, &mut run);
            for (j, entries) in (0..SIDE).zip(sums) {
                let mut sum = entries.pair(simd, lane);
                for r in 0..L {
                    accumulate_products(simd, array::from_mut(&mut sum), held[r], [run[r][j]]);
                }
                entries.set_pair(lane, sum);
            }
        }
    }

    /// Centres each line's next [`SIDE`] values, or as many as are left.
    #[inline(always)]
    fn centre<'r>(&self, start: usize, run: &'r mut Run<L>) -> &'r [[f64; SIDE]; L] {
        if let Some(&of_places) = self.of_places[start..].first_chunk::<SIDE>() {
            for r in 0..L {
                let values = &self.values[r][start..start + SIDE];
                for j in 0..SIDE {
                    run.0[r][j] = values[j] - of_places[j] - self.of_lines[r];
                }
                prefetch_line(self.next[r].as_ptr().wrapping_add(start));
            }
        } else {
            for (j, of_place) in self.of_places[start..].iter().enumerate() {
                for r in 0..L {
                    run.0[r][j] = self.values[r][start + j] - of_place - self.of_lines[r];
                }
            }
        }
        // A value is cheaper to broadcast from memory than from a register, where the compiler would keep it.
        std::hint::black_box(&run.0)
    }
}

/// Centred values of `L` lines.
#[repr(align(64))]
struct Run<const L: usize>([[f64; SIDE]; L]);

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
