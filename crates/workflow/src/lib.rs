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
mod record;
mod score;
mod steps;
mod training;
mod units;
mod validation;

pub use dataset::{Dataset, Roles, Target};
pub use facts::Facts;
pub use models::{Estimator, Question};
pub use pipeline::{Pipeline, Preparation};
pub use score::{Metric, Score};
pub use training::Training;
pub use validation::Candidate;
