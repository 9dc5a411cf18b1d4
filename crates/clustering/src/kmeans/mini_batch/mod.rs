//! Mini-batch k-means (Sculley), in rounds that grow until the centres hold still.
//!
//! Within a round, each centre is the running mean of the rows that it has won. Between rounds it
//! forgets most of them, since they were won from worse places. A round's moves are part progress
//! and part sampling noise. Longer rounds shrink the noise, so the moves end up small, and small
//! moves mean that little of either is left.

mod lottery;
mod start;
mod tally;

use lottery::Lottery;
use mercer_core::random::{self, Rng};
use mercer_core::{Context, Ending, Result, RowMajor, Stop, Weights, check};
use mercer_linalg_utils::products::squared_distance;
use tally::Tally;

use super::Points;
use super::assignment::Assignment;
use super::lloyd::lloyd;
use super::means::Means;
use crate::search::Search;

/// The default share of the mean squared distance that a last round's mean squared move may reach.
pub(super) const TOL: f64 = 5e-3;

/// The share of its rows in one round that a centre remembers in the next.
const MEMORY: f64 = 0.25;

/// If averaging all the rows would still gain this many times `tol` of the inertia, then the rows
/// that hold it are too rare for batches to place their centres.
const UNSEEN: f64 = 4.0;

pub(super) struct MiniBatch<'a> {
    points: Points<'a>,
    search: Search,
    batch_size: usize,
    lottery: Lottery<'a>,
    rng: Rng,
}

impl<'a> MiniBatch<'a> {
    pub(super) fn new(points: Points<'a>, search: Search, batch_size: usize) -> Result<Self> {
        check::at_least("the batch size", batch_size, 1)?;
        // The earlier streams seed the starts.
        let rng = random::stream(search.seed, search.restarts);
        Ok(Self { points, search, batch_size, lottery: Lottery::new(points)?, rng })
    }

    /// Descends from the given centres, or else from a start that is found on samples.
    pub(super) fn fit(
        mut self,
        init: Option<&RowMajor>,
        tol: f64,
        context: Context<'_>,
    ) -> Result<(RowMajor, Ending)> {
        // Every batch hands work to another thread, which is only quick from inside the pool.
        rayon::scope(|_| {
            let start = init.cloned().map_or_else(|| self.start(), Ok)?;
            self.descend(start, tol, context)
        })
    }

    /// Takes rounds from a start. Once a round would be as long as the data, Lloyd's iteration
    /// costs less and has no noise, so that takes over.
    fn descend(
        &mut self,
        mut centers: RowMajor,
        tol: f64,
        context: Context<'_>,
    ) -> Result<(RowMajor, Ending)> {
        let (points, k, stop) = (self.points, self.search.k, self.search.stop);
        let mut length = self.first_round().max(self.batch_size);
        let mut counts = vec![length as f64 / k as f64; k];
        let mut settled = None;
        let (rounds, converged) = stop.iterate(|round| {
            if length >= points.rows.len() {
                return Ok(true);
            }
            let before = centers.clone();
            let seen = self.round(length, &mut centers, &counts)?;
            context.report(
                round,
                &|| Tally::of(points, &centers).map_or(f64::INFINITY, |all| all.inertia),
                &[],
                Some(centers.view()),
            );
            let moves = before.iter().zip(centers.iter()).map(|(a, b)| squared_distance(a, b));
            let moved: f64 = moves.zip(&seen.masses).map(|(moved, mass)| moved * mass).sum();
            (counts, length) = (seen.masses, length + length / 2);
            if moved <= tol * seen.inertia {
                let all = survey(points, &mut centers)?;
                match all.gain {
                    Some(gain) if gain <= UNSEEN * tol * all.inertia => settled = Some(all.inertia),
                    Some(_) => length = points.rows.len(),
                    None => {}
                }
            }
            Ok(settled.is_some())
        })?;
        let objective = match settled {
            Some(inertia) => inertia,
            None if !converged => survey(points, &mut centers)?.inertia,
            None => {
                let stop = match stop {
                    Stop::Requested(limit) => Stop::Requested(limit - (rounds - 1)),
                    guard => guard,
                };
                let all = Tally::of(points, &centers)?;
                let least_move = tol * all.inertia / all.masses.iter().sum::<f64>();
                let (centers, ending) = lloyd(points, centers, stop, least_move, context.run(1))?;
                return Ok((
                    centers,
                    Ending { iterations: rounds - 1 + ending.iterations, ..ending },
                ));
            }
        };
        Ok((centers, Ending { iterations: rounds, objective, converged }))
    }

    /// Moves the centres after each batch of a round, given the rows that each won in the last round.
    fn round(&mut self, length: usize, centers: &mut RowMajor, last: &[f64]) -> Result<Tally> {
        let (mut seen, mut rows) = (Tally::empty(centers), self.next_batch());
        for _ in 0..length.div_ceil(self.batch_size) {
            // Random rows are slow to fetch, so the next batch is drawn meanwhile.
            let points = Points { rows: rows.rows(), weights: Weights(None) };
            let (batch, next) = rayon::join(|| Tally::of(points, centers), || self.next_batch());
            let batch = batch?;
            rows = next;
            seen = seen.merge(&batch);
            for (cluster, (center, pull)) in centers.iter_mut().zip(batch.pulls.iter()).enumerate()
            {
                let rate = (MEMORY * last[cluster] + seen.masses[cluster]).max(1.0).recip();
                center.iter_mut().zip(pull).for_each(|(center, pull)| *center += rate * pull);
            }
        }
        Ok(seen)
    }

    fn first_round(&self) -> usize {
        (32 * self.search.k).max(4096)
    }

    fn next_batch(&mut self) -> RowMajor {
        self.lottery.draw(self.batch_size, &mut self.rng).1
    }
}

/// What a pass over all the rows shows.
struct Survey {
    inertia: f64,
    /// [`Tally::gain_from_averaging`], unless a centre had no rows and was moved.
    gain: Option<f64>,
}

fn survey(points: Points<'_>, centers: &mut RowMajor) -> Result<Survey> {
    let all = Tally::of(points, centers)?;
    if !all.masses.contains(&0.0) {
        return Ok(Survey { inertia: all.inertia, gain: Some(all.gain_from_averaging()) });
    }
    let mut means = Means::new(points, centers.clone());
    let assignment = Assignment::new(&mut means)?;
    let inertia = means.inertia(assignment.labels());
    *centers = means.centers;
    Ok(Survey { inertia, gain: None })
}
