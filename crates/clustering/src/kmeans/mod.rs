//! k-means.

mod assignment;
mod lloyd;
mod means;

use faer::MatRef;
use mercer_core::{
    Context, Ending, Fit, Predict, Result, RowMajor, Rows, Sample, Weights, check, random,
};
use mercer_linalg_utils::tiles::References;
use mercer_linalg_utils::{Moments, NearestCenter};

use crate::search::Search;
use crate::seeding::{self, Geometry};

/// Finds `k` centres with a locally least inertia `Σᵢ wᵢ ‖xᵢ − μ(i)‖²`, where `μ(i)` is the centre
/// nearest to row `i`.
///
/// By default it keeps the best of 10 runs from k-means++ starts, each until no row changes
/// cluster. No cluster is ever empty; with fewer than `k` distinct rows, fitting is an error. An
/// iteration costs at most `O(nkd)`, and a run holds 12 bytes a row beside the data.
///
/// An observer sees each assign-then-average iteration: the labels, their means, and the inertia
/// of those labels about those means.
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
    tol: f64,
    init: Option<RowMajor>,
}

impl KMeans {
    /// Looks for `k` clusters.
    pub fn new(k: usize) -> Self {
        Self::searching(Search::new(k))
    }

    pub(crate) fn searching(search: Search) -> Self {
        Self { search, tol: 0.0, init: None }
    }

    crate::search::builders!();

    /// Also counts a run as converged once the centres' squared moves add up to less than `tol`
    /// times the mean column variance. The default is 0.
    pub fn tol(self, tol: f64) -> Self {
        Self { tol, ..self }
    }

    /// Makes a single run, from these `k` centres.
    pub fn init<'a>(self, centers: impl Into<Rows<'a>>) -> Self {
        Self { init: Some(RowMajor::copy_of(centers.into())), ..self }
    }
}

impl Fit for KMeans {
    type Model = KMeansModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<KMeansModel> {
        check::non_negative("tol", self.tol)?;
        let sample = Sample::new(x, context)?;
        let points = Points { rows: sample.rows(), weights: sample.weights() };
        self.search.check(points.rows)?;
        let Search { k, seed, stop, .. } = self.search;
        let least_move = if self.tol > 0.0 { self.tol * points.mean_variance() } else { 0.0 };
        let descend = |run, start| lloyd::lloyd(points, start, stop, least_move, context.run(run));

        let (centers, ending) = if let Some(start) = &self.init {
            check::rows("the starting centres", start.rows(), x.width())?;
            check::length("starting centres", k, start.len())?;
            descend(0, start.clone())?
        } else {
            self.search.best_run(32 * x.len() * (k + 8) * (x.width() + 8), |run| {
                let seeds = seeding::plus_plus(&points, k, &mut random::stream(seed, run))?;
                descend(run, RowMajor::copy_of(points.rows.pick(&seeds.rows)))
            })?
        };
        Ok(KMeansModel { centers, ending })
    }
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
