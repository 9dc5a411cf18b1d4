#![doc = include_str!("../README.md")]

mod components;
mod fisher;
mod kernel_pca;
mod low_rank;
mod pca;
mod standardize;

pub use exports::*;
pub use mercer_core::{Error, Pipeline, Result, faer};

/// What both the root and the prelude offer.
mod exports {
    pub use crate::fisher::{ClassScatter, FisherLda, FisherLdaModel};
    pub use crate::kernel_pca::{KernelPca, KernelPcaModel};
    pub use crate::low_rank::{LowRank, best_rank_approximation};
    pub use crate::pca::{Pca, PcaModel};
    pub use crate::standardize::{Standardize, StandardizeModel};
    pub use mercer_kernels::Kernel;
    pub use mercer_linalg_utils::{ClassSummary, DataSummary, Shrinkage};
}

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::exports::*;
}
