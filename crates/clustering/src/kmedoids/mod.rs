//! k-medoids.

mod swaps;

#[cfg(doc)]
use mercer_core::Error;
use mercer_core::{
    Context, Ending, Fit, Predict, Result, RowMajor, Rows, Sample, Stop, check, random,
};
use mercer_linalg_utils::simd::LANES;
use mercer_linalg_utils::{NearestCenter, parallel};
use swaps::{Medoids, Space};

use crate::metric::{Dissimilarities, Metric};
use crate::search::Search;
use crate::seeding;

/// Finds `k` of the rows, the medoids, so that no single swap lowers the inertia: the weighted sum of
/// each row's dissimilarity from its nearest medoid.
///
/// It is FasterPAM (Schubert and Rousseeuw): a candidate is tried against all `k` medoids in one pass,
/// and a gain is taken at once. By default it keeps the best of 10 runs from k-means++ starts.
///
/// # Cost
///
/// An iteration tries every row, at the cost of `n²` dissimilarities, none of which is held. Unless
/// they are precomputed, a fit holds one copy of the rows.
///
/// # Errors
///
/// Beside those of [any fit](Fit::fit_with):
///
/// - [`Error::Parameter`] if `k`, `restarts` or `max_iter` is 0;
/// - [`Error::Length`] or [`Error::Entry`] unless a precomputed matrix is square, with no negative
///   entry and zeros on its diagonal;
/// - [`Error::TooFewDistinctRows`] or [`Error::Indistinct`] with fewer than `k` distinct rows;
/// - [`Error::NotConverged`] if a run takes 100,000 iterations and `max_iter` was not set.
///
/// # Example
///
/// ```
/// use mercer_clustering::prelude::*;
///
/// let x = mat![[0.0], [1.0], [2.0], [3.0], [1000.0]];
/// assert_eq!(KMedoids::new(1).metric(Metric::Manhattan).fit(&x)?.medoids(), [2]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KMedoids {
    search: Search,
    metric: Metric,
}

impl KMedoids {
    /// Looks for `k` clusters, by squared Euclidean distance.
    pub fn new(k: usize) -> Self {
        Self { search: Search::new(k), metric: Metric::default() }
    }

    /// Sets the dissimilarity.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    crate::search::builders!();
}

impl Fit for KMedoids {
    type Model = KMedoidsModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<KMedoidsModel> {
        let sample = Sample::new(x, context)?;
        self.search.check(sample.rows())?;
        let space =
            Space::new(Dissimilarities::new(self.metric, &sample, x.len())?, sample.weights());
        let Search { k, seed, stop, .. } = self.search;
        let (mut medoids, ending) =
            self.search.best_run(4 * x.len() * x.len() * (x.width() + 16), |run| {
                let start = seeding::plus_plus(&space, k, &mut random::stream(seed, run))?.rows;
                faster_pam(Medoids::new(&space, start), stop, context.run(run))
            })?;
        medoids.sort_unstable();
        let centers = (self.metric != Metric::Precomputed)
            .then(|| RowMajor::copy_of(sample.rows().pick(&medoids)));
        let medoids = medoids.into_iter().map(|row| sample.given_index(row)).collect();
        Ok(KMedoidsModel { metric: self.metric, width: x.width(), medoids, centers, ending })
    }
}

/// Goes round the rows, a batch at a time, until it has been all the way round since the last swap.
fn faster_pam(
    mut medoids: Medoids<'_>,
    stop: Stop,
    context: Context<'_>,
) -> Result<(Vec<usize>, Ending)> {
    const BATCH: usize = 4 * LANES;
    let (n, mut untried) = (medoids.len(), medoids.len());
    let (iterations, converged) = stop.iterate(|iteration| {
        for batch in (0..n).step_by(BATCH).map(|start| start..n.min(start + BATCH)) {
            if untried > 0 {
                untried = if medoids.swap_best_of(batch.clone()) {
                    n
                } else {
                    untried.saturating_sub(batch.len())
                };
            }
        }
        context.report(iteration, &|| medoids.inertia(), &[], None);
        Ok(untried == 0)
    })?;
    let objective = medoids.inertia();
    check::no_overflow("the inertia", &[objective])?;
    Ok((medoids.rows, Ending { iterations, objective, converged }))
}

/// Fitted medoids. It predicts the nearest one's number; of several equally near, the first.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KMedoidsModel {
    metric: Metric,
    width: usize,
    medoids: Vec<usize>,
    centers: Option<RowMajor>,
    ending: Ending,
}

impl KMedoidsModel {
    /// The training rows that are medoids, from 0 and ascending.
    pub fn medoids(&self) -> &[usize] {
        &self.medoids
    }

    /// Those rows themselves, unless the dissimilarities were precomputed.
    pub fn centers(&self) -> Option<faer::MatRef<'_, f64>> {
        self.centers.as_ref().map(RowMajor::view)
    }

    /// The weighted sum of the training rows' dissimilarities from their nearest medoids.
    pub fn inertia(&self) -> f64 {
        self.ending.objective
    }

    /// How the best run ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }
}

impl Predict for KMedoidsModel {
    type Output = usize;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<usize>> {
        let (x, k) = (x.into(), self.medoids.len());
        let sound = match &self.centers {
            Some(centers) => centers.width() == self.width && centers.len() == k,
            None => self.medoids.iter().all(|&row| row < self.width),
        };
        check::intact(
            sound && (1..=NearestCenter::MOST).contains(&k),
            "its medoids do not match its columns",
        )?;
        check::queries(x, self.width)?;
        let least = |distance: &dyn Fn(usize) -> f64| {
            (1..k)
                .fold(0, |best, other| if distance(other) < distance(best) { other } else { best })
        };
        Ok(match &self.centers {
            None => (0..x.len())
                .map(|row| least(&|medoid| x.value(row, self.medoids[medoid])))
                .collect(),
            Some(centers) if self.metric == Metric::Manhattan => {
                let references = self.metric.references(centers.rows());
                let block = |rows: std::ops::Range<usize>| {
                    let distances = references.measures(x.pick(&Vec::from_iter(rows)));
                    distances.row_iter().map(|row| least(&|medoid| row[medoid])).collect::<Vec<_>>()
                };
                parallel::map_chunks(x.len(), references.queries_per_task(), block).concat()
            }
            Some(centers) => NearestCenter::new(centers.rows()).labels(x),
        })
    }
}
