//! `summarize`, and `fit` from what it writes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::{Args, Command};
use mercer_core::{Error, Result};
use mercer_workflow::{Dataset, Piece};

use crate::Common;
use crate::data::TrainingFlags;
use crate::inputs::{Inputs, timed};
use crate::output::Destination;
use crate::progress::Progress;
use crate::report::Report;

pub(crate) const EXAMPLES: &str = "\
Examples:
  mercer summarize january.csv --target price --out january.json
  mercer summarize february.csv --target price --out february.json
  mercer fit ridge january.json february.json --scale --lambda 10 --save model.json

Summaries serve ols, ridge, lasso, pca, lda, qda, centroid and naive-bayes. If the classes are
numbers, name the target in --categorical.";

#[derive(Args)]
pub(crate) struct Summarize {
    /// Write the summary here, as JSON
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    training: TrainingFlags,
}

impl Summarize {
    pub(crate) fn run(&self, common: &Common) -> Result<()> {
        let TrainingFlags { flags, drop_unlabelled, file } = &self.training;
        let (mut inputs, progress) = (Inputs::default(), Progress::new(common));
        let roles = flags.roles(&mut inputs)?;
        let table = file.read(&mut inputs)?;
        let out = Destination::new(&self.out, &inputs)?;

        progress.wait("summarising");
        let (piece, compute) = timed(|| {
            let data = Dataset::new(&table, &roles)?.drop_unlabelled(*drop_unlabelled);
            Piece::of(&data, flags.preparation())
        });
        drop(progress);
        let piece = piece?;
        let staged = vec![out.stage(|out| piece.save(out))?];
        Report { facts: piece.facts()?, read: inputs.time, compute, staged }.finish(common)
    }
}

/// Reads summaries, each under its file's name.
pub(crate) fn load(paths: &[&Path], inputs: &mut Inputs) -> Result<Vec<(String, Piece)>> {
    let mut seen = HashSet::new();
    let load = |path: &&Path| {
        let (piece, name) = (inputs.read(path, Piece::load)?, path.display().to_string());
        match path.canonicalize().is_ok_and(|real| !seen.insert(real)) {
            true => {
                Err(Error::Input(format!("{name} is given twice, so its rows would count twice")))
            }
            false => Ok((name, piece)),
        }
    };
    paths.iter().map(load).collect()
}

/// Of the flags about the data, only `--scale` can act on summaries. `given` names the typed arguments.
pub(crate) fn refuse_data_flags(given: &[String]) -> Result<()> {
    let flags = TrainingFlags::augment_args(Command::default());
    let typed = flags.get_arguments().filter(|flag| given.iter().any(|id| flag.get_id() == id));
    match typed.filter_map(clap::Arg::get_long).find(|&flag| flag != "scale") {
        Some(flag) => Err(Error::Input(format!(
            "--{flag} acts on rows, and summaries have none; give it to `mercer summarize` instead"
        ))),
        None => Ok(()),
    }
}
