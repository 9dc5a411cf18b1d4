//! Starting centres from samples that cannot miss a cluster that matters.
//!
//! A plain sample lacks rare clusters, however far away they lie. So it only gives rough centres. The
//! next sample favours the rows that those serve badly, and weighs them down to match (sensitivity
//! sampling, after Feldman and Langberg).

use mercer_core::{Context, Error, Result, RowMajor, Stop, Weights, check};
use mercer_linalg_utils::{NearestCenter, parallel};

use super::MiniBatch;
use super::lottery::Lottery;
use crate::kmeans::means::Means;
use crate::kmeans::{Points, best_run};
use crate::moves::Masses;
use crate::search::Search;

/// If a sample's centres leave less than this share of the inertia, most of its favours went to rows
/// that no longer need them, and nearer clusters may have been hidden behind those.
const STALE: f64 = 0.25;

impl MiniBatch<'_> {
    pub(super) fn start(&mut self) -> Result<RowMajor> {
        let (Points { rows, weights }, size) = (self.points, self.first_round());
        let Some(mut centers) = self.rough_centers()? else {
            return Ok(self.short_runs(self.points, self.search.restarts)?.0);
        };
        let mut before = f64::INFINITY;
        loop {
            let (favours, spread) = favours(self.points, &centers)?;
            if !spread.is_normal() || spread > before / 2.0 {
                return Ok(centers);
            }
            let chances = Vec::from_iter((0..rows.len()).map(|row| weights.of(row) * favours[row]));
            let lottery = Lottery::new(Points { rows, weights: Weights(Some(&chances)) })?;
            let (drawn, sample) = lottery.draw(size, &mut self.rng);
            let shares =
                Vec::from_iter(drawn.iter().map(|&row| (favours[row] * size as f64).recip()));
            let sample = Points { rows: sample.rows(), weights: Weights(Some(&shares)) };
            match self.short_runs(sample, self.search.restarts) {
                Ok((better, left)) if left < STALE * spread => (centers, before) = (better, spread),
                Err(Error::Indistinct { .. }) => return Ok(centers),
                outcome => return Ok(outcome?.0),
            }
        }
    }

    /// From a plain sample, which is doubled while it has too few distinct rows. `None` if it would
    /// be as large as the data.
    fn rough_centers(&mut self) -> Result<Option<RowMajor>> {
        let mut size = self.first_round();
        while size < self.points.rows.len() {
            let sample = self.lottery.draw(size, &mut self.rng).1;
            match self.short_runs(Points { rows: sample.rows(), weights: Weights(None) }, 1) {
                Err(Error::Indistinct { .. }) => size *= 2,
                outcome => return Ok(Some(outcome?.0)),
            }
        }
        Ok(None)
    }

    /// The best centres of some short runs, and their inertia.
    fn short_runs(&self, points: Points<'_>, restarts: usize) -> Result<(RowMajor, f64)> {
        check::queries(points.rows, points.rows.width())?;
        let search = Search { restarts, stop: Stop::Requested(10), ..self.search };
        let (centers, ending) = best_run(points, search, None, 0.0, Context::default())?;
        Ok((centers, ending.objective))
    }
}

/// How many times as often as its weight says to draw each row, and the rows' mean squared distance
/// from their centres. A third of the draws go by weight, a third by inertia, and a third evenly to
/// the clusters, so that a rare one stays in the sample once it has a centre.
fn favours(points: Points<'_>, centers: &RowMajor) -> Result<(Vec<f64>, f64)> {
    let (Points { rows, weights }, k) = (points, centers.len());
    let nearest = NearestCenter::new(centers.rows());
    let (n, chunk, means) =
        (rows.len(), nearest.rows_per_task(), Means::new(points, centers.clone()));
    let labels = parallel::map_chunks(n, chunk, |some| nearest.find(rows, some).labels).concat();
    let distances = parallel::map_chunks(n, chunk, |some| means.distances(&labels, some)).concat();
    let masses = Masses::count(&labels, weights, k).now;
    let weight: f64 = masses.iter().sum();
    let spread: f64 = (0..n).map(|row| weights.of(row) / weight * distances[row]).sum();
    check::no_overflow("the inertia", &[spread])?;
    let favour = |(distance, &label): (f64, &u32)| {
        let rarity = weight / (k as f64 * masses[label as usize]);
        ((1.0 + distance / spread + rarity) / 3.0).min(check::LARGEST)
    };
    Ok((distances.into_iter().zip(&labels).map(favour).collect(), spread))
}
