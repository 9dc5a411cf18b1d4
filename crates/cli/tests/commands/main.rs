//! The `mercer` binary, run as a user would run it.

mod fit;
mod hard_cases;
mod model_files;
mod output;
mod predict;
mod sandbox;
