//! The workspace's own tasks.

mod report;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The workspace's own tasks")]
enum Task {
    /// Work the problem sets from the fixtures, and write the report
    Report(report::Args),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Report(args) => report::run(&args),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}
