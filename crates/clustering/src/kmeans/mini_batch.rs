//! Mini-batch k-means (Sculley), in rounds that grow until the centres hold still.
//!
//! Within a round, each centre is the running mean of the rows that it has won. Between rounds it
//! forgets most of them, since they were won from worse places. A round's moves are part progress
//! and part sampling noise. Longer rounds shrink the noise, so the moves end up small, and small
//! moves mean that little of either is left.

use std::ops::Range;

use mercer_core::random::{self, Rng};
use mercer_core::{Context, Ending, Error, Result, RowMajor, Stop, Weights, check};
use mercer_linalg_utils::products::{add, squared_distance};
use mercer_linalg_utils::simd::{prefetch, vectorized};
use mercer_linalg_utils::{NearestCenter, parallel};
use rand::RngExt;

use super::Points;
use super::assignment::Assignment;
use super::lloyd::lloyd;
use super::means::Means;
use crate::search::Search;

/// The default share of the mean squared distance that a last round's mean squared move may reach.
pub(super) const TOL: f64 = 5e-3;

/// The share of its rows in one round that a centre remembers in the next.
const MEMORY: f64 = 0.25;

/// If the rows end up this many times as far from the centres, in mean square, as the sample was
/// from the start, then it lacked the rows that matter most.
const UNSEEN: f64 = 1.5;

pub(super) struct MiniBatch<'a> {
    points: Points<'a>,
    search: Search,
    batch_size: usize,
    /// The running totals of the weights, if there are any.
    cumulative: Option<Vec<f64>>,
    rng: Rng,
}

impl<'a> MiniBatch<'a> {
    pub(super) fn new(points: Points<'a>, search: Search, batch_size: usize) -> Result<Self> {
        check::at_least("the batch size", batch_size, 1)?;
        let running = |total: &mut f64, weight: &f64| {
            *total += weight;
            Some(*total)
        };
        let cumulative =
            points.weights.0.map(|weights| weights.iter().scan(0.0, running).collect());
        // The earlier streams seed the starts.
        let rng = random::stream(search.seed, search.restarts);
        Ok(Self { points, search, batch_size, cumulative, rng })
    }

    /// Descends from a start that is found on a sample. Where a few far rows hold much of the
    /// inertia, no sample stands for the data, and the search is made on all of it.
    pub(super) fn search(&mut self, tol: f64, context: Context<'_>) -> Result<(RowMajor, Ending)> {
        let (start, spread) = self.start()?;
        let (found, Points { rows, .. }) = (self.descend(start, tol, context)?, self.points);
        if !found.1.converged || found.1.objective <= UNSEEN * spread * self.weight() {
            return Ok(found);
        }
        check::queries(rows, rows.width())?;
        let plain =
            super::best_run(self.points, self.search, None, tol * spread, Context::default())?;
        Ok(if plain.1.objective < found.1.objective { plain } else { found })
    }

    fn weight(&self) -> f64 {
        let n = self.points.rows.len();
        self.cumulative.as_ref().map_or(n as f64, |totals| totals[n - 1])
    }

    /// The best of the search's runs on a sample, which is doubled while it has too few distinct
    /// rows, and the sample's mean squared distance from those centres.
    fn start(&mut self) -> Result<(RowMajor, f64)> {
        let (Points { rows, .. }, search) =
            (self.points, Search { stop: Stop::Requested(10), ..self.search });
        let best = |points: Points<'_>| {
            check::queries(points.rows, rows.width())?;
            super::best_run(points, search, None, 0.0, Context::default())
        };
        let mut size = self.first_round();
        while size < rows.len() {
            let sample = self.draw(size);
            match best(Points { rows: sample.rows(), weights: Weights(None) }) {
                Err(Error::Indistinct { .. }) => size *= 2,
                result => {
                    return result.map(|(centers, end)| (centers, end.objective / size as f64));
                }
            }
        }
        best(self.points).map(|(centers, end)| (centers, end.objective / self.weight()))
    }

    /// Takes rounds from a start. Once a round would be as long as the data, Lloyd's iteration
    /// costs less and has no noise, so that takes over.
    pub(super) fn descend(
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
                settled = Some(survey(points, &mut centers)?).filter(|&(_, refilled)| !refilled);
            }
            Ok(settled.is_some())
        })?;
        let objective = match settled {
            Some((inertia, _)) => inertia,
            None if !converged => survey(points, &mut centers)?.0,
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
        let (mut seen, mut rows) = (Tally::empty(centers), self.draw(self.batch_size));
        for _ in 0..length.div_ceil(self.batch_size) {
            // Random rows are slow to fetch, so the next batch is drawn meanwhile.
            let points = Points { rows: rows.rows(), weights: Weights(None) };
            let (batch, next) =
                rayon::join(|| Tally::of(points, centers), || self.draw(self.batch_size));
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

    /// Rows with replacement, each as often as its weight says.
    fn draw(&mut self, count: usize) -> RowMajor {
        let (rows, n) = (self.points.rows, self.points.rows.len());
        let one = |_| match &self.cumulative {
            Some(totals) => {
                let point = self.rng.random::<f64>() * totals[n - 1];
                totals.partition_point(|&total| total <= point).min(n - 1)
            }
            None => self.rng.random_range(0..n),
        };
        let drawn = Vec::from_iter((0..count).map(one).inspect(|&row| prefetch(rows, row)));
        RowMajor::copy_of(rows.pick(&drawn))
    }
}

/// The inertia over all the rows, and whether a centre that had none of them was first moved.
fn survey(points: Points<'_>, centers: &mut RowMajor) -> Result<(f64, bool)> {
    let Tally { masses, mut inertia, .. } = Tally::of(points, centers)?;
    let any_empty = masses.contains(&0.0);
    if any_empty {
        let mut means = Means::new(points, centers.clone());
        let assignment = Assignment::new(&mut means)?;
        inertia = means.inertia(assignment.labels());
        *centers = means.centers;
    }
    Ok((inertia, any_empty))
}

/// What some rows add up to, once each is given to its nearest centre.
struct Tally {
    /// For each cluster, `Σ weight · (row − centre)`, which keeps its digits far from the origin.
    pulls: RowMajor,
    masses: Vec<f64>,
    inertia: f64,
}

impl Tally {
    fn empty(centers: &RowMajor) -> Self {
        let pulls = RowMajor::for_sums(centers.len(), centers.width());
        Self { pulls, masses: vec![0.0; centers.len()], inertia: 0.0 }
    }

    /// An unusable value shows in the inertia, and is an error.
    fn of(Points { rows, weights }: Points<'_>, centers: &RowMajor) -> Result<Self> {
        let (nearest, k, d) = (NearestCenter::new(centers.rows()), centers.len(), centers.width());
        let task = |range: Range<usize>| {
            let (mut tally, mut squares) = (Self::empty(centers), vec![0.0; d]);
            let found = nearest.find(rows, range.clone());
            vectorized(
                #[inline(always)]
                || {
                    for (row, label) in range.zip(found.labels) {
                        let (cluster, weight) = (label as usize, weights.of(row));
                        let sums = tally.pulls.row_mut(cluster).iter_mut().zip(&mut squares);
                        rows.zip(
                            row,
                            sums.zip(centers.row(cluster)),
                            |((pull, square), center), value| {
                                let deviation = value - center;
                                *pull += weight * deviation;
                                *square += weight * deviation * deviation;
                            },
                        );
                        tally.masses[cluster] += weight;
                    }
                },
            );
            Self { inertia: squares.iter().sum(), ..tally }
        };
        // A batch is cut finely enough to share the threads evenly with the drawing of the next.
        let least = parallel::chunk_for(2 * (k + 32) * (d + 8)).max(256);
        let chunk = least.max(2048.min(rows.len() / 16)).next_power_of_two();
        let tally = parallel::reduce_chunks(rows.len(), chunk, task, |a, b| a.merge(&b));
        check::no_overflow("the inertia", &[tally.inertia]).map(|()| tally)
    }

    fn merge(mut self, other: &Self) -> Self {
        add(self.pulls.values_mut(), other.pulls.values());
        add(&mut self.masses, &other.masses);
        Self { inertia: self.inertia + other.inertia, ..self }
    }
}
