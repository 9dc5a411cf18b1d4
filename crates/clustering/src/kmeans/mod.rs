//! k-means.

mod assignment;
mod lloyd;
mod means;
mod mini_batch;

use faer::MatRef;
#[cfg(doc)]
use mercer_core::Error;
use mercer_core::{
    Context, Ending, Fit, Predict, Result, RowMajor, Rows, Sample, Weights, check, random,
};
use mercer_linalg_utils::tiles::References;
use mercer_linalg_utils::{Moments, NearestCenter};

use self::mini_batch::MiniBatch;
use crate::search::Search;
use crate::seeding::{self, Geometry};

/// Finds `k` centres with a locally least inertia `Σᵢ wᵢ ‖xᵢ − μ(i)‖²`, where `μ(i)` is the centre
/// nearest to row `i`.
///
/// By default it keeps the best of 10 runs from k-means++ starts, each until no row changes
/// cluster. No cluster is ever empty. For millions of rows, see [`Self::batch_size`]. An observer
/// sees each assign-then-average iteration: the labels, their means, and the inertia of those labels
/// about those means.
///
/// # Cost
///
/// An iteration costs at most `O(nkd)`, and less once few rows are near a border. Beside the data, a
/// run holds 12 bytes a row, and about `8 (4 + ln k)` while it chooses its start.
///
/// # Errors
///
/// Beside those of [any fit](Fit::fit_with):
///
/// - [`Error::Parameter`] if `k`, `restarts` or `max_iter` is 0, `k` is above 2²⁴, the batch size
///   is 0 or `tol` is negative;
/// - [`Error::Length`] or [`Error::Width`] unless a given start has `k` rows as wide as the data;
/// - [`Error::TooFewDistinctRows`] or [`Error::Indistinct`] with fewer than `k` distinct rows;
/// - [`Error::NotConverged`] if a run takes 100,000 iterations and `max_iter` was not set.
///
/// # Example
///
/// ```
/// use mercer_clustering::prelude::*;
///
/// let x = mat![[0.0], [2.0], [10.0], [12.0]];
/// let trace = Trace::default();
/// let kmeans = KMeans::new(2).init(&mat![[0.0], [3.0]]);
/// let model = kmeans.fit_with((&x).into(), &(), Context::default().observer(&trace))?;
/// assert_eq!(trace.into_steps()[0].labels, [0, 1, 1, 1]);
/// assert_eq!(model.centers(), mat![[1.0], [11.0]]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KMeans {
    search: Search,
    tol: Option<f64>,
    batch_size: Option<usize>,
    init: Option<RowMajor>,
}

impl KMeans {
    /// Looks for `k` clusters.
    pub fn new(k: usize) -> Self {
        Self::searching(Search::new(k))
    }

    pub(crate) fn searching(search: Search) -> Self {
        Self { search, tol: None, batch_size: None, init: None }
    }

    crate::search::builders!();

    /// Also counts a run as converged once the centres' squared moves add up to less than `tol`
    /// times the mean column variance. The default is 0.
    pub fn tol(self, tol: f64) -> Self {
        Self { tol: Some(tol), ..self }
    }

    /// Makes it mini-batch k-means, which moves the centres after each batch of this many rows, drawn
    /// by weight. It trades a little inertia for time: a few `O(nkd)` passes in all.
    ///
    /// The restarts are short runs on a sample, and the best of them is the one start. A pass over the
    /// rows draws that sample mostly from where the inertia is, so a rare cluster is in it if it
    /// matters. An iteration is a round of batches, half as long again as the last. The fit ends when a
    /// round's mean squared move is below `tol`, by default 0.005, times the mean squared distance from
    /// a row to its centre. Another pass then gives the exact inertia, and refills any empty cluster.
    ///
    /// The plain iteration finishes the work if the rounds grow as long as the data, or if moving the
    /// centres to their rows' means would still gain `4 tol` of the inertia. An observer sees each
    /// round's centres, without labels.
    ///
    /// ```
    /// use mercer_clustering::prelude::*;
    ///
    /// let x = Mat::from_fn(100_000, 1, |i, _| [-1.0, 1.0, 99.0, 101.0][i % 4]);
    /// let model = KMeans::new(2).batch_size(256).fit(&x)?;
    /// assert!(model.inertia() < 1.01 * 100_000.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn batch_size(self, rows: usize) -> Self {
        Self { batch_size: Some(rows), ..self }
    }

    /// Makes a single run, from these `k` centres.
    pub fn init<'a>(self, centers: impl Into<Rows<'a>>) -> Self {
        Self { init: Some(RowMajor::copy_of(centers.into())), ..self }
    }
}

impl Fit for KMeans {
    type Model = KMeansModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<KMeansModel> {
        check::non_negative("tol", self.tol.unwrap_or(0.0))?;
        let sample = match self.batch_size {
            Some(_) => Sample::deferred(x, context)?,
            None => Sample::new(x, context)?,
        };
        let points = Points { rows: sample.rows(), weights: sample.weights() };
        self.search.check(points.rows)?;
        if let Some(start) = &self.init {
            check::rows("the starting centres", start.rows(), x.width())?;
            check::length("starting centres", self.search.k, start.len())?;
        }
        let (centers, ending) = if let Some(batch_size) = self.batch_size {
            let batches = MiniBatch::new(points, self.search, batch_size)?;
            let found =
                batches.fit(self.init.as_ref(), self.tol.unwrap_or(mini_batch::TOL), context);
            // No row is farther from its centre than the root of the inertia.
            let reach = |(centers, ending): &(RowMajor, Ending)| {
                centers.view().norm_max() + ending.objective.sqrt()
            };
            sample.finish_checks(found.as_ref().map_or(f64::INFINITY, reach))?;
            found?
        } else {
            let tol = self.tol.filter(|&tol| tol > 0.0);
            let least_move = tol.map_or(0.0, |tol| tol * points.mean_variance());
            best_run(points, self.search, self.init.as_ref(), least_move, context)?
        };
        Ok(KMeansModel { centers, ending })
    }
}

/// The best of the search's runs of Lloyd's iteration, each from a k-means++ start unless one is given.
fn best_run(
    points: Points<'_>,
    search: Search,
    init: Option<&RowMajor>,
    least_move: f64,
    context: Context<'_>,
) -> Result<(RowMajor, Ending)> {
    let (Search { k, seed, stop, .. }, rows) = (search, points.rows);
    search.once_if(init.is_some()).best_run(32 * rows.len() * (k + 8) * (rows.width() + 8), |run| {
        let start = match init {
            Some(start) => start.clone(),
            None => {
                let seeds = seeding::plus_plus(&points, k, &mut random::stream(seed, run))?;
                RowMajor::copy_of(rows.pick(&seeds.rows))
            }
        };
        lloyd::lloyd(points, start, stop, least_move, context.run(run))
    })
}

/// Fitted centres. It predicts the nearest one's number; of several equally near, the first.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KMeansModel {
    centers: RowMajor,
    ending: Ending,
}

impl KMeansModel {
    /// The centres, one to a row.
    pub fn centers(&self) -> MatRef<'_, f64> {
        self.centers.view()
    }

    /// The weighted sum of squared distances from the training rows to their nearest centres.
    pub fn inertia(&self) -> f64 {
        self.ending.objective
    }

    /// How the best run ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }
}

impl Predict for KMeansModel {
    type Output = usize;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<usize>> {
        let x = x.into();
        check::intact(
            (1..=NearestCenter::MOST).contains(&self.centers.len()),
            "it has no centres",
        )?;
        check::queries(x, self.centers.width())?;
        Ok(NearestCenter::new(self.centers.rows()).labels(x))
    }
}

/// Weighted rows in their own Euclidean space.
#[derive(Clone, Copy)]
struct Points<'a> {
    rows: Rows<'a>,
    weights: Weights<'a>,
}

impl Points<'_> {
    fn mean_variance(&self) -> f64 {
        Moments::of(self.rows, self.weights).total_variance() / self.rows.width() as f64
    }
}

impl Geometry for Points<'_> {
    fn len(&self) -> usize {
        self.rows.len()
    }

    fn weights(&self) -> Weights<'_> {
        self.weights
    }

    fn distances(&self, seeds: &[usize], out: &mut [&mut [f64]]) -> Result<()> {
        References::exact(self.rows.pick(seeds)).store(self.rows, |_, _| (), out);
        Ok(())
    }
}
