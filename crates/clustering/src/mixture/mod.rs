//! Gaussian mixtures.

mod em;
mod model;

use em::{Components, Em};
use mercer_core::{
    Context, Ending, Error, Fit, Predict, Result, RowMajor, Rows, Sample, Stop, check, random,
};
use mercer_linalg_utils::NearestCenter;
pub use model::GaussianMixtureModel;
use rand::RngExt;

use crate::KMeans;
use crate::labels::sizes;
use crate::search::Search;

/// What the components' covariance matrices may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Covariance {
    /// Any matrix for each.
    #[default]
    Full,
    /// One matrix for all.
    Shared,
    /// A diagonal matrix for each.
    Diagonal,
    /// A multiple of the identity for each.
    Spherical,
}

/// Finds a mixture of `k` normal distributions with a locally greatest log-likelihood
/// `Σᵢ wᵢ ln Σ꜀ π꜀ N(xᵢ; μ꜀, Σ꜀)`, by EM.
///
/// A component could shrink onto a few rows and make the likelihood infinite, so its variance in any
/// direction is kept above a floor: a millionth of the variance within k-means clusters, column by
/// column, or down to 10⁻¹² of it where one of them is that tight. Each step maximises under that
/// floor, so the likelihood never falls. By default it keeps the best of 5 runs from k-means starts.
///
/// # Cost
///
/// An iteration costs `O(kd²(n + d))`, or `O(nkd)` with diagonal or spherical covariances, and holds
/// `nk` probabilities.
///
/// # Errors
///
/// Beside those of [any fit](Fit::fit_with):
///
/// - [`Error::Parameter`] if `k`, `restarts` or `max_iter` is 0, `tol` is negative, or a starting
///   mean is the nearest to no row;
/// - [`Error::Length`] or [`Error::Width`] unless a given start has `k` rows as wide as the data;
/// - [`Error::TooFewDistinctRows`] or [`Error::Indistinct`] with fewer than `k` distinct rows;
/// - [`Error::NotConverged`] if a run takes 100,000 iterations and `max_iter` was not set.
///
/// # Example
///
/// ```
/// use mercer_clustering::prelude::*;
///
/// let x = mat![[-1.0], [1.0], [97.0], [103.0]];
/// let model = GaussianMixture::new(2).fit(&x)?;
/// assert!((model.means() - mat![[0.0], [100.0]]).norm_max() < 1e-9);
/// assert!((model.covariances()[1][(0, 0)] - 9.0).abs() < 1e-9);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GaussianMixture {
    search: Search,
    covariance: Covariance,
    tol: f64,
    init: Option<RowMajor>,
}

impl GaussianMixture {
    /// With `k` components, each with a full covariance matrix.
    pub fn new(k: usize) -> Self {
        Self {
            search: Search { restarts: 5, ..Search::new(k) },
            covariance: Covariance::Full,
            tol: 1e-8,
            init: None,
        }
    }

    /// Restricts the covariance matrices.
    pub fn covariance(self, covariance: Covariance) -> Self {
        Self { covariance, ..self }
    }

    /// Stops once an iteration adds less than this to the mean log-likelihood. The default is 10⁻⁸.
    pub fn tol(self, tol: f64) -> Self {
        Self { tol, ..self }
    }

    /// Makes a single run, from the rows that are nearest to each of these `k` points.
    pub fn init<'a>(self, means: impl Into<Rows<'a>>) -> Self {
        Self { init: Some(RowMajor::copy_of(means.into())), ..self }
    }

    crate::search::builders!();

    /// A run's first partition.
    fn start(&self, sample: &Sample<'_>, run: usize) -> Result<Vec<u32>> {
        let narrow =
            |labels: Vec<usize>| labels.into_iter().map(|label| label as u32).collect::<Vec<_>>();
        let seed = random::stream(self.search.seed, run).random();
        let kmeans = KMeans::searching(Search {
            seed,
            restarts: 1,
            stop: Stop::Requested(50),
            ..self.search
        });
        let Some(means) = &self.init else {
            return Ok(narrow(
                kmeans.fit_with(sample.rows(), &(), sample.context())?.predict(sample.rows())?,
            ));
        };
        check::rows("the starting means", means.rows(), sample.rows().width())?;
        check::length("starting means", self.search.k, means.len())?;
        let labels = narrow(NearestCenter::new(means.rows()).labels(sample.rows()));
        match sizes(&labels, means.len()).iter().position(|&size| size == 0) {
            Some(empty) => Err(Error::parameter(
                "the starting mean without rows",
                empty,
                "the nearest to some row",
            )),
            None => Ok(labels),
        }
    }
}

impl Fit for GaussianMixture {
    type Model = GaussianMixtureModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<GaussianMixtureModel> {
        check::non_negative("tol", self.tol)?;
        let sample = Sample::new(x, context)?;
        self.search.check(sample.rows())?;
        let first = self.start(&sample, 0)?;
        let em = Em::new(&sample, self.search.k, self.covariance, &first)?;
        let search = self.search.once_if(self.init.is_some());
        let (components, ending) =
            search.best_run(50 * x.len() * search.k * (x.width() + 8).pow(2), |run| {
                let start = if run == 0 {
                    em.start(&first)?
                } else {
                    em.start(&self.start(&sample, run)?)?
                };
                climb(&em, start, search.stop, self.tol, context.run(run))
            })?;
        GaussianMixtureModel::new(components.sorted(), self.covariance, Some((ending, em.weight())))
    }
}

/// EM: share each row among the components, then refit each component to its shares.
fn climb(
    em: &Em<'_>,
    mut components: Components,
    stop: Stop,
    tol: f64,
    context: Context<'_>,
) -> Result<(Components, Ending)> {
    let (mut likelihood, mut shares) = em.expect(&components)?;
    let (iterations, converged) = stop.iterate(|iteration| {
        components = em.maximise(&shares, Some(&components))?;
        let before = likelihood;
        (likelihood, shares) = em.expect(&components)?;
        context.report(iteration, &|| -likelihood, &[], Some(components.means.view()));
        Ok(tol > 0.0 && likelihood - before < tol * em.weight() || likelihood == before)
    })?;
    Ok((components, Ending { iterations, objective: -likelihood, converged }))
}
