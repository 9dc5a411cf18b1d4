//! Experiments on any estimator or closure: resampling, Monte Carlo, and learning theory.
//!
//! | to find | use |
//! |---|---|
//! | the error on new rows | [`cross_validate`] with a [`Splitter`]; [`Bootstrap::error`] |
//! | the best setting, and its honest score | [`Validation::search`], [`Validation::nested`] |
//! | whether more rows would help | [`Validation::learning_curve`] |
//! | an interval for a statistic | [`Bootstrap`] |
//! | whether a score could be chance | [`PermutationTest`] |
//! | bias, variance, noise and prediction bands | [`Process`], or [`Predictions`] from resamples |
//! | any expectation or probability | [`MonteCarlo`] |
//! | how far a training error can mislead | [`bounds`] |
//! | what a class of classifiers can fit | [`capacity`] |
//!
//! Replicates run in parallel, and one seed gives the same bits on any number of threads. A
//! replicate that fails is never dropped in silence: see [`Replicates`].
//!
//! ```
//! use mercer_simulation::prelude::*;
//!
//! // The larger of two standard normal values overshoots their mean, 0, by 1/√π.
//! let accuracy = MonteCarlo::new(10_000).accuracy(0.0, |rng| {
//!     let x = Normal::STANDARD.sample(2, 1, rng)?;
//!     Ok(x[(0, 0)].max(x[(1, 0)]))
//! })?;
//! assert!(accuracy.bias.interval(4.0).contains(&std::f64::consts::PI.powf(-0.5)));
//! # Ok::<(), Error>(())
//! ```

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
mod replicates;
mod share;
mod splits;
mod validation;

pub use accuracy::Accuracy;
pub use bias_variance::{Decomposition, Predictions, Process};
pub use bootstrap::{Bootstrap, BootstrapError, Distribution, jackknife};
pub use estimate::Estimate;
pub use generators::{Blobs, Circles, Labelled, Normal, Uniform};
pub use learner::{Learner, Rule};
pub use mercer_core::random::{Rng, stream};
pub use mercer_core::{Error, Result, Rows, faer, metrics};
pub use monte_carlo::MonteCarlo;
pub use permutation::{PermutationTest, Significance};
pub use quantile::quantile;
pub use rand;
pub use replicates::{Failure, Replicates};
pub use share::Share;
pub use splits::{
    ForwardInTime, KFold, LeaveOneGroupOut, LeaveOneOut, Split, Splits, Splitter, TrainTest,
};
pub use validation::{
    Best, CurvePoint, Nested, Optimism, Scores, Search, Validation, cross_validate,
};

/// The experiments and the generators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;
    pub use rand::RngExt as _;

    pub use crate::{
        Accuracy, Estimate, Learner, MonteCarlo, Replicates, Share, metrics, quantile,
    };
    pub use crate::{Best, Scores, Validation, cross_validate};
    pub use crate::{Blobs, Circles, Labelled, Normal, Rng, Uniform, stream};
    pub use crate::{
        Bootstrap, Decomposition, Distribution, PermutationTest, Predictions, Process,
    };
    pub use crate::{
        ForwardInTime, KFold, LeaveOneGroupOut, LeaveOneOut, Split, Splits, Splitter, TrainTest,
    };
}

/// A parameter must be a value that data could hold.
fn check_size(name: &'static str, value: f64) -> Result<()> {
    use mercer_core::check::{LARGEST, require};
    let requirement = format_args!("a number of at most {LARGEST:e} in size");
    require(value.abs() <= LARGEST, name, format_args!("{value:?}"), requirement)
}
