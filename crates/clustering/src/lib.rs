//! Clustering: k-means, kernel k-means, and the agreement of two partitions.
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
mod kmeans;
mod moves;
mod rand_index;
mod search;
mod seeding;

pub use kernel_kmeans::{KernelKMeans, KernelKMeansModel};
pub use kmeans::{KMeans, KMeansModel};
pub use mercer_core::{Error, Result, faer};
pub use mercer_kernels::Kernel;
pub use rand_index::adjusted_rand_index;

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::{
        KMeans, KMeansModel, Kernel, KernelKMeans, KernelKMeansModel, adjusted_rand_index,
    };
}
