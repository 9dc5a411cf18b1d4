//! Any model on a table.
//!
//! A [`Dataset`] gives the columns of a table their roles. [`Pipeline::fit`] learns the
//! [`Preparation`] and then an [`Estimator`] from some of its rows and from no others. The pipeline
//! predicts for other tables, and is what a model file holds.

mod dataset;
mod facts;
mod file;
pub mod models;
mod pipeline;
mod polynomial;
mod steps;
mod training;
mod units;

pub use dataset::{Dataset, Roles, Target};
pub use facts::Facts;
pub use models::{Estimator, Question};
pub use pipeline::{Fitted, Pipeline, Preparation};
pub use training::Training;
