//! A kernel's features, seen from a few landmark rows.

mod model;
mod moments;

use mercer_core::{Context, Error, Fit, Result, Rows, Sample, check, random, unsupervised_stage};
pub use model::NystroemModel;
pub(crate) use model::UNEXPLAINED;
pub use moments::FeatureMoments;
use rand::seq::index;

use crate::{FeatureSpace, Kernel};

/// The Nyström map: each row's feature vector, projected on the span of those of `M` landmark rows `Z`.
///
/// The dot products of the results are `k(x, Z) k(Z, Z)⁻¹ k(Z, z)`, which is `k(x, z)` itself if either
/// row is a landmark. So a linear method on them approximates its kernel form, in time linear in the rows.
///
/// Landmarks are drawn at random, in proportion to any weights. One that the others explain to 13
/// digits is dropped, so there may be fewer than `M` features.
///
/// # Cost
///
/// Fitting costs `O(M²(M + d))` and `O(M²)` memory. Each row then costs `O(M(M + d))`.
///
/// # Errors
///
/// Beside those of [any fit](Fit::fit_with):
///
/// - [`Error::Parameter`] if there are no landmarks, or the [`Kernel`] is invalid, precomputed, or
///   not positive semi-definite on the landmarks.
///
/// # Example
///
/// ```
/// use mercer_kernels::prelude::*;
///
/// let x = Mat::from_fn(200, 1, |i, _| i as f64 / 100.0);
/// let features = Nystroem::new(Kernel::rbf(1.0), 20).fit(&x)?.transform(&x)?;
/// let exact = Kernel::rbf(1.0).gram(&x)?;
/// assert!((&features * features.transpose() - exact).norm_max() < 1e-6);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Nystroem {
    kernel: Kernel,
    landmarks: usize,
    seed: u64,
}

impl Nystroem {
    /// With this many landmarks, or with every row if there are no more.
    pub fn new(kernel: Kernel, landmarks: usize) -> Self {
        Self { kernel, landmarks, seed: 0 }
    }

    /// Seeds the choice of landmarks. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl Fit for Nystroem {
    type Model = NystroemModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<NystroemModel> {
        let sample = Sample::new(x, context)?;
        let space = FeatureSpace::at_zero(&self.kernel, sample.rows(), sample.weights())?;
        NystroemModel::draw(&space, &sample, self.landmarks, self.seed)
    }
}

unsupervised_stage!(Nystroem);

impl NystroemModel {
    /// For estimators: the map on `count` random rows of a sample, in a space of their choosing.
    pub fn draw(
        space: &FeatureSpace,
        sample: &Sample<'_>,
        count: usize,
        seed: u64,
    ) -> Result<Self> {
        check::at_least("the number of landmarks", count, 1)?;
        let (rows, rng) = (sample.rows(), &mut random::stream(seed, usize::MAX));
        let count = count.min(rows.len());
        check::memory("the landmarks' kernel matrices", 6 * count, count)?;
        let mut chosen = match sample.weights().0 {
            None => index::sample(rng, rows.len(), count),
            Some(weights) => index::sample_weighted(rng, rows.len(), |row| weights[row], count)
                .map_err(|_| Error::Overflow("a weight"))?,
        }
        .into_vec();
        chosen.sort_unstable();
        Self::spanning(space, rows.pick(&chosen))
    }
}
