#![doc = include_str!("../README.md")]

mod copies;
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
pub use exports::*;
pub use gram::Gram;
pub use gram_factor::gram_factor;
pub use kernel::KernelFunction;
pub use mercer_core::random::{Rng, stream};
pub use mercer_core::{Error, Result, RowMajor, Rows, Sample, Weights, faer};
pub use nystroem::FeatureMoments;
pub use smoothing::Neighborhood;
pub use space::FeatureSpace;
pub use sums::{KernelSums, Term};

/// What both the root and the prelude offer.
mod exports {
    pub use crate::feature_map::FeatureMap;
    pub use crate::kernel::Kernel;
    pub use crate::nystroem::{Nystroem, NystroemModel};
    pub use crate::ridge::{KernelRidge, KernelRidgeModel};
    pub use crate::smoothing::{
        Bandwidth, Kde, KdeModel, KernelRegression, KernelRegressionModel, KernelRegressionsModel,
    };
}

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::exports::*;
}
