use std::path::PathBuf;

use clap::{Args, ValueEnum};
use mercer_core::Result;
use mercer_workflow::{LibsvmOptions, Pipeline};

use crate::Common;
use crate::data::DataFile;
use crate::inputs::{Inputs, timed};
use crate::output::Destination;
use crate::report::Report;

pub(crate) const EXAMPLES: &str = "\
Examples:
  mercer export svc.json --format libsvm --out svc.model
  mercer export scaled.json new.csv --format libsvm --out svc.model --data-out new.txt
  svm-predict new.txt svc.model predictions.txt

LIBSVM's format has no place for --scale, --poly or text columns. With DATA, the model is written
for prepared rows, and --data-out gets those rows.";

#[derive(Args)]
#[command(mut_arg("data", |data| data.required(false).requires("data_out")))]
pub(crate) struct Export {
    /// An svc or svr model saved by `mercer fit --save` or `mercer cv --save`
    #[arg(value_name = "FILE")]
    model: PathBuf,
    /// The other program's format
    #[arg(long)]
    format: Format,
    /// Write the model here
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write the rows of DATA here, prepared as the exported model takes them
    #[arg(long, value_name = "FILE", requires = "data")]
    data_out: Option<PathBuf>,
    /// Write the classes as 0, 1 and so on, in the order that `mercer show` lists them
    #[arg(long)]
    number_classes: bool,
    #[command(flatten)]
    file: Option<DataFile>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Libsvm,
}

impl Export {
    pub(crate) fn run(&self, common: &Common) -> Result<()> {
        let Format::Libsvm = self.format;
        let mut inputs = Inputs::default();
        let pipeline = inputs.read(&self.model, Pipeline::load)?;
        let options = LibsvmOptions {
            prepared_rows: self.file.is_some(),
            number_classes: self.number_classes,
        };
        let (model, mut compute) = timed(|| pipeline.to_libsvm(options));
        let model = model?;
        let table = self.file.as_ref().map(|file| file.read(&mut inputs)).transpose()?;
        let out = Destination::new(&self.out, &inputs)?;

        let (mut facts, mut staged) = (model.facts()?, Vec::new());
        if let Some((table, path)) = table.as_ref().zip(self.data_out.as_deref()) {
            let data_out = Destination::new(path, &inputs)?.apart_from(&out)?;
            let (rows, time) = timed(|| model.rows(table));
            let rows = rows?;
            (facts, compute) = (facts.and(rows.facts()), compute + time);
            staged.push(data_out.stage(|out| rows.write(out))?);
        }
        staged.insert(0, out.stage(|out| model.write(out))?);
        Report { facts, read: inputs.time, compute, staged }.finish(common)
    }
}
