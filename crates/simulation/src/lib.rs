//! Monte Carlo experiments, and synthetic data to run them on.
//!
//! Every result carries its standard error, and one seed gives the same bits on any number of
//! threads.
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
mod estimate;
mod generators;
mod monte_carlo;
mod share;

pub use accuracy::Accuracy;
pub use estimate::Estimate;
pub use generators::{Blobs, Circles, Labelled, Normal};
pub use mercer_core::random::{Rng, stream};
pub use mercer_core::{Error, Result, Rows, faer};
pub use monte_carlo::MonteCarlo;
pub use rand;
pub use share::Share;

/// The experiments and the generators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;
    pub use rand::RngExt as _;

    pub use crate::{Accuracy, Estimate, MonteCarlo, Share};
    pub use crate::{Blobs, Circles, Labelled, Normal, Rng, stream};
}

/// A parameter must be a value that data could hold.
fn check_size(name: &'static str, value: f64) -> Result<()> {
    use mercer_core::check::{LARGEST, require};
    let requirement = format_args!("a number of at most {LARGEST:e} in size");
    require(value.abs() <= LARGEST, name, format_args!("{value:?}"), requirement)
}
