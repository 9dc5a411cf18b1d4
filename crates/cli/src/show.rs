use std::path::PathBuf;

use clap::Args;
use mercer_core::Result;
use mercer_workflow::Pipeline;

use crate::Common;
use crate::inputs::{Inputs, timed};
use crate::report::{Report, describe};

pub(crate) const EXAMPLES: &str = "\
Examples:
  mercer show model.json
  mercer show model.json --json";

#[derive(Args)]
pub(crate) struct Show {
    /// A model saved by `mercer fit --save` or `mercer cv --save`
    #[arg(value_name = "FILE")]
    model: PathBuf,
}

impl Show {
    pub(crate) fn run(&self, common: &Common) -> Result<()> {
        let mut inputs = Inputs::default();
        let pipeline = inputs.read(&self.model, Pipeline::load)?;
        let (facts, compute) = timed(|| describe(&pipeline, common));
        let facts = facts?.and(pipeline.preparation());
        Report { facts, read: inputs.time, compute, staged: Vec::new() }.finish(common)
    }
}
