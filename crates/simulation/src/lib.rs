#![doc = include_str!("../README.md")]

mod accuracy;
mod bias_variance;
mod bootstrap;
pub mod bounds;
pub mod capacity;
mod estimate;
mod generators;
mod learner;
mod monte_carlo;
mod permutation;
mod quantile;
mod ranges;
mod replicates;
mod share;
mod splits;
mod validation;

pub use exports::*;
pub use mercer_core::{Error, Result, Rows, faer};
pub use rand;

/// What both the root and the prelude offer.
mod exports {
    pub use crate::accuracy::Accuracy;
    pub use crate::bias_variance::{Decomposition, Predictions, Process};
    pub use crate::bootstrap::{Bootstrap, BootstrapError, Distribution, jackknife};
    pub use crate::estimate::Estimate;
    pub use crate::generators::{Blobs, Circles, Labelled, Normal, Uniform};
    pub use crate::learner::{Learner, LearnerModel};
    pub use crate::monte_carlo::MonteCarlo;
    pub use crate::permutation::{PermutationTest, Significance};
    pub use crate::quantile::quantile;
    pub use crate::replicates::{Failure, Replicates};
    pub use crate::share::Share;
    pub use crate::splits::{
        ForwardInTime, KFold, LeaveOneGroupOut, LeaveOneOut, Split, Splits, Splitter, TrainTest,
    };
    pub use crate::validation::{
        Best, CurvePoint, Nested, Optimism, Scores, Search, Validation, cross_validate,
    };
    pub use mercer_core::metrics;
    pub use mercer_core::random::{Rng, stream};
}

/// The experiments and the generators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;
    pub use rand::RngExt as _;

    pub use crate::exports::*;
}
