//! The workspace's own tasks.

mod gallery;
mod plots;
mod race;
mod report;
mod standings;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The workspace's own tasks")]
enum Task {
    /// Work the problem sets from the fixtures, and write the report
    Report(report::Args),
    /// Draw the manual's classifiers and clusterers on toy sets
    Gallery(gallery::Args),
    /// Time the release binary beside scikit-learn, oneDAL and others; needs Python 3.11 or later
    Race(race::Args),
    /// Time every model beside scikit-learn, on data of many shapes and kinds; needs that Python, on Unix
    Sweep(race::Args),
    /// Write the race's results so far into docs/performance.md, as a table and a chart
    Standings,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Report(args) => report::run(&args),
        Task::Gallery(args) => gallery::run(&args),
        Task::Race(args) => race::run("race.py", &args),
        Task::Sweep(args) => race::run("sweep.py", &args),
        Task::Standings => standings::run(),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}

fn in_workspace(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name)
}
