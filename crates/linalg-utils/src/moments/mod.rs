//! Means and spreads that merge: each block of rows is centred on its own mean, so no offset in the
//! data costs any digits, and blocks combine by the update of Chan, Golub and LeVeque.

mod factor;
mod scatter;

use std::ops::Range;

pub use factor::Factor;
use mercer_core::{RowMajor, Rows, Weights};
pub use scatter::Scatter;

use crate::parallel;
use crate::simd::vectorized;

/// The total weight of some rows, and each column's mean and sum of squares about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Moments {
    weight: f64,
    /// The mean is `origin + offset`. Two parts hold it to more digits than a large value has.
    origin: Vec<f64>,
    offset: Vec<f64>,
    squares: Vec<f64>,
}

impl Moments {
    /// One pass over the rows, on all threads.
    pub fn of(rows: Rows<'_>, weights: Weights<'_>) -> Self {
        let block = |range| Block::new(rows, weights, range).moments;
        in_blocks(rows, rows.width(), block, Self::merge)
    }

    /// The moments of both sets of rows together, which must be equally wide.
    pub fn merge(mut self, other: Self) -> Self {
        if self.weight == 0.0 {
            return other;
        }
        let (gaps, pull) = self.gaps_to(&other);
        self.weight += other.weight;
        for (j, gap) in gaps.into_iter().enumerate() {
            self.squares[j] += other.squares[j] + pull * gap * gap;
            // Keeping the heavier side's origin keeps the offset small.
            if 2.0 * other.weight > self.weight {
                self.origin[j] = other.origin[j];
                self.offset[j] = other.offset[j] - gap * pull / other.weight;
            } else {
                self.offset[j] += gap * other.weight / self.weight;
            }
        }
        self
    }

    /// The sum of the rows' weights.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// Each column's mean.
    pub fn mean(&self) -> Vec<f64> {
        self.origin.iter().zip(&self.offset).map(|(origin, offset)| origin + offset).collect()
    }

    /// Each column's variance, with the total weight as divisor.
    pub fn variances(&self) -> Vec<f64> {
        self.squares.iter().map(|squares| squares / self.weight).collect()
    }

    /// The differences of the means, and the weight with which their products add to the scatter.
    fn gaps_to(&self, other: &Self) -> (Vec<f64>, f64) {
        assert_eq!(self.origin.len(), other.origin.len(), "moments of different widths");
        let gap =
            |j: usize| (other.origin[j] - self.origin[j]) + (other.offset[j] - self.offset[j]);
        let share =
            if other.weight > 0.0 { other.weight / (self.weight + other.weight) } else { 0.0 };
        ((0..self.origin.len()).map(gap).collect(), self.weight * share)
    }
}

/// Summarises the rows a cache-sized block at a time, at about `cost` multiply-adds a row.
fn in_blocks<S: Send>(
    rows: Rows<'_>,
    cost: usize,
    summarise: impl Fn(Range<usize>) -> S + Sync,
    merge: impl Fn(S, S) -> S + Sync,
) -> S {
    const VALUES_PER_BLOCK: usize = 1 << 14;
    let block = (VALUES_PER_BLOCK / rows.width().max(1)).max(256);
    let task = |task: Range<usize>| {
        let blocks = task.clone().step_by(block).map(|start| start..task.end.min(start + block));
        blocks.map(&summarise).reduce(&merge).unwrap_or_else(|| summarise(task))
    };
    let chunk = parallel::chunk_for(cost + 16 * rows.width() + 64).next_multiple_of(block);
    parallel::reduce_chunks(rows.len(), chunk, task, &merge)
}

/// Some consecutive rows, centred.
struct Block {
    moments: Moments,
    /// Each row's deviation from the block's mean, times the root of its weight.
    deviations: RowMajor,
}

impl Block {
    fn new(rows: Rows<'_>, weights: Weights<'_>, range: Range<usize>) -> Self {
        let d = rows.width();
        let heaviest = range.clone().max_by(|&a, &b| weights.of(a).total_cmp(&weights.of(b)));
        // Measured from one of the rows, a constant column is exactly zero.
        let origin = heaviest.map_or(vec![0.0; d], |row| rows.row(row));
        let weight: f64 = range.clone().map(|row| weights.of(row)).sum();
        let (mut offset, mut squares) = (vec![0.0; d], vec![0.0; d]);
        let mut deviations = RowMajor::zeros(range.len(), d);
        vectorized(
            #[inline(always)]
            || {
                for (row, deviation) in range.clone().zip(deviations.iter_mut()) {
                    let share = if weight > 0.0 { weights.of(row) / weight } else { 0.0 };
                    let columns = deviation.iter_mut().zip(&origin).zip(&mut offset);
                    rows.zip(row, columns, |((deviation, origin), offset), value| {
                        *deviation = value - origin;
                        *offset += share * *deviation;
                    });
                }
                for (row, deviation) in range.clone().zip(deviations.iter_mut()) {
                    let root = weights.0.map_or(1.0, |weights| weights[row].sqrt());
                    for ((value, offset), squares) in
                        deviation.iter_mut().zip(&offset).zip(&mut squares)
                    {
                        *value = (*value - offset) * root;
                        *squares += *value * *value;
                    }
                }
            },
        );
        Self { moments: Moments { weight, origin, offset, squares }, deviations }
    }
}
