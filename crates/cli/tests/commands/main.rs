//! The `mercer` binary, run as a user would run it.

mod calibration;
mod classifiers;
mod clusters;
mod cv;
#[cfg(unix)]
mod docs;
mod export;
mod features;
mod files;
mod fit;
mod hard_cases;
mod kernel_family;
mod limits;
mod machines;
mod model_files;
mod output;
mod pieces;
mod plot;
mod predict;
mod regression;
mod sandbox;
mod score;
mod smoothing;
mod study;
#[cfg(unix)]
mod terminal;
mod transform;
