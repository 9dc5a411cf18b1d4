//! Kernels `k(x, z) = ⟨φ(x), φ(z)⟩`: their matrices, their weighted sums, and `φ` itself,
//! exact or on landmarks; kernel ridge regression; and the density estimate and the smoothers of the Gaussian kernel.
//!
//! ```
//! use mercer_kernels::prelude::*;
//!
//! let x = mat![[1.0, 2.0], [3.0, -1.0]];
//! let kernel = Kernel::polynomial(2, 1.0, 0.0);
//! let features = FeatureMap::new(&kernel, 2)?.transform(&x)?;
//! assert!((kernel.gram(&x)? - &features * features.transpose()).norm_max() < 1e-12);
//! # Ok::<(), Error>(())
//! ```

mod expansion;
mod feature_map;
mod gram;
mod gram_factor;
mod kernel;
mod nystroem;
mod prepared;
mod ridge;
mod smoothing;
mod space;
mod sums;

pub use expansion::Expansion;
pub use feature_map::FeatureMap;
pub use gram::Gram;
pub use gram_factor::gram_factor;
pub use kernel::{Kernel, KernelFunction};
pub use mercer_core::random::{Rng, stream};
pub use mercer_core::{Error, Result, RowMajor, Rows, Weights, faer};
pub use nystroem::{FeatureMoments, Nystroem, NystroemModel};
pub use ridge::{KernelRidge, KernelRidgeModel};
pub use smoothing::{
    Bandwidth, Kde, KdeModel, KernelRegression, KernelRegressionModel, KernelRegressionsModel,
    Neighborhood,
};
pub use space::FeatureSpace;
pub use sums::{KernelSums, Term};

/// The kernels, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::{
        Bandwidth, FeatureMap, Kde, KdeModel, Kernel, KernelRegression, KernelRegressionModel,
        KernelRegressionsModel, KernelRidge, KernelRidgeModel, Nystroem, NystroemModel,
    };
}
