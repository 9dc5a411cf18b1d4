#![doc = include_str!("../README.md")]

mod affine;
mod cholesky;
pub mod dense;
mod factor;
mod lanczos;
mod moments;
mod monomials;
mod nearest;
mod neighbors;
mod normals;
pub mod pages;
pub mod parallel;
pub mod products;
pub mod regression;
mod separability;
pub mod simd;
mod svd;
pub mod tiles;
mod triangle;
mod unit_box;

pub use affine::AffineMap;
pub use cholesky::Cholesky;
pub use factor::{Factor, row_space};
pub use lanczos::leading_eigen;
pub use mercer_core::{Context, Error, Result, RowMajor, Rows, Sample, Weights, faer};
pub use moments::{ClassSummary, DataSummary, Detail, Grouped, Moments, Scatter, Shrinkage};
pub use monomials::Monomials;
pub use nearest::{Nearest, NearestCenter};
pub use neighbors::{Neighbor, NeighborSearch, Strategy, extent, spatial_order};
pub use normals::{Normals, Whitening};
pub use separability::Separator;
pub use svd::{Axes, principal_axes, summary_axes};
pub use tiles::squared_distances;
pub use unit_box::UnitBox;
