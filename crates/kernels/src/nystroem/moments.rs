//! The moments of the features of any number of rows, without holding the features.

use std::ops::Range;

use faer::{Mat, MatMut};
use mercer_core::{Result, RowMajor, Rows, Weights, check};
use mercer_linalg_utils::{Scatter, dense};

use super::NystroemModel;

/// The weighted moments of the features, and of some further columns after them.
#[derive(Clone, Debug)]
pub struct FeatureMoments {
    /// The rows' total weight.
    pub weight: f64,
    /// Each column's mean.
    pub mean: Vec<f64>,
    /// The sums of products about the means.
    pub scatter: Mat<f64>,
    /// About how much of the scatter may be error, beyond the rounding of the features themselves.
    pub error: f64,
}

impl NystroemModel {
    /// One pass over some checked rows, with the columns `beside` them, in `O(M²)` memory.
    ///
    /// Summing the kernel values' products and whitening the sums is half the work of whitening each
    /// row, but magnifies rounding. It is done where that adds less than `tolerance` to the scatter.
    pub fn moments(
        &self,
        rows: Rows<'_>,
        beside: Rows<'_>,
        weights: Weights<'_>,
        tolerance: f64,
    ) -> Result<FeatureMoments> {
        let (count, width) = (self.landmarks.len(), self.landmarks.len() + beside.width());
        let weight = (0..rows.len()).map(|row| weights.of(row)).sum::<f64>();
        let error = weight * self.magnified_rounding()?;
        let deferred = error < tolerance;
        let fill = |some: Range<usize>, block: &mut RowMajor| {
            let some = Vec::from_iter(some);
            let mut values: Vec<&mut [f64]> = Vec::with_capacity(some.len());
            for (slots, &row) in block.iter_mut().zip(&some) {
                let (first, further) = slots.split_at_mut(count);
                beside.read(row, further);
                values.push(first);
            }
            self.space.store(self.landmarks.rows(), rows.pick(&some), &mut values)?;
            if !deferred {
                self.whiten_top(MatMut::from_column_major_slice_mut(
                    block.values_mut(),
                    width,
                    some.len(),
                ));
            }
            Ok(())
        };
        let sums = Scatter::computed((rows.len(), width), weights, fill)?;
        let (mut mean, mut scatter) = (sums.moments().mean(), sums.matrix());
        if deferred {
            self.whiten_top(MatMut::from_column_major_slice_mut(&mut mean, width, 1));
            self.whiten_top(scatter.as_mut());
            self.whiten_top(scatter.transpose_mut());
        }
        check::no_overflow(
            "the features' products",
            &[scatter.norm_l1(), dense::column(&mean).norm_l1()],
        )?;
        Ok(FeatureMoments { weight, mean, scatter, error: if deferred { error } else { 0.0 } })
    }

    fn whiten_top(&self, columns: MatMut<'_, f64>) {
        let mut top = columns.subrows_mut(0, self.landmarks.len());
        let whitened = self.whitened(top.as_ref());
        top.copy_from(whitened);
    }

    /// For each unit of weight. The landmarks, being a sample of the rows, tell the size of the sums.
    fn magnified_rounding(&self) -> Result<f64> {
        let values = self.space.matrix(self.landmarks.rows(), self.landmarks.rows())?;
        let whitening = self.whitening.view().to_owned();
        let columns = values.col_iter().zip(whitening.col_iter());
        let gains = columns.map(|(values, gains)| (values.norm_l2() * gains.norm_l2()).powi(2));
        Ok(f64::EPSILON * gains.sum::<f64>() / values.nrows() as f64)
    }
}
