use std::path::PathBuf;

use clap::Args;
use mercer_core::Result;
use mercer_workflow::Candidate;

use crate::Common;
use crate::data::{DataFile, DataFlags, Inputs, timed};
use crate::models::ModelFlags;
use crate::on_model::ModelCommand;
use crate::output::Destination;
use crate::progress::Progress;
use crate::report::Report;

pub(crate) const EXAMPLES: &str = "\
Examples:
  mercer fit svc penguins.csv --target species --scale --missing drop --save model.json
  mercer fit ols cars.csv --target mpg --columns weight,origin --poly 2
  mercer fit kmeans points.npy --k 8 --json

`mercer fit MODEL --help` lists a model's flags and the data flags.";

#[derive(Args)]
pub(crate) struct Fit {
    /// Save the model here, for `mercer predict`, `transform`, `score`, `show` and `export`
    #[arg(long, value_name = "FILE", help_heading = None)]
    save: Option<PathBuf>,
    #[command(flatten)]
    training: TrainingFlags,
}

/// What `fit` and `cv` learn from.
#[derive(Args)]
pub(crate) struct TrainingFlags {
    #[command(flatten)]
    pub(crate) flags: DataFlags,
    /// Leave out the rows that lack a target or a weight, whatever --missing does about features
    #[arg(long, help_heading = "Data")]
    pub(crate) drop_unlabelled: bool,
    #[command(flatten)]
    pub(crate) file: DataFile,
}

impl ModelCommand for Fit {}

impl Fit {
    pub(crate) fn run(&self, model: &ModelFlags, common: &Common) -> Result<()> {
        let TrainingFlags { flags, drop_unlabelled, file } = &self.training;
        let (mut inputs, progress) = (Inputs::default(), Progress::new(common));
        let estimator = model.estimator(common.seed, &mut inputs)?;
        let roles = flags.roles(&mut inputs)?;
        let mut table = file.read(&mut inputs)?;
        let save = self.save.as_deref().map(|path| Destination::new(path, &inputs)).transpose()?;

        progress.wait("fitting");
        let candidate =
            Candidate { estimator: estimator.as_ref(), preparation: flags.preparation() };
        let (pipeline, compute) =
            timed(|| candidate.fit_overwriting(&mut table, &roles, *drop_unlabelled, &progress));
        drop(progress);
        let pipeline = pipeline?;

        let facts = if common.json { pipeline.facts()? } else { pipeline.summary()? };
        let staged = save.map(|file| file.stage(|out| pipeline.save(out))).transpose()?;
        Report { facts, read: inputs.time, compute, staged: Vec::from_iter(staged) }.finish(common)
    }
}
