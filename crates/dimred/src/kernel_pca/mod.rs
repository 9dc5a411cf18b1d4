//! Principal components in a kernel's feature space.

mod exact;
mod landmarks;
mod model;

use faer::{Mat, MatRef};
use mercer_core::{Context, Error, Fit, Result, Rows, Sample, check, unsupervised_stage};
use mercer_kernels::{Expansion, FeatureSpace, Kernel, NystroemModel};
use mercer_linalg_utils::dense::{self, Spectrum};
use mercer_linalg_utils::products::combine;
use mercer_linalg_utils::{Moments, leading_eigen};

pub use self::model::KernelPcaModel;
use crate::components::points_backwards;

/// With a smaller share of the features' squared lengths, even the first component has few digits.
const FAINTEST: f64 = 1e-9;

/// Kernel PCA: the directions in feature space along which the centred `φ(xᵢ)` vary most.
///
/// Variances have the divisor `n − 1`, and with a linear kernel everything equals
/// [`Pca`](crate::Pca). With others, a component's sign makes its largest score positive, among the
/// training rows or the landmarks. A component with no more variance than rounding could give has
/// scores of 0. The kernel must be positive semi-definite.
///
/// # Cost
///
/// The exact fit takes about ten passes over the `n²/2` kernel values for a few components, and
/// holds at most a gigabyte of them. Many components, or nearly equal variances, take more passes
/// and up to several `n × n` matrices. On `M` [landmarks](Self::landmarks) it takes `nM²/2`
/// multiply-adds and `O(M²)` memory.
///
/// # Errors
///
/// - [`Error::Parameter`] if the number of components is not from 1 to that of the rows or
///   landmarks, a parameter of the kernel is out of range, or a component to whiten has no
///   variance.
/// - [`Error::Precision`] if the first component has under 10⁻⁹ of `Σ k(xᵢ, xᵢ)`.
/// - [`Error::TooFewRows`] if the total weight is not above 1.
///
/// # Example
///
/// ```
/// use mercer_dimred::prelude::*;
///
/// // Under (x·z)², the one direction there is measures x².
/// let x = mat![[-2.0], [-1.0], [1.0], [2.0]];
/// let model = KernelPca::new(1, Kernel::polynomial(2, 1.0, 0.0)).fit(&x)?;
/// assert!((model.explained_variance()[0] - 3.0).abs() < 1e-12);
/// assert!((model.transform(&mat![[3.0]])?[(0, 0)] - (9.0 - 2.5)).abs() < 1e-12);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KernelPca {
    components: usize,
    kernel: Kernel,
    whiten: bool,
    landmarks: Option<usize>,
    seed: u64,
}

impl KernelPca {
    /// Keeps this many components.
    pub fn new(components: usize, kernel: Kernel) -> Self {
        Self { components, kernel, whiten: false, landmarks: None, seed: 0 }
    }

    /// Whether to scale each score to variance 1. A component with no variance is then an error.
    pub fn whiten(self, whiten: bool) -> Self {
        Self { whiten, ..self }
    }

    /// Confines the directions to the span of this many random rows.
    pub fn landmarks(self, count: usize) -> Self {
        Self { landmarks: Some(count), ..self }
    }

    /// Seeds the choice of landmarks. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// The directions that have variance, as either solver finds them.
struct Axes {
    /// The scatter along each.
    squares: Vec<f64>,
    /// The scores along each, from the mean.
    functions: Expansion,
    /// Their values at the expansion's own rows.
    scores: Mat<f64>,
    /// The mean's coefficients over the same rows, and its squared length.
    mean: Vec<f64>,
    mean_length: f64,
}

impl Fit for KernelPca {
    type Model = KernelPcaModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<KernelPcaModel> {
        let sample = Sample::new(x, context)?;
        let (rows, weights, count) = (sample.rows(), sample.weights(), self.components);
        let most = rows.len().min(self.landmarks.unwrap_or(usize::MAX).max(1));
        let range = format_args!("from 1 to {most}, the number of rows or of landmarks");
        check::require((1..=most).contains(&count), "the number of components", count, range)?;
        let weight = (0..rows.len()).map(|row| weights.of(row)).sum();
        let divisor = check::one_less(weight)?;
        self.kernel.check_distances()?;
        // Centring cancels a constant, which would only distort the squared lengths.
        let kernel = match self.kernel {
            Kernel::Polynomial { degree: 1, gamma, coef0 } if coef0.is_finite() && coef0 < 0.0 => {
                Kernel::polynomial(1, gamma, 0.0)
            }
            _ => self.kernel.clone(),
        };
        let space = FeatureSpace::new(&kernel, rows, weights)?;
        let trace = space.trace(rows, weights)?;
        let Axes { squares, functions, scores, mean, mean_length } = match self.landmarks {
            None => exact::axes(&space, &sample, count, trace)?,
            Some(landmarks) => {
                let map = NystroemModel::draw(&space, &sample, landmarks, self.seed)?;
                landmarks::axes(&map, &sample, count, trace)?
            }
        };
        if squares[0] < FAINTEST * trace && Moments::of(rows, weights).total_variance() > 0.0 {
            return Err(Error::Precision("the components"));
        }
        let real = squares.iter().take_while(|&&squares| squares > 0.0).count();
        let limit = format_args!("at most {real} to whiten, as the others have no variance");
        check::require(!self.whiten || real == count, "the number of components", count, limit)?;

        let variances: Vec<f64> = squares.iter().map(|squares| squares / divisor).collect();
        let (basis, coefficients) = (Rows::from(functions.rows()), functions.coefficients());
        let factor = |j: usize| {
            let backwards = match self.kernel {
                Kernel::Linear => {
                    let column: Vec<f64> = coefficients.col(j).iter().copied().collect();
                    points_backwards(&combine(basis, space.origin(), &column))
                }
                _ => points_backwards(scores.col_as_slice(j)),
            };
            let size = if self.whiten { variances[j].sqrt().recip() } else { 1.0 };
            if backwards { -size } else { size }
        };
        let factors: Vec<f64> = (0..count).map(factor).collect();
        Ok(KernelPcaModel {
            components: functions.scaled(&factors),
            mean,
            mean_level: -mean_length / 2.0,
            whiten: self.whiten,
            variances,
            total_variance: (trace - weight * mean_length).max(squares.iter().sum()) / divisor,
        })
    }
}

unsupervised_stage!(KernelPca);

/// The `count` greatest eigenpairs of a scatter matrix, which is given both as a product and whole.
/// Those that are lost in the rounding of values with this `trace`, or do not exist, are zeros.
fn greatest(
    (size, count): (usize, usize),
    trace: f64,
    times: impl Fn(MatRef<'_, f64>) -> Result<Mat<f64>>,
    whole: impl FnOnce() -> Result<Mat<f64>>,
) -> Result<Spectrum> {
    let noise = 16.0 * f64::EPSILON * trace;
    let found = match leading_eigen(size, count, noise, times)? {
        Some(spectrum) => spectrum,
        None => dense::symmetric_eigen(whole()?.as_ref())?,
    };
    let real = found.values.iter().take(count).take_while(|&&value| value > 16.0 * noise).count();
    let Spectrum { mut values, mut vectors } = found.truncated(real);
    values.resize(count, 0.0);
    vectors.resize_with(size, count, |_, _| 0.0);
    Ok(Spectrum { values, vectors })
}
