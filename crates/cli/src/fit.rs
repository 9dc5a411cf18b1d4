use std::path::PathBuf;

use clap::Args;
use mercer_core::Result;
use mercer_tables::Selection;
use mercer_workflow::{Dataset, Pipeline};

use crate::Common;
use crate::data::{DataFile, DataFlags, Inputs, timed};
use crate::models::ModelFlags;
use crate::output::Destination;
use crate::report::Report;

#[derive(Args)]
pub(crate) struct Fit {
    /// Save the model here, for `mercer predict` or `mercer transform`
    #[arg(long, value_name = "FILE", help_heading = None)]
    save: Option<PathBuf>,
    #[command(flatten)]
    flags: DataFlags,
    #[command(flatten)]
    file: DataFile,
}

impl Fit {
    pub(crate) fn run(&self, model: &ModelFlags, common: &Common) -> Result<()> {
        let mut inputs = Inputs::default();
        let estimator = model.estimator(common.seed, &mut inputs)?;
        let roles = self.flags.roles(&mut inputs)?;
        let table = self.file.read(&mut inputs)?;
        let save = self.save.as_deref().map(|path| Destination::new(path, &inputs)).transpose()?;

        let (fitted, compute) = timed(|| {
            let (data, rows) = (Dataset::new(&table, &roles)?, Selection::All(table.len()));
            Pipeline::fit(estimator.as_ref(), self.flags.preparation(), &data, rows)
        });
        let fitted = fitted?;

        let facts = if common.json { fitted.facts()? } else { fitted.summary()? };
        let staged = save.map(|file| file.stage(|out| fitted.save(out))).transpose()?;
        Report { facts, read: inputs.time, compute, staged }.finish(common)
    }
}
