//! The `mercer` binary, run as a user would run it.

mod calibration;
mod classifiers;
mod clusters;
mod cv;
mod export;
mod features;
mod files;
mod fit;
mod hard_cases;
mod limits;
mod model_files;
mod output;
mod pieces;
mod predict;
mod regression;
mod sandbox;
mod score;
mod smoothing;
#[cfg(unix)]
mod terminal;
mod transform;
