use mercer_core::{Context, Fit, Predict, Real, Result, Rows, Sample, check};
use mercer_kernels::Kernel;

use crate::Machine;
use crate::machines::{Machines, kernel_getters};
use crate::problem::{Bounds, Problem, Totals, median};
use crate::settings::{Settings, shared_settings};
use crate::training::Training;

/// Support vector regression: minimises `½‖w‖² + C Σᵢ max(0, |yᵢ − f(xᵢ)| − ε)` over
/// `f(x) = w·φ(x) + b`.
///
/// `C` and `ε` are both in the units of the targets.
///
/// # Cost
///
/// That of [`Svc`](crate::Svc).
///
/// # Errors
///
/// - [`Error::Parameter`](crate::Error::Parameter) if `C` is not finite and above 0, `ε` is
///   negative, or `tol` or a parameter of the kernel is out of range.
/// - [`Error::Input`](crate::Error::Input) if a precomputed matrix is no kernel.
/// - [`Error::Precision`](crate::Error::Precision) if `C` is so large that rounding would swamp the
///   predictions, and [`Error::NotConverged`](crate::Error::NotConverged) if every solver stalls.
///
/// # Example
///
/// ```
/// use mercer_svm::prelude::*;
///
/// // The flattest line within 0.5 of each target.
/// let model = Svr::new(Kernel::linear()).epsilon(0.5).fit(&mat![[0.0], [2.0]], &[0.0, 2.0])?;
/// assert!((model.predict(&mat![[4.0]])?[0] - 2.5).abs() < 1e-9);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Svr {
    settings: Settings,
    epsilon: f64,
}

impl Svr {
    /// A regressor with `C = 1` and `ε = 0.1`.
    pub fn new(kernel: Kernel) -> Self {
        Self { settings: Settings::new(kernel), epsilon: 0.1 }
    }

    /// The price of a unit of error beyond `ε`, which must be finite.
    pub fn c(mut self, c: f64) -> Self {
        self.settings.c = c;
        self
    }

    /// The error that costs nothing, in the targets' units.
    pub fn epsilon(self, epsilon: f64) -> Self {
        Self { epsilon, ..self }
    }

    /// The largest violation of the optimality conditions to accept. The default is 0.001. It is in
    /// the targets' units as in LIBSVM, or in their typical spread or the range of `f` if smaller.
    pub fn tol(mut self, tol: f64) -> Self {
        self.settings.tol = tol;
        self
    }

    shared_settings!();

    fn fit_targets(&self, training: &Training<'_>, y: &[f64]) -> Result<SvrModel> {
        check::positive("C", self.settings.c)?;
        check::non_negative("epsilon", self.epsilon)?;
        let (n, weights) = (y.len(), training.sample.weights());
        let (center, scale) = center_and_spread(y);
        let mut machines = training.run(&self.settings, &[n], |_| {
            let bounds = (0..n).map(|row| {
                self.settings.bound(weights.of(row)).map(|upper| Bounds { lower: -upper, upper })
            });
            let targets = y.iter().map(|target| target - center).collect();
            let (bounds, tolerance) =
                (bounds.collect::<Result<_>>()?, self.settings.tol * scale.min(1.0));
            let problem = Problem {
                epsilon: self.epsilon,
                scale,
                ..Problem::new(targets, bounds, Totals::Zero, tolerance)
            };
            Ok(((0..n).collect(), problem))
        })?;
        machines.offsets[0] += center;
        machines.each[0].intercept += center;
        Ok(SvrModel { machines })
    }
}

/// The targets' median, and a spread that a few wild ones cannot inflate: their median distance
/// from it, among those that differ from it.
fn center_and_spread(y: &[f64]) -> (f64, f64) {
    let center = median(y.iter().copied()).unwrap_or(0.0);
    let distances =
        y.iter().map(|target| (target - center).abs()).filter(|distance| distance.is_normal());
    (center, median(distances).unwrap_or(1.0))
}

impl<T: Real> Fit<[T]> for Svr {
    type Model = SvrModel;

    fn fit_with(&self, x: Rows<'_>, y: &[T], context: Context<'_>) -> Result<SvrModel> {
        let sample = Sample::new(x, context)?;
        let training = Training { sample: &sample, given: x.len(), balanced: true, context };
        self.fit_targets(&training, &sample.targets(y)?)
    }
}

/// A fitted regressor.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SvrModel {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::machines::single"))]
    machines: Machines,
}

impl SvrModel {
    /// The support vectors, their coefficients and the intercept.
    pub fn machine(&self) -> &Machine {
        &self.machines.each[0]
    }

    kernel_getters!();
}

impl Predict for SvrModel {
    type Output = f64;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        self.machines.values(x.into())
    }
}
