//! The parameters that all machines have.

use mercer_core::{Result, check};
use mercer_kernels::Kernel;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) kernel: Kernel,
    /// With a `nu`, it is 1.
    pub(crate) c: f64,
    pub(crate) nu: Option<f64>,
    pub(crate) tol: f64,
    pub(crate) cache_mb: usize,
    pub(crate) landmarks: Option<usize>,
    pub(crate) seed: u64,
}

impl Settings {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self { kernel, c: 1.0, nu: None, tol: 1e-3, cache_mb: 1000, landmarks: None, seed: 0 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::require(self.tol > 0.0 && self.tol < 1.0, "tol", self.tol, "above 0 and below 1")?;
        if let Some(nu) = self.nu {
            check::require(nu > 0.0 && nu <= 1.0, "nu", nu, "above 0 and at most 1")?;
        }
        let Some(count) = self.landmarks else { return Ok(()) };
        check::at_least("the number of landmarks", count, 1)?;
        let computed = !matches!(self.kernel, Kernel::Precomputed);
        check::require(computed, "the kernel", "precomputed", "a formula if there are landmarks")
    }

    /// A row's bound on `α`.
    pub(crate) fn bound(&self, weight: f64) -> Result<f64> {
        let bound = self.c * weight;
        let usable = bound >= 1e-300 && bound.is_finite() == self.c.is_finite();
        check::require(usable, "C times a row's weight", bound, "within the range of f64")?;
        Ok(bound)
    }
}

/// The builder methods that are the same for every estimator with `settings`.
macro_rules! shared_settings {
    () => {
        /// The most memory for stored kernel values, in megabytes. The default is 1000.
        pub fn cache_mb(mut self, megabytes: usize) -> Self {
            self.settings.cache_mb = megabytes;
            self
        }

        /// Approximates the kernel on `M` random rows, as [`Nystroem`](mercer_kernels::Nystroem) does.
        /// Time is then linear in the rows, memory is `O(n + M²)` beside the cache budget, and the
        /// model keeps no other row. A linear kernel has all that already, and stays exact.
        pub fn landmarks(mut self, count: usize) -> Self {
            self.settings.landmarks = Some(count);
            self
        }

        /// Seeds the choice of landmarks. The default is 0.
        pub fn seed(mut self, seed: u64) -> Self {
            self.settings.seed = seed;
            self
        }
    };
}
pub(crate) use shared_settings;
