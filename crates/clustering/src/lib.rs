//! Clustering: k-means, plain or mini-batch, kernel k-means, k-medoids, clusterwise regression, mean shift and Gaussian
//! mixtures; the silhouette, and the agreement of two partitions.
//!
//! ```
//! use mercer_clustering::prelude::*;
//!
//! let x = mat![[0.0], [1.0], [10.0], [11.0]];
//! let model = KMeans::new(2).seed(7).fit(&x)?;
//! assert_eq!(adjusted_rand_index(&model.predict(&x)?, &["a", "a", "b", "b"])?, 1.0);
//! # Ok::<(), Error>(())
//! ```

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

pub use kernel_kmeans::{KernelKMeans, KernelKMeansModel};
pub use klines::{KLines, KLinesModel};
pub use kmeans::{KMeans, KMeansModel};
pub use kmedoids::{KMedoids, KMedoidsModel};
pub use mean_shift::{MeanShift, MeanShiftModel};
pub use mercer_core::random::{Rng, stream};
pub use mercer_core::{Error, Result, faer};
pub use mercer_kernels::{Bandwidth, KdeModel, Kernel};
pub use metric::Metric;
pub use mixture::{Covariance, GaussianMixture, GaussianMixtureModel};
pub use rand_index::adjusted_rand_index;
pub use silhouette::{silhouette_score, silhouettes};

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::{
        Bandwidth, Covariance, GaussianMixture, GaussianMixtureModel, MeanShift, MeanShiftModel,
    };
    pub use crate::{
        KLines, KLinesModel, KMedoids, KMedoidsModel, Metric, silhouette_score, silhouettes,
    };
    pub use crate::{
        KMeans, KMeansModel, Kernel, KernelKMeans, KernelKMeansModel, adjusted_rand_index,
    };
}
