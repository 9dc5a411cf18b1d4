use mercer_core::{Classes, Context, Result, Rows, Sample, check};
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::simd::{LANES, Lanes, vectorized};

use crate::labels::sizes;
use crate::metric::{Dissimilarities, Metric};

/// The mean of [`silhouettes`]: near 1 for tight, distant clusters, and near 0 for arbitrary ones.
///
/// ```
/// use mercer_clustering::prelude::*;
///
/// let x = mat![[0.0], [0.0], [5.0], [5.0]];
/// assert_eq!(silhouette_score(&x, &[0, 0, 1, 1], Metric::Euclidean)?, 1.0);
/// # Ok::<(), Error>(())
/// ```
pub fn silhouette_score<'a, L: PartialOrd + Clone>(
    x: impl Into<Rows<'a>>,
    labels: &[L],
    metric: Metric,
) -> Result<f64> {
    Ok(silhouettes(x, labels, metric)?.iter().sum::<f64>() / labels.len() as f64)
}

/// Each row's `(b − a) / max(a, b)`, where `a` is its mean dissimilarity from the rest of its cluster
/// and `b` that from the nearest other cluster (Rousseeuw). A row alone in its cluster gets 0.
///
/// There must be at least two clusters. It computes `n²` dissimilarities and holds none.
pub fn silhouettes<'a, L: PartialOrd + Clone>(
    x: impl Into<Rows<'a>>,
    labels: &[L],
    metric: Metric,
) -> Result<Vec<f64>> {
    let x = x.into();
    check::length("labels", x.len(), labels.len())?;
    let Classes { names, codes } = Classes::of(labels)?;
    of_codes(x, &codes, names.len(), metric)
}

fn of_codes(x: Rows<'_>, codes: &[u32], k: usize, metric: Metric) -> Result<Vec<f64>> {
    let sample = Sample::new(x, Context::default())?;
    check::at_least("the number of clusters", k, 2)?;
    let (dissimilarities, sizes) =
        (Dissimilarities::new(metric, &sample, x.len())?, sizes(codes, k));
    let mut scores = vec![0.0; x.len()];
    let chunk = parallel::chunk_for(x.len() * dissimilarities.cost()).next_multiple_of(LANES);
    parallel::update_chunks(&mut scores, chunk, |start, scores| {
        let mut sums = vec![Lanes::<f64>::default(); k];
        for (first, scores) in (start..).step_by(LANES).zip(scores.chunks_mut(LANES)) {
            sums.fill(Lanes::default());
            dissimilarities.tiles(first..first + scores.len(), &mut |first, tile| {
                vectorized(
                    #[inline(always)]
                    || {
                        for (lanes, &cluster) in tile.iter().zip(&codes[first..]) {
                            let mut sum = sums[cluster as usize];
                            for (sum, value) in sum.iter_mut().zip(lanes.iter()) {
                                *sum += value;
                            }
                            sums[cluster as usize] = sum;
                        }
                    },
                );
            });
            for (lane, score) in scores.iter_mut().enumerate() {
                let own = codes[first + lane] as usize;
                let within = sums[own][lane] / (sizes[own] - 1).max(1) as f64;
                let nearest = (0..k)
                    .filter(|&other| other != own)
                    .map(|other| sums[other][lane] / sizes[other] as f64)
                    .fold(f64::INFINITY, f64::min);
                *score = if sizes[own] > 1 && within != nearest || nearest.is_infinite() {
                    (nearest - within) / nearest.max(within)
                } else {
                    0.0
                };
            }
        }
    });
    check::no_overflow("a sum of dissimilarities", &scores)?;
    Ok(scores)
}
