//! The projections against their theorems.

mod fisher;
mod kernel_pca;
mod pca;
