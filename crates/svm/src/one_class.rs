use mercer_core::{Context, Fit, Predict, Result, Rows, Sample};
use mercer_kernels::Kernel;

use crate::machines::{Machines, kernel_getters};
use crate::problem::Bounds;
use crate::settings::{Settings, shared_settings};
use crate::training::Training;
use crate::{Machine, nu};

/// The one-class machine of Schölkopf and others (2001): minimises
/// `½‖w‖² + Σᵢ max(0, −f(xᵢ)) + νnb` over `f(x) = w·φ(x) + b`.
///
/// It parts the rows from the origin of the feature space. At most the share `ν` of them has
/// `f < 0`, and at least that share are support vectors. As in LIBSVM, each `αᵢ` is at most 1 (or
/// the row's weight), and they add up to `νn`.
///
/// # Cost
///
/// That of [`Svc`](crate::Svc).
///
/// # Errors
///
/// - [`Error::Parameter`](crate::Error::Parameter) if `ν` is not above 0 and at most 1, or `tol` or
///   a parameter of the kernel is out of range.
/// - [`Error::Input`](crate::Error::Input) if there is no margin, as when the rows surround the
///   origin under a linear kernel, or if a precomputed matrix is no kernel.
/// - [`Error::NotConverged`](crate::Error::NotConverged) or
///   [`Error::Precision`](crate::Error::Precision) if the margin is too narrow to find.
///
/// # Example
///
/// ```
/// use mercer_svm::prelude::*;
///
/// let x = Mat::from_fn(50, 1, |i, _| i as f64 / 50.0);
/// let model = OneClass::new(Kernel::rbf(1.0)).nu(0.1).fit(&x)?;
/// assert_eq!(model.predict(&mat![[0.5], [3.0]])?, [1, -1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct OneClass {
    settings: Settings,
}

impl OneClass {
    /// LIBSVM's default `ν`.
    const NU: f64 = 0.5;

    /// A machine with `ν = 0.5`.
    pub fn new(kernel: Kernel) -> Self {
        Self { settings: Settings::new(kernel) }.nu(Self::NU)
    }

    /// The greatest share of the training rows, by weight, to leave outside.
    pub fn nu(mut self, nu: f64) -> Self {
        self.settings.nu = Some(nu);
        self
    }

    /// The largest violation of the optimality conditions to accept. The default is 0.001. It is in
    /// the units of `f` as in LIBSVM, or of `b` if that is smaller.
    pub fn tol(mut self, tol: f64) -> Self {
        self.settings.tol = tol;
        self
    }

    shared_settings!();
}

impl Fit for OneClass {
    type Model = OneClassModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<OneClassModel> {
        let (sample, settings) = (Sample::new(x, context)?, &self.settings);
        let (n, nu) = (sample.rows().len(), settings.nu.unwrap_or(Self::NU));
        let bounds =
            |row| Ok(Bounds { lower: 0.0, upper: settings.bound(sample.weights().of(row))? });
        let training = Training { sample: &sample, given: x.len(), balanced: false, context };
        let machines = training.run(settings, &[n], |_| {
            let bounds = (0..n).map(bounds).collect::<Result<_>>()?;
            Ok(((0..n).collect(), nu::problem(nu, bounds, settings.tol)))
        })?;
        Ok(OneClassModel { machines })
    }
}

/// A fitted one-class machine. It predicts 1 for a row like those of the training data, and −1 for
/// an outlier. Training rows on the boundary, as some support vectors are, count as inside.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OneClassModel {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::machines::single"))]
    machines: Machines,
}

impl OneClassModel {
    /// The support vectors, their coefficients and the intercept, which is LIBSVM's `−ρ`.
    pub fn machine(&self) -> &Machine {
        &self.machines.each[0]
    }

    /// The `ν` that it was fitted with.
    pub fn nu(&self) -> f64 {
        self.machines.nu.unwrap_or(OneClass::NU)
    }

    kernel_getters!();

    /// Each row's `f(x)`, which is positive inside the boundary.
    pub fn decision_function<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        self.machines.values(x.into())
    }
}

impl Predict for OneClassModel {
    type Output = i8;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<i8>> {
        let side = |decision: f64| if decision > 0.0 { 1 } else { -1 };
        Ok(self.decision_function(x)?.into_iter().map(side).collect())
    }
}
