use std::time::Duration;

use mercer_core::Result;
use mercer_workflow::{Facts, Pipeline};
use serde_json::{Value, json};

use crate::output::{Staged, to_stdout};
use crate::{Common, summary};

/// What a command has to show for its work.
pub(crate) struct Report {
    pub(crate) facts: Facts,
    pub(crate) read: Duration,
    pub(crate) compute: Duration,
    pub(crate) staged: Vec<Staged>,
}

impl Report {
    /// Prints the facts, and only then, when nothing else can fail, puts the files in their places.
    pub(crate) fn finish(self, common: &Common) -> Result<()> {
        let Self { mut facts, read, compute, staged } = self;
        if common.json {
            let seconds = json!({ "read": read.as_secs_f64(), "compute": compute.as_secs_f64() });
            to_stdout(|out| writeln!(out, "{}", Value::from(facts.with("seconds", seconds))))?;
        } else if !common.quiet {
            for staged in &staged {
                facts = facts.with("written_to", staged.destination.name.to_string_lossy());
            }
            to_stdout(|out| summary::write(&facts, out))?;
        }
        staged.into_iter().try_for_each(Staged::commit)
    }
}

/// What a fit found, for a program or for a person.
pub(crate) fn describe(pipeline: &Pipeline, common: &Common) -> Result<Facts> {
    if common.json { pipeline.facts() } else { pipeline.summary() }
}
