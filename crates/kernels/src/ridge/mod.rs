//! Ridge regression in a kernel's feature space.

mod exact;
mod landmarks;

use faer::{Mat, MatRef};
use mercer_core::{Context, Error, Fit, Predict, Real, Result, Rows, Sample, Weights, check};
use mercer_linalg_utils::{Moments, dense};

use crate::copies::Copies;
use crate::nystroem::UNEXPLAINED;
use crate::{Expansion, FeatureSpace, Kernel, NystroemModel};

/// Kernel ridge regression: `ȳ + f(x)`, where `f` minimises `Σᵢ wᵢ (yᵢ − ȳ − f(xᵢ))² + λ‖f‖²` in the
/// kernel's feature space.
///
/// Then `f(x) = Σᵢ aᵢ k(x, xᵢ)`, and without weights `(K + λI) a = y − ȳ`. [`Self::best_of`] chooses `λ`
/// by leave-one-out, and several targets share one factorisation.
///
/// # Cost
///
/// The exact fit costs `n³/6` multiply-adds and `2n²` bytes, or twice the bytes where `λ` is so small
/// that single precision cannot lead to the answer. Among several penalties, each costs `n³/3` and
/// `4n²` bytes. With at least `n/4` columns, it also keeps kernel values: `4n²` bytes more, up to
/// 1 GB. On `M` [landmarks](Self::landmarks) a fit costs `O(nM²)`, and `O(M²)` memory.
///
/// # Errors
///
/// Beside those of [any fit](Fit::fit_with):
///
/// - [`Error::Parameter`] if a `λ` is negative, every `λ` is lost in the rounding of the kernel's
///   values, there are no penalties or no landmarks, or the [`Kernel`] is invalid or precomputed;
/// - [`Error::TooFewRows`] if a penalty is to be chosen from a single row.
///
/// # Example
///
/// ```
/// use mercer_kernels::prelude::*;
///
/// let x = Mat::from_fn(500, 1, |i, _| i as f64 / 100.0);
/// let y: Vec<f64> = x.col(0).iter().map(|x| x.sin()).collect();
/// let ridge = KernelRidge::best_of(Kernel::rbf(1.0), &[1e-4, 1.0]);
/// let model = ridge.landmarks(30).fit(&x, &y)?;
/// assert_eq!(model.lambda(), 1e-4);
/// assert!((model.predict(&mat![[2.0]])?[0] - 2f64.sin()).abs() < 1e-3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KernelRidge {
    kernel: Kernel,
    lambdas: Vec<f64>,
    landmarks: Option<usize>,
    seed: u64,
}

impl KernelRidge {
    /// With this penalty.
    pub fn new(kernel: Kernel, lambda: f64) -> Self {
        Self::best_of(kernel, &[lambda])
    }

    /// With the penalty whose leave-one-out error is least; of equals, the first. Each target gets
    /// its own. The errors are exact: `ȳ` too is taken without the row, though `gamma` and any
    /// landmarks stay as they are. Copies of a row become one row of their summed weight, and are left
    /// out together, unless some of them have other targets.
    pub fn best_of(kernel: Kernel, lambdas: &[f64]) -> Self {
        Self { kernel, lambdas: lambdas.to_vec(), landmarks: None, seed: 0 }
    }

    /// Confines `f` to the span of this many random rows; see [`Nystroem`](crate::Nystroem).
    pub fn landmarks(self, count: usize) -> Self {
        Self { landmarks: Some(count), ..self }
    }

    /// Seeds the choice of landmarks. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn fit_targets(&self, sample: &Sample<'_>, y: Rows<'_>) -> Result<Vec<KernelRidgeModel>> {
        check::at_least("the number of penalties", self.lambdas.len(), 1)?;
        self.lambdas.iter().try_for_each(|&lambda| check::non_negative("lambda", lambda))?;
        if self.lambdas.len() > 1 {
            let rows = sample.rows();
            let (distinct, weights) = Copies::of(rows).merged(y, sample.weights());
            if (2..rows.len()).contains(&distinct.len()) {
                let merged =
                    Sample::new(rows.pick(&distinct), Context::default().weights(&weights))?;
                return self.fit_path(&merged, y.pick(&distinct));
            }
        }
        self.fit_path(sample, y)
    }

    /// Fits at every penalty, and keeps each target's best.
    fn fit_path(&self, sample: &Sample<'_>, y: Rows<'_>) -> Result<Vec<KernelRidgeModel>> {
        let (rows, weights) = (sample.rows(), sample.weights());
        let space = FeatureSpace::at_zero(&self.kernel, rows, weights)?;
        let (moments, validated) = (Moments::of(y, weights), self.lambdas.len() > 1);
        if validated && rows.len() == 1 {
            return Err(Error::TooFewRows { what: "leaving one out", more_than: 1, found: 1.0 });
        }
        let means = moments.mean();
        let target = |i, j| if j < y.width() { y.value(i, j) - means[j] } else { 1.0 };
        let targets = Mat::from_fn(rows.len(), y.width() + usize::from(validated), target);
        let problem = Problem { rows, weights, targets, weight: moments.weight(), validated };
        let path = match self.landmarks {
            None => exact::path(&problem, &space, &self.lambdas)?,
            Some(count) => {
                let map = NystroemModel::draw(&space, sample, count, self.seed)?;
                // What a dropped landmark had of its own must be something that the penalty ignores.
                let complete = map.landmarks().nrows() == count.min(rows.len());
                let least =
                    if complete { 0.0 } else { 10.0 * UNEXPLAINED * space.trace(rows, weights)? };
                let lambdas = self.lambdas.iter().copied().filter(|&lambda| lambda >= least);
                landmarks::path(&problem, &map, &Vec::from_iter(lambdas))?
            }
        };
        let model = |(target, &mean): (usize, &f64)| {
            let error = |point: &PathPoint| point.errors.get(target).copied();
            let usable = path.iter().filter(|point| error(point).is_none_or(f64::is_finite));
            let best =
                usable.reduce(|best, next| if error(next) < error(best) { next } else { best });
            let best = best.ok_or_else(|| self.too_small())?;
            let coefficients = best.functions.coefficients().subcols(target, 1);
            check::no_overflow("a coefficient", &[coefficients.norm_l1()])?;
            let function = Expansion::new(&space, best.functions.rows().into(), coefficients);
            Ok(KernelRidgeModel {
                function: function.at_levels(vec![mean]),
                lambda: best.lambda,
                leave_one_out_error: error(best),
            })
        };
        means.iter().enumerate().map(model).collect()
    }

    fn too_small(&self) -> Error {
        Error::parameter(
            "lambda",
            format_args!("{:?}", self.lambdas.iter().copied().fold(0.0, f64::max)),
            "larger: this kernel's matrix is singular within rounding, or indefinite (if the \
             columns are large or far from zero, scale them)",
        )
    }
}

struct Problem<'a> {
    rows: Rows<'a>,
    weights: Weights<'a>,
    weight: f64,
    /// Less their means. If leave-one-out errors are wanted, a column of ones follows.
    targets: Mat<f64>,
    validated: bool,
}

impl Problem<'_> {
    /// A target's mean over the other rows. A row with most of the weight cannot be taken off the total.
    fn mean_without(&self, row: usize, target: usize) -> f64 {
        let weight = self.weights.of(row);
        if weight <= self.weight / 2.0 {
            return -self.targets[(row, target)] * (weight / (self.weight - weight));
        }
        let others = || (0..self.rows.len()).filter(|&other| other != row);
        let rest: f64 = others().map(|other| self.weights.of(other)).sum();
        others().map(|other| self.weights.of(other) / rest * self.targets[(other, target)]).sum()
    }

    /// Adds a row's share of each target's leave-one-out error, given the residuals of each column
    /// when fitted without that row. Leaving it out moves the mean, which moves every target alike.
    fn add_errors(&self, row: usize, residual: impl Fn(usize) -> f64, errors: &mut [f64]) {
        let (weight, of_ones) = (self.weights.of(row), residual(errors.len()));
        for (target, error) in errors.iter_mut().enumerate() {
            let shift = self.mean_without(row, target);
            *error += weight / self.weight * (residual(target) - shift * of_ones).powi(2);
        }
    }
}

/// The fit of every target at a penalty that is large enough to have one.
struct PathPoint {
    lambda: f64,
    functions: Expansion,
    /// Empty unless they are wanted.
    errors: Vec<f64>,
}

impl<T: Real> Fit<[T]> for KernelRidge {
    type Model = KernelRidgeModel;

    fn fit_with(&self, x: Rows<'_>, y: &[T], context: Context<'_>) -> Result<KernelRidgeModel> {
        let sample = Sample::new(x, context)?;
        Ok(self.fit_targets(&sample, dense::column(&sample.targets(y)?).into())?.remove(0))
    }
}

impl Fit<Mat<f64>> for KernelRidge {
    type Model = Vec<KernelRidgeModel>;

    fn fit_with(&self, x: Rows<'_>, y: &Mat<f64>, context: Context<'_>) -> Result<Self::Model> {
        let sample = Sample::new(x, context)?;
        self.fit_targets(&sample, sample.target_rows(y.into())?.rows())
    }
}

/// A kernel ridge fit. It holds its landmarks, or else all its training rows.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KernelRidgeModel {
    function: Expansion,
    lambda: f64,
    leave_one_out_error: Option<f64>,
}

impl KernelRidgeModel {
    /// The kernel, with the `gamma` that was used.
    pub fn kernel(&self) -> &Kernel {
        self.function.kernel()
    }

    /// The landmarks, or the training rows of positive weight.
    pub fn rows(&self) -> MatRef<'_, f64> {
        self.function.rows()
    }

    /// A column with the `a` of each of those.
    pub fn coefficients(&self) -> MatRef<'_, f64> {
        self.function.coefficients()
    }

    /// The penalty.
    pub fn lambda(&self) -> f64 {
        self.lambda
    }

    /// The weighted mean squared error of predicting each whole row from the others. `None` after a
    /// fit with a single penalty.
    pub fn leave_one_out_error(&self) -> Option<f64> {
        self.leave_one_out_error
    }
}

impl Predict for KernelRidgeModel {
    type Output = f64;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        Ok(self.function.evaluate(x.into())?.col_as_slice(0).to_vec())
    }
}
