#![doc = include_str!("../README.md")]

mod apply;
mod completions;
mod cv;
mod data;
mod export;
mod fit;
mod inputs;
mod on_model;
mod output;
mod pieces;
mod predict;
mod progress;
mod reading;
mod report;
mod score;
mod show;
mod study;
mod summary;

use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use mercer_core::{Error, Result};
use mercer_workflow::{Question, printable};

use crate::on_model::OnModel;

const EXAMPLES: &str = "\
Examples:
  mercer study penguins.csv --target species --out study.html
  mercer cv svc penguins.csv --target species --scale --missing drop --grid c=1,10,100
  mercer fit svc penguins.csv --target species --scale --missing drop --c 10 --save model.json
  mercer show model.json
  mercer score model.json test.csv
  mercer predict model.json new.csv --keep island --out species.csv

`mercer fit --help` lists the models, and `mercer fit MODEL --help` a model's flags and the data flags.";

/// Classical statistical learning on your own data files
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
    /// Describe a data file and find the model that suits it, on one page
    #[command(after_help = study::EXAMPLES)]
    Study(Box<study::Studying>),
    /// Fit a model to a data file
    #[command(subcommand, after_help = fit::EXAMPLES)]
    Fit(Box<OnModel<fit::Fit>>),
    /// Reduce one piece of the data to a small file; `mercer fit` takes any number of those
    #[command(after_help = pieces::EXAMPLES)]
    Summarize(Box<pieces::Summarize>),
    /// Cross-validate a model, and tune its flags
    #[command(subcommand, after_help = cv::EXAMPLES)]
    Cv(Box<OnModel<cv::Cv>>),
    /// Predict for each row of a data file, with a saved model
    #[command(after_help = predict::EXAMPLES)]
    Predict(predict::Predict),
    /// Project each row of a data file, with a saved pca, kernel-pca or lda model
    #[command(
        after_help = "Example:\n  mercer transform pca.json data.csv --keep id --out scores.csv"
    )]
    Transform(apply::Apply),
    /// Measure how well a saved model does on a data file
    #[command(after_help = score::EXAMPLES)]
    Score(score::Scoring),
    /// Describe a saved model
    #[command(after_help = show::EXAMPLES)]
    Show(show::Show),
    /// Write a saved support vector machine in LIBSVM's format
    #[command(after_help = export::EXAMPLES)]
    Export(export::Export),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::Completions),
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
    let message = match Cli::try_parse().map(|cli| run(&cli)) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => format!("error: {}\n", printable(&error.to_string())),
        Err(usage) if usage.use_stderr() => usage.to_string(),
        Err(help) => help.exit(),
    };
    output::to_stderr(&message);
    ExitCode::from(2)
}

fn run(Cli { command, common }: &Cli) -> Result<()> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(common.threads.unwrap_or(0).into()).build();
    let pool = pool.map_err(|error| Error::Input(format!("cannot start the threads: {error}")))?;
    pool.install(|| match command {
        Command::Study(study) => study.run(common),
        Command::Fit(fit) => fit.command.run(&fit.model, &fit.given, common),
        Command::Summarize(summarize) => summarize.run(common),
        Command::Cv(cv) => cv.command.run(&cv.name, common),
        Command::Score(score) => score.run(common),
        Command::Show(show) => show.run(common),
        Command::Export(export) => export.run(common),
        Command::Completions(completions) => completions.run(),
        Command::Predict(predict) => predict.run(common),
        Command::Transform(apply) => apply.run(Question::Projection, common),
    })
}
