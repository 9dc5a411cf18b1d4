//! Standardising, and projecting to fewer dimensions.
//!
//! ```
//! use mercer_dimred::prelude::*;
//!
//! let x = mat![[1.0, 100.0], [2.0, 200.0], [3.0, 300.0]];
//! let model = Standardize.then(Pca::new(1)).fit(&x)?;
//! assert!((model.last.explained_variance_ratio()[0] - 1.0).abs() < 1e-12);
//! assert_eq!(model.transform(&x)?.shape(), (3, 1));
//! # Ok::<(), Error>(())
//! ```

mod fisher;
mod kernel_pca;
mod low_rank;
mod pca;
mod standardize;

pub use fisher::{ClassScatter, FisherLda, FisherLdaModel};
pub use kernel_pca::{KernelPca, KernelPcaModel};
pub use low_rank::{LowRank, best_rank_approximation};
pub use mercer_core::{Error, Pipeline, Result, faer};
pub use mercer_kernels::Kernel;
pub use mercer_linalg_utils::{ClassSummary, DataSummary, Shrinkage};
pub use pca::{Pca, PcaModel};
pub use standardize::{Standardize, StandardizeModel};

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::{
        ClassScatter, ClassSummary, DataSummary, FisherLda, FisherLdaModel, Kernel, KernelPca,
        KernelPcaModel, Pca, PcaModel, Shrinkage, Standardize, StandardizeModel,
        best_rank_approximation,
    };
}
