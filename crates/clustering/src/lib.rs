#![doc = include_str!("../README.md")]

mod kernel_kmeans;
mod klines;
mod kmeans;
mod kmedoids;
mod labels;
mod mean_shift;
mod metric;
mod mixture;
mod moves;
mod rand_index;
mod search;
mod seeding;
mod silhouette;

pub use exports::*;
pub use mercer_core::random::{Rng, stream};
pub use mercer_core::{Error, Result, faer};
pub use mercer_kernels::Neighborhood;

/// What both the root and the prelude offer.
mod exports {
    pub use mercer_kernels::{Bandwidth, KdeModel, Kernel};

    pub use crate::kernel_kmeans::{KernelKMeans, KernelKMeansModel};
    pub use crate::klines::{KLines, KLinesModel};
    pub use crate::kmeans::{KMeans, KMeansModel};
    pub use crate::kmedoids::{KMedoids, KMedoidsModel};
    pub use crate::mean_shift::{MeanShift, MeanShiftModel};
    pub use crate::metric::Metric;
    pub use crate::mixture::{Covariance, GaussianMixture, GaussianMixtureModel};
    pub use crate::rand_index::adjusted_rand_index;
    pub use crate::silhouette::{silhouette_score, silhouettes};
}

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::exports::*;
}
