//! Choosing rows as centres, in any space that can measure squared distances between rows.

use mercer_core::random::Rng;
use mercer_core::{Error, Result, RowMajor, Weights, check};
use mercer_linalg_utils::parallel;
use rand::RngExt;

use crate::labels::{claim, sizes};

/// A space in which rows are clustered.
pub(crate) trait Geometry: Sync {
    fn len(&self) -> usize;
    fn weights(&self) -> Weights<'_>;
    /// Writes every row's squared distance from `seeds[s]` to `out[s]`.
    fn distances(&self, seeds: &[usize], out: &mut [&mut [f64]]) -> Result<()>;
}

/// Some rows chosen as centres, and the nearest of them to every row.
pub(crate) struct Seeds {
    pub(crate) rows: Vec<usize>,
    pub(crate) labels: Vec<u32>,
}

/// Greedy k-means++ (Arthur and Vassilvitskii): draw a few rows with probability proportional to
/// their squared distance from the centres so far, and keep the one that lowers the inertia most.
pub(crate) fn plus_plus(space: &impl Geometry, k: usize, rng: &mut Rng) -> Result<Seeds> {
    let (n, weights) = (space.len(), space.weights());
    let trials = 2 + (k as f64).ln() as usize;
    let mut seeds = Seeds { rows: Vec::new(), labels: vec![0; n] };
    let mut nearest = vec![f64::INFINITY; n];
    let mut cumulative = vec![0.0; n];
    let mut distances = RowMajor::zeros(trials, n);
    for cluster in 0..k {
        let mut total = 0.0;
        for (row, sum) in cumulative.iter_mut().enumerate() {
            total += weights.of(row) * if cluster == 0 { 1.0 } else { nearest[row] };
            *sum = total;
        }
        check::no_overflow("the inertia", &[total])?;
        if !total.is_normal() {
            return Err(Error::Indistinct { k });
        }
        let draw = |_| {
            let point = rng.random::<f64>() * total;
            cumulative.partition_point(|&sum| sum <= point).min(n - 1)
        };
        let candidates: Vec<usize> = (0..if cluster == 0 { 1 } else { trials }).map(draw).collect();
        space.distances(
            &candidates,
            &mut distances.iter_mut().take(candidates.len()).collect::<Vec<_>>(),
        )?;

        let inertias =
            parallel::map_chunks(candidates.len(), parallel::chunk_for(32 * n), |trials| {
                trials
                    .map(|trial| inertia_with(distances.row(trial), &nearest, weights))
                    .collect::<Vec<_>>()
            })
            .concat();
        let best = (0..candidates.len())
            .fold(0, |best, t| if inertias[t] < inertias[best] { t } else { best });
        claim(cluster, distances.row(best), &mut seeds.labels, &mut nearest);
        seeds.rows.push(candidates[best]);
    }
    Ok(seeds)
}

/// Centres each empty cluster on the row farthest from its own centre, and gives it the rows that
/// are nearer to that one. This can only lower the inertia. Gives the (cluster, row) pairs.
///
/// A cluster refilled here holds a row at distance zero, so it cannot empty again, and the loop ends.
pub(crate) fn refill(
    space: &impl Geometry,
    k: usize,
    labels: &mut [u32],
    mut nearest: Vec<f64>,
) -> Result<Vec<(usize, usize)>> {
    let (mut refilled, mut distances) = (Vec::new(), vec![0.0; labels.len()]);
    while let Some(cluster) = sizes(labels, k).iter().position(|&size| size == 0) {
        let farthest =
            (0..labels.len()).fold(0, |a, b| if nearest[b] > nearest[a] { b } else { a });
        if nearest[farthest] <= 0.0 || refilled.len() == k {
            return Err(Error::Indistinct { k });
        }
        space.distances(&[farthest], &mut [&mut distances])?;
        claim(cluster, &distances, labels, &mut nearest);
        refilled.push((cluster, farthest));
    }
    Ok(refilled)
}

fn inertia_with(distances: &[f64], nearest: &[f64], weights: Weights<'_>) -> f64 {
    let closer = distances.iter().zip(nearest).map(|(&a, &b)| if a < b { a } else { b });
    closer.enumerate().map(|(row, distance)| weights.of(row) * distance).sum()
}
