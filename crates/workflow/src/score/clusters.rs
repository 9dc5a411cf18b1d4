use mercer_clustering::{Metric as Dissimilarity, adjusted_rand_index, silhouettes};
use mercer_core::{Result, random};
use rand::seq::SliceRandom;

use super::{Metric, Score, Trial};

/// The silhouette compares every pair of rows, so of more than this it takes a fixed sample.
const MOST_ROWS: usize = 10_000;

impl Trial<'_> {
    /// The silhouette needs a `dissimilarity`, and the agreement a target.
    pub(crate) fn clusters(
        &self,
        labels: &[usize],
        dissimilarity: Option<Dissimilarity>,
    ) -> Result<Score> {
        let silhouette = dissimilarity.map(|by| self.silhouette(labels, by)).transpose()?;
        let score = Score::default().with(Metric::Silhouette, silhouette.flatten());
        if !self.has_target() {
            return Ok(score);
        }
        let agreement = adjusted_rand_index(&self.data.classes(self.rows)?.1, labels)?;
        // It counts pairs of rows, which weights leave undefined.
        let unweighted = self.weights.iter().all(|&weight| weight == 1.0);
        Ok(score.with(Metric::AdjustedRand, unweighted.then_some(agreement)))
    }

    fn silhouette(&self, labels: &[usize], by: Dissimilarity) -> Result<Option<f64>> {
        let mut rows: Vec<_> = (0..labels.len()).collect();
        if rows.len() > MOST_ROWS {
            rows = rows.partial_shuffle(&mut random::stream(0, 0), MOST_ROWS).0.to_vec();
        }
        let labels: Vec<_> = rows.iter().map(|&row| labels[row]).collect();
        if labels.iter().all(|&label| label == labels[0]) {
            return Ok(None);
        }
        let weights = || rows.iter().map(|&row| self.weights[row]);
        let each = silhouettes(self.x.pick(&rows), &labels, by)?;
        let sum: f64 = weights().zip(each).map(|(weight, value)| weight * value).sum();
        Ok(Some(sum / weights().sum::<f64>()))
    }
}
