//! The `mercer` command: flags in, results out.

mod apply;
mod data;
mod fit;
mod kernel;
mod models;
mod on_model;
mod output;
mod predict;
mod report;
mod summary;
mod values;

use std::io::Write;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use mercer_core::{Error, Result};
use mercer_workflow::Question;

use crate::on_model::OnModel;

const EXAMPLES: &str = "\
Examples:
  mercer fit svc penguins.csv --target species --scale --missing drop --save model.json
  mercer predict model.json new.csv --keep island --out species.csv
  mercer fit ols cars.csv --target mpg --columns weight,origin --poly 2
  mercer fit kmeans points.npy --k 8 --json

`mercer fit MODEL --help` lists a model's flags and the data flags.";

/// Classical statistical learning on CSV and .npy files
#[derive(Parser)]
#[command(name = "mercer", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    /// Fit a model to a data file
    #[command(subcommand, after_help = EXAMPLES)]
    #[command(subcommand_value_name = "MODEL", subcommand_help_heading = "Models")]
    Fit(Box<OnModel<fit::Fit>>),
    /// Predict for each row of a data file, with a saved model
    #[command(after_help = predict::EXAMPLES)]
    Predict(predict::Predict),
    /// Project each row of a data file, with a saved pca or lda model
    #[command(
        after_help = "Example:\n  mercer transform pca.json data.csv --keep id --out scores.csv"
    )]
    Transform(apply::Apply),
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere", next_display_order = 1000)]
struct Common {
    /// Print one JSON object instead of the summary
    #[arg(long, global = true)]
    json: bool,
    /// Print no summary
    #[arg(long, global = true)]
    quiet: bool,
    /// The seed of all random choices
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many threads to use; results do not depend on it [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn main() -> ExitCode {
    match run(&Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // If standard error is closed too, the status is all that is left to give.
            writeln!(std::io::stderr(), "error: {error}").ok();
            ExitCode::from(2)
        }
    }
}

fn run(Cli { command, common }: &Cli) -> Result<()> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(common.threads.unwrap_or(0).into()).build();
    let pool = pool.map_err(|error| Error::Input(format!("cannot start the threads: {error}")))?;
    pool.install(|| match command {
        Command::Fit(fit) => fit.command.run(&fit.model, common),
        Command::Predict(predict) => predict.run(common),
        Command::Transform(apply) => apply.run(Question::Projection, common),
    })
}
