//! The projections against their theorems.

mod fisher;
mod pca;
