use std::fmt;
use std::sync::Arc;

use faer::Mat;
use mercer_core::{Error, Result, Rows, Weights, check};
use mercer_linalg_utils::Moments;

use crate::FeatureSpace;

const HIGHEST_DEGREE: u32 = 100;

/// A similarity between rows that is a dot product in some feature space.
///
/// A `gamma` of `None` is chosen from the training data, as 1 / the sum of the column variances.
/// The default is the RBF kernel with that choice.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[allow(missing_docs, reason = "each formula documents its fields")]
pub enum Kernel {
    /// `x·z`.
    Linear,
    /// `(gamma x·z + coef0)^degree`. It is positive semi-definite if `coef0 ≥ 0`.
    Polynomial { degree: u32, gamma: Option<f64>, coef0: f64 },
    /// `exp(−gamma ‖x − z‖²)`.
    Rbf { gamma: Option<f64> },
    /// `exp(−gamma ‖x − z‖₁)`.
    Laplacian { gamma: Option<f64> },
    /// The data is the kernel's values: to fit, the symmetric `n × n` matrix among the training rows,
    /// and to predict, a column for each of those rows. Only support vector machines take it.
    Precomputed,
    /// Your own function. Saving a model that holds one is an error.
    #[cfg_attr(feature = "serde", serde(skip))]
    Custom(KernelFunction),
}

type Function = dyn Fn(&[f64], &[f64]) -> f64 + Send + Sync;

/// The function inside [`Kernel::Custom`].
#[derive(Clone)]
pub struct KernelFunction(pub(crate) Arc<Function>);

impl fmt::Debug for KernelFunction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("KernelFunction")
    }
}

impl Default for Kernel {
    fn default() -> Self {
        Self::rbf(None)
    }
}

impl Kernel {
    /// `x·z`.
    pub fn linear() -> Self {
        Self::Linear
    }

    /// `(gamma x·z + coef0)^degree`, with a degree from 1 to 100.
    pub fn polynomial(degree: u32, gamma: impl Into<Option<f64>>, coef0: f64) -> Self {
        Self::Polynomial { degree, gamma: gamma.into(), coef0 }
    }

    /// `exp(−gamma ‖x − z‖²)`.
    pub fn rbf(gamma: impl Into<Option<f64>>) -> Self {
        Self::Rbf { gamma: gamma.into() }
    }

    /// `exp(−gamma ‖x − z‖₁)`.
    pub fn laplacian(gamma: impl Into<Option<f64>>) -> Self {
        Self::Laplacian { gamma: gamma.into() }
    }

    /// Your own function of two rows, which should be symmetric and positive semi-definite.
    pub fn custom(function: impl Fn(&[f64], &[f64]) -> f64 + Send + Sync + 'static) -> Self {
        Self::Custom(KernelFunction(Arc::new(function)))
    }

    /// The kernel's `gamma`, if it has one and it has been chosen.
    pub fn gamma(&self) -> Option<f64> {
        self.gamma_slot().flatten()
    }

    /// For methods that measure lengths in feature space, refuses a formula that has none.
    pub fn check_distances(&self) -> Result<()> {
        let Self::Polynomial { degree: 2.., coef0, .. } = *self else { return Ok(()) };
        check::require(coef0 >= 0.0, "coef0", coef0, "at least 0, or there are no distances")
    }

    pub(crate) fn is_custom(&self) -> bool {
        matches!(self, Self::Custom(_))
    }

    /// The matrix of `k(xᵢ, zⱼ)`. An open `gamma` is chosen from `z`.
    pub fn matrix<'a>(&self, x: impl Into<Rows<'a>>, z: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let (x, z) = (x.into(), z.into());
        check::pair(x, z)?;
        FeatureSpace::at_zero(self, z, Weights::default())?.matrix(x, z)
    }

    /// The Gram matrix of `k(xᵢ, xⱼ)`, exactly symmetric.
    pub fn gram<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let x = x.into();
        let mut gram = self.matrix(x, x)?;
        for j in 0..x.len() {
            (0..j).for_each(|i| gram[(i, j)] = gram[(j, i)]);
        }
        Ok(gram)
    }

    /// This kernel, checked, with an open `gamma` chosen from the rows.
    pub(crate) fn settled(&self, rows: Rows<'_>, weights: Weights<'_>) -> Result<Self> {
        let mut kernel = self.clone();
        if let Self::Polynomial { gamma: gamma @ None, .. }
        | Self::Rbf { gamma: gamma @ None }
        | Self::Laplacian { gamma: gamma @ None } = &mut kernel
        {
            let variance = Moments::of(rows, weights).total_variance();
            // Identical rows have no scale, and any gamma serves them equally well.
            let chosen = if variance > 0.0 { variance.recip() } else { 1.0 };
            *gamma = Some(
                Some(chosen)
                    .filter(|gamma| gamma.is_normal())
                    .ok_or(Error::Overflow("the default gamma"))?,
            );
        }
        kernel.check()?;
        Ok(kernel)
    }

    /// Checks that the parameters are all there and make sense.
    pub(crate) fn check(&self) -> Result<()> {
        let computable = !matches!(self, Self::Precomputed);
        let requirement = "a formula; only support vector machines take a precomputed one";
        check::require(computable, "the kernel", "precomputed", requirement)?;
        if let Self::Polynomial { degree, coef0, .. } = *self {
            let range = format_args!("from 1 to {HIGHEST_DEGREE}");
            check::require((1..=HIGHEST_DEGREE).contains(&degree), "degree", degree, range)?;
            check::require(coef0.is_finite(), "coef0", coef0, "finite")?;
        }
        match self.gamma_slot() {
            Some(Some(gamma)) => check::positive("gamma", gamma),
            Some(None) => {
                Err(Error::parameter("gamma", "open", "given, with no data to choose it"))
            }
            None => Ok(()),
        }
    }

    fn gamma_slot(&self) -> Option<Option<f64>> {
        match *self {
            Self::Polynomial { gamma, .. } | Self::Rbf { gamma } | Self::Laplacian { gamma } => {
                Some(gamma)
            }
            Self::Linear | Self::Precomputed | Self::Custom(_) => None,
        }
    }
}
