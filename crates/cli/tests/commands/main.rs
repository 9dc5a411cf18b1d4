//! The `mercer` binary, run as a user would run it.

mod classifiers;
mod clusters;
mod features;
mod fit;
mod hard_cases;
mod model_files;
mod output;
mod predict;
mod regression;
mod sandbox;
mod smoothing;
mod transform;
