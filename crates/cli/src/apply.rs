use std::path::{Path, PathBuf};

use clap::Args;
use mercer_core::{Error, Result};
use mercer_tables::{Format, Sheet};
use mercer_workflow::{Facts, Pipeline, Question};

use crate::Common;
use crate::data::{DataFile, MissingFlag};
use crate::inputs::{Inputs, timed};
use crate::output::{Destination, to_stdout};
use crate::progress::Progress;
use crate::report::Report;

/// What `predict` and `transform` share: a saved model, new data and where the answers go.
#[derive(Args)]
pub(crate) struct Apply {
    /// A model saved by `mercer fit --save` or `mercer cv --save`
    #[arg(value_name = "FILE")]
    model: PathBuf,
    /// Write here, as CSV or .npy by the extension [default: CSV on standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Copy these columns of the data in front of the results
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    keep: Vec<String>,
    /// What to do about missing cells; a dropped row gets an empty one [default: as in the fit]
    #[arg(long, value_name = "HOW", help_heading = "Data")]
    missing: Option<MissingFlag>,
    #[command(flatten)]
    file: DataFile,
}

impl Apply {
    pub(crate) fn run(&self, question: Question, common: &Common) -> Result<()> {
        let format = self.format(common)?;
        let (mut inputs, progress) = (Inputs::default(), Progress::new(common));
        let pipeline = inputs.read(&self.model, Pipeline::load)?;
        let table = self.file.read(&mut inputs)?;
        let kept = self.keep.iter().map(|name| table.column(name)).collect::<Result<_>>()?;
        let out = self.out().map(|path| Destination::new(path, &inputs)).transpose()?;

        progress.wait("predicting");
        let missing = self.missing.map(Into::into);
        let (sheet, compute) = timed(|| pipeline.predict(&table, question, missing));
        drop(progress);
        let sheet = Sheet { kept, ..sheet? };

        let Some(out) = out else { return to_stdout(|out| sheet.write(format, out)) };
        let staged = vec![out.stage(|out| sheet.write(format, out))?];
        let answered = sheet.rows.len();
        let facts =
            Facts::default().with("rows", answered).with("dropped_rows", sheet.len - answered);
        Report { facts, read: inputs.time, compute, staged }.finish(common)
    }

    /// The file to write, unless it is another name for standard output.
    fn out(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| !matches!(path.to_str(), Some("-" | "/dev/stdout")))
    }

    fn format(&self, common: &Common) -> Result<Format> {
        let refuse = |message: &str| Err(Error::Input(message.into()));
        match Format::of(self.out().unwrap_or(Path::new(""))) {
            _ if common.json && self.out().is_none() => {
                refuse("--json takes standard output, so the results need --out FILE")
            }
            None => refuse("--out writes only CSV and .npy; give it one of those extensions"),
            Some(Format::Npy) if !self.keep.is_empty() => {
                refuse("--keep needs CSV output, not .npy")
            }
            Some(format) => Ok(format),
        }
    }
}
