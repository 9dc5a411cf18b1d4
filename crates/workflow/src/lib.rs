#![doc = include_str!("../README.md")]

mod dataset;
mod description;
mod facts;
mod file;
mod fitting;
mod libsvm;
mod models;
mod picture;
mod pieces;
mod pipeline;
mod polynomial;
mod printable;
mod record;
mod roles;
mod score;
mod steps;
pub mod study;
mod training;
mod units;
mod validation;

pub use dataset::Dataset;
pub use facts::Facts;
pub use fitting::Candidate;
pub use libsvm::{LibsvmModel, LibsvmOptions, LibsvmRows};
pub use models::{Estimator, ModelFlags, Question, kernel_lacks};
use pieces::Merged;
pub use pieces::Piece;
pub use pipeline::{Pipeline, Preparation};
pub use printable::printable;
pub use roles::{Roles, Target};
pub use score::{Metric, Score};
use training::Training;
pub use validation::{Folding, Folds, Order, Validated, best, cross_validate};
