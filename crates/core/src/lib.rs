#![doc = include_str!("../README.md")]

pub mod check;
mod classes;
mod context;
mod error;
mod iteration;
pub mod metrics;
#[cfg(feature = "serde")]
mod packing;
mod pipeline;
pub mod random;
mod row_major;
mod rows;
mod sample;
#[cfg(feature = "testing")]
pub mod testing;
mod traits;

pub use classes::{Classes, class_pairs, members};
pub use context::{Context, Observer, RecordedStep, Step, Trace};
pub use error::{Error, Result};
pub use faer;
pub use iteration::{Ending, Stop};
pub use pipeline::{Chain, Pipeline, Stage};
pub use row_major::RowMajor;
pub use rows::{Matrix, Real, Rows};
pub use sample::{Sample, Weights};
pub use traits::{
    Decisions, Fit, Predict, Probabilities, SeveralTargets, Supervised, Transform, Unsupervised,
};

/// The traits and the types that their signatures name.
pub mod prelude {
    pub use faer::{self, Mat, MatRef, mat};

    pub use crate::{
        Chain, Decisions, Fit, Predict, Probabilities, SeveralTargets, Supervised, Transform,
        Unsupervised,
    };
    pub use crate::{Context, Ending, Error, Observer, Real, Rows, Step, Trace};
}
