//! Means and spreads that merge: each block of rows is centred on a mean near its own, so no offset in the
//! data costs any digits, and blocks combine by the update of Chan, Golub and LeVeque.

mod block;
mod class_summary;
mod grouped;
mod pooling;
mod scatter;
mod summary;
mod sweep;

use block::{About, Blocks, Source};
pub use class_summary::ClassSummary;
use faer::Mat;
pub use grouped::{Detail, Grouped};
use mercer_core::{Matrix, Result, Rows, Sample, Weights};
pub use pooling::Shrinkage;
use qd::Quad;
pub use scatter::Scatter;
pub use summary::DataSummary;

use crate::{dense, parallel};

/// The total weight of some rows, and each column's mean and sum of squares about it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
        let source = Source { parts: &[rows], weights };
        let task = |rows| {
            let mut blocks = Blocks::new(source, rows);
            while blocks.advance(About::EarlierRows) {}
            blocks.moments
        };
        let chunk = parallel::chunk_for(16 * rows.width() + 64).max(rows.len() / 32);
        parallel::reduce_chunks(
            rows.len(),
            chunk.next_multiple_of(Blocks::rows_per_block(rows.width())),
            task,
            Self::merge,
        )
    }

    fn empty(width: usize) -> Self {
        Self {
            weight: 0.0,
            origin: vec![0.0; width],
            offset: vec![0.0; width],
            squares: vec![0.0; width],
        }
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
        self.means().collect()
    }

    fn means(&self) -> impl Iterator<Item = f64> {
        self.origin.iter().zip(&self.offset).map(|(origin, offset)| origin + offset)
    }

    /// Each column's mean less a nearby origin, to more digits than subtracting would leave.
    pub fn mean_from(&self, origin: &[f64]) -> Vec<f64> {
        origin
            .iter()
            .enumerate()
            .map(|(j, origin)| (self.origin[j] - origin) + self.offset[j])
            .collect()
    }

    /// Each column's variance, with the total weight as divisor.
    pub fn variances(&self) -> Vec<f64> {
        self.squares.iter().map(|squares| squares / self.weight).collect()
    }

    /// The sum of the columns' variances.
    pub fn total_variance(&self) -> f64 {
        self.variances().iter().sum()
    }

    /// Finishes the checks of a [`Sample::deferred`] whose moments these are. NaN, infinity and huge
    /// values all show in the moments, so ordinary data need not be read again.
    pub fn vouch_for(&self, sample: &Sample<'_>) -> Result<()> {
        let bounds =
            self.means().zip(&self.squares).map(|(mean, squares)| mean.abs() + squares.sqrt());
        sample.finish_checks(bounds.sum())
    }

    /// For each column, the length of the errors that storing `rows`, and factoring them, may leave
    /// in it. A direction with no more spread than that has none.
    pub fn rounding(&self, rows: Rows<'_>) -> Vec<f64> {
        self.rounding_when(matches!(rows.matrix(), Matrix::F32(_)), 0)
    }

    /// Each of a chain of merges rounds again, and those errors add up as a random walk.
    fn rounding_when(&self, single_precision: bool, merges: usize) -> Vec<f64> {
        let stored = if single_precision { f64::from(f32::EPSILON) } else { f64::EPSILON };
        let factored = (100.0 + 10.0 * (merges as f64).sqrt()) * f64::EPSILON;
        let length = |(mean, squares): (f64, &f64)| {
            stored * mean.abs() * self.weight.sqrt() + (stored + factored) * squares.sqrt()
        };
        self.means().zip(&self.squares).map(length).collect()
    }

    /// Turns the rows' scatter into their products about zero.
    pub(crate) fn about_zero(&self, mut scatter: Mat<f64>) -> Mat<f64> {
        let mean = self.mean();
        dense::add_product(scatter.as_mut(), self.weight, dense::column(&mean), dense::row(&mean));
        scatter
    }

    pub(crate) fn precise_mean(&self, column: usize) -> Quad {
        Quad::from(self.origin[column]) + Quad::from(self.offset[column])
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
