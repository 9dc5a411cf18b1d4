//! What the models' files are made from.

pub(super) mod answers;
pub(super) mod classifier;
pub(super) mod clustering;
pub(super) mod estimator;
pub(super) mod flags;
pub(super) mod kernel;
pub(super) mod linear;
pub(super) mod machine;
pub(super) mod predictor;

/// The names that nearly every model's file uses.
pub(super) mod prelude {
    pub(crate) use clap::Args;
    pub(crate) use mercer_core::{Error, Predict, Result, Rows};

    pub(crate) use super::answers::{Answers, clusters, matrix, numbered, numbers, projection};
    pub(crate) use super::estimator::Estimator;
    pub(crate) use super::flags::{Flags, Setup, given};
    pub(crate) use super::predictor::{Origin, Portrait, Predictor, Question};
    pub(crate) use crate::models::Model;
    pub(crate) use crate::score::Trial;
    pub(crate) use crate::{Facts, Score, Training};
}
