use std::f64::consts::TAU;

use faer::MatRef;
use mercer_core::{Context, Error, Fit, Predict, Result, RowMajor, Rows, Sample, check};
use mercer_linalg_utils::products::projected_norms;
use mercer_linalg_utils::{Factor, Scatter};

/// What the scatter is divided by to estimate a covariance. `n` is the total weight of the rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Divisor {
    /// The maximum-likelihood estimate: biased, but with the smaller mean squared error.
    #[default]
    N,
    /// The unbiased estimate.
    NMinusOne,
}

/// The normal distribution `N(μ, Σ)` that makes the rows most likely, in any dimension: `μ = x̄`
/// and `Σ = Σᵢ (xᵢ − x̄)(xᵢ − x̄)ᵀ / n`.
///
/// Its model predicts log densities.
///
/// # Cost
///
/// `O(nd² + d³)` to fit, and `O(d²)` for each density.
///
/// # Errors
///
/// - [`Error::TooFewRows`] if the divisor is `n − 1` and the total weight is not above 1.
/// - Fitting succeeds when `Σ` is singular, but there is then no density, and `predict` gives
///   [`Error::Singular`], which names the column.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let x = mat![[1.0], [3.0]];
/// assert_eq!(Gaussian::new().fit(&x)?.covariance(), mat![[1.0]]);
/// assert_eq!(Gaussian::new().divisor(Divisor::NMinusOne).fit(&x)?.covariance(), mat![[2.0]]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Gaussian {
    divisor: Divisor,
}

impl Gaussian {
    /// The maximum-likelihood estimator.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the covariance's divisor.
    pub fn divisor(self, divisor: Divisor) -> Self {
        Self { divisor }
    }
}

impl Fit for Gaussian {
    type Model = GaussianModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<GaussianModel> {
        let sample = Sample::deferred(x, context)?;
        check::memory("the covariance and its factors", 4 * x.width(), x.width())?;
        let scatter = Scatter::of(sample.rows(), sample.weights());
        scatter.moments().vouch_for(&sample)?;
        let n = scatter.moments().weight();
        let divisor = match self.divisor {
            Divisor::N => n,
            Divisor::NMinusOne => check::one_less(n)?,
        };
        let covariance = RowMajor::copy_of((&(scatter.matrix() / divisor)).into());
        check::no_overflow("the covariance", covariance.values())?;
        let density = Density::new(&sample, &scatter, divisor);
        Ok(GaussianModel { mean: scatter.moments().mean(), covariance, density })
    }
}

/// A fitted normal distribution. It predicts each row's log density.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GaussianModel {
    mean: Vec<f64>,
    covariance: RowMajor,
    density: Density,
}

impl GaussianModel {
    /// `μ`.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// `Σ`.
    pub fn covariance(&self) -> MatRef<'_, f64> {
        self.covariance.view()
    }
}

impl Predict for GaussianModel {
    type Output = f64;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        let (x, d) = (x.into(), self.mean.len());
        check::queries(x, d)?;
        match &self.density {
            &Density::Singular { column } => Err(Error::Singular { column }),
            Density::Regular { whitening, log_peak } => {
                let square = whitening.width() == d && whitening.len() == d;
                check::intact(square, "its covariance does not match its mean")?;
                let distances = projected_norms(x, &self.mean, whitening.view());
                let densities: Vec<f64> = distances.iter().map(|d| log_peak - d / 2.0).collect();
                check::no_overflow("the log density", &densities)?;
                Ok(densities)
            }
        }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
enum Density {
    /// `log p(x) = log_peak − ‖whitening (x − μ)‖² / 2`.
    Regular {
        whitening: RowMajor,
        log_peak: f64,
    },
    Singular {
        column: usize,
    },
}

impl Density {
    fn new(sample: &Sample<'_>, scatter: &Scatter, divisor: f64) -> Self {
        let (rows, gram) = (sample.rows(), scatter.matrix());
        let root = || Scatter::root(&[rows], sample.weights());
        let factor = Factor::new(gram.as_ref(), &scatter.moments().rounding(rows), 1e-10, root);
        if let Some(column) = factor.dropped().next() {
            return Self::Singular { column };
        }
        let whitening = factor.whitening() * divisor.sqrt();
        let log_scale: f64 = (0..rows.width()).map(|j| whitening[(j, j)].abs().ln()).sum();
        let log_peak = log_scale - rows.width() as f64 / 2.0 * TAU.ln();
        Self::Regular { whitening: RowMajor::copy_of((&whitening).into()), log_peak }
    }
}
