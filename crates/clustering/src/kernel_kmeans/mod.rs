//! k-means in a kernel's feature space.

mod explicit;
mod inertia;
mod landmarks;
mod model;
mod partition;

use landmarks::Projected;
use mercer_core::{Context, Ending, Error, Fit, Result, Rows, Sample, Stop, check, random};
use mercer_kernels::{Kernel, NystroemModel};
pub use model::KernelKMeansModel;
use model::Means;
use partition::{Features, Partition};

use crate::labels::starting_labels;
use crate::search::Search;
use crate::seeding;

/// Finds `k` clusters with a locally least inertia `Σᵢ wᵢ ‖φ(xᵢ) − μ(i)‖²` in a kernel's feature
/// space, where `μ(i)` is the mean of row `i`'s cluster.
///
/// The features `φ` need not be formed. Without weights, the squared distance from a row to the
/// mean of a cluster `C` is
///
/// `k(x, x) − 2/|C| Σⱼ k(x, xⱼ) + 1/|C|² Σⱼ Σₗ k(xⱼ, xₗ)`, with `j` and `l` in `C`.
///
/// By default it keeps the best of 10 runs from k-means++ starts in the feature space, each until no
/// row changes cluster. No cluster is ever empty. An observer sees each iteration's labels.
///
/// # Cost
///
/// A run computes `n²` kernel values, and `n` more each time a row changes cluster. It holds `nk`
/// sums and no `n × n` matrix. On `M` [landmarks](Self::landmarks), a run computes `2nM` values, and
/// `M` more for each row near a border in each iteration.
///
/// # Errors
///
/// Beside those of [any fit](Fit::fit_with):
///
/// - [`Error::Parameter`] if `k`, `restarts` or `max_iter` is 0, there are no landmarks, or the
///   [`Kernel`] is invalid, precomputed, or has a negative `coef0` above degree 1;
/// - [`Error::Length`] or [`Error::Entry`] unless a given start has a cluster below `k` for each
///   row;
/// - [`Error::TooFewDistinctRows`] or [`Error::Indistinct`] with fewer than `k` distinct rows that
///   the kernel tells apart;
/// - [`Error::NotConverged`] if a run takes 100,000 iterations and `max_iter` was not set.
///
/// # Example
///
/// ```
/// use mercer_clustering::prelude::*;
///
/// // Under (x·z)², a row and its opposite coincide.
/// let x = mat![[-5.0], [-1.0], [1.0], [5.0]];
/// let model = KernelKMeans::new(2, Kernel::polynomial(2, 1.0, 0.0)).fit(&x)?;
/// assert_eq!(adjusted_rand_index(model.labels(), &[0, 1, 1, 0])?, 1.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KernelKMeans {
    search: Search,
    kernel: Kernel,
    init_labels: Option<Vec<usize>>,
    landmarks: Option<usize>,
}

impl KernelKMeans {
    /// Looks for `k` clusters. The kernel must be positive semi-definite.
    pub fn new(k: usize, kernel: Kernel) -> Self {
        Self { search: Search::new(k), kernel, init_labels: None, landmarks: None }
    }

    crate::search::builders!();

    /// Confines the centres to the span of this many random rows. The inertia is still the true
    /// one about those centres, so it compares with the exact method's.
    pub fn landmarks(self, count: usize) -> Self {
        Self { landmarks: Some(count), ..self }
    }

    /// Makes a single run, from a cluster below `k` for each row.
    pub fn init_labels(self, labels: &[usize]) -> Self {
        Self { init_labels: Some(labels.to_vec()), ..self }
    }
}

impl Fit for KernelKMeans {
    type Model = KernelKMeansModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<KernelKMeansModel> {
        let sample = Sample::new(x, context)?;
        self.search.check(sample.rows())?;
        let Search { k, seed, stop, .. } = self.search;
        let features = Features::new(&self.kernel, &sample)?;
        let draw = |count| NystroemModel::draw(&features.space, &sample, count, seed);
        let map = self.landmarks.map(draw).transpose()?;
        let span = self.landmarks.unwrap_or(usize::MAX).min(x.len());
        let descend = |run, labels| {
            let mut clusters: Box<dyn Clusters> = match &map {
                Some(map) => Box::new(Projected::new(&features, map, k, labels)?),
                None => Box::new(Partition::new(&features, k, labels)?),
            };
            let ending = lloyd(clusters.as_mut(), stop, context.run(run))?;
            Ok((KernelKMeansModel::new(&features.space, clusters.as_ref(), ending), ending))
        };

        let start = self
            .init_labels
            .as_ref()
            .map(|labels| starting_labels(&sample, labels, k))
            .transpose()?;
        let cost = x.len() * (span + 64) * (x.width() + 32);
        let outcome = self.search.once_if(start.is_some()).best_run(cost, |run| match &start {
            Some(labels) => descend(run, labels.clone()),
            None => descend(
                run,
                seeding::plus_plus(&features, k, &mut random::stream(seed, run))?.labels,
            ),
        });
        // Distances from kernel values cancel when they are tiny beside the features' lengths.
        let blurred = match &outcome {
            Ok((_, ending)) => features.blurs(ending.objective),
            Err(error) => matches!(error, Error::Indistinct { .. }),
        };
        let model = match blurred
            .then(|| explicit::fit(&features, self.search, start.as_deref()))
            .flatten()
        {
            Some(model) => model?,
            None => outcome?.0,
        };
        model.label_rows_left_out(&sample, x)
    }
}

/// A cluster for each row, with the means implicit in them.
trait Clusters {
    /// Moves every row to the cluster with the nearest mean, and gives how many moved.
    fn reassign(&mut self) -> Result<usize>;
    fn inertia(&self) -> Result<f64>;
    fn labels(&self) -> &[u32];
    fn means(&self) -> Means;
}

/// Lloyd's iteration. The means are implicit in the labels, so one step both assigns and averages.
fn lloyd(clusters: &mut dyn Clusters, stop: Stop, context: Context<'_>) -> Result<Ending> {
    let (iterations, converged) = stop.iterate(|iteration| {
        let moved = clusters.reassign()?;
        let inertia = || clusters.inertia().unwrap_or(f64::INFINITY);
        context.report(iteration, &inertia, clusters.labels(), None);
        Ok(moved == 0)
    })?;
    let objective = clusters.inertia()?;
    check::no_overflow("the inertia", &[objective])?;
    Ok(Ending { iterations, objective, converged })
}
