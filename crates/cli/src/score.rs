use std::path::PathBuf;

use clap::Args;
use mercer_core::Result;
use mercer_core::metrics::ConfusionMatrix;
use mercer_workflow::{Facts, Metric, Pipeline, Score};

use crate::data::{DataFile, MissingFlag};
use crate::inputs::{Inputs, timed};
use crate::progress::Progress;
use crate::report::Report;
use crate::{Common, summary};

pub(crate) const EXAMPLES: &str = "\
Examples:
  mercer score model.json test.csv
  mercer score model.json x.npy --target-file y.npy --json
  mercer score kmeans.json flowers.csv --target species

Rows that the model was fitted to flatter it: use other rows, or `mercer cv`.";

/// The most classes whose confusion matrix fits a terminal.
const MOST_CLASSES: usize = 12;

#[derive(Args)]
pub(crate) struct Scoring {
    /// A model saved by `mercer fit --save` or `mercer cv --save`
    #[arg(value_name = "FILE")]
    model: PathBuf,
    /// The column of true values, or of classes to compare clusters with [default: the fit's]
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', help_heading = "Data")]
    target: Option<Vec<String>>,
    /// A file of the true values, with a row for each row of the data
    #[arg(long, value_name = "FILE", conflicts_with = "target", help_heading = "Data")]
    target_file: Option<PathBuf>,
    /// The column that says how many times each row counts [default: the fit's, if the data has it]
    #[arg(long, value_name = "COLUMN", help_heading = "Data")]
    weights: Option<String>,
    /// Count each row once, though the fit had weights
    #[arg(long, conflicts_with = "weights", help_heading = "Data")]
    no_weights: bool,
    /// What to do about missing cells [default: as in the fit]
    #[arg(long, value_name = "HOW", help_heading = "Data")]
    missing: Option<MissingFlag>,
    #[command(flatten)]
    file: DataFile,
}

impl Scoring {
    pub(crate) fn run(&self, common: &Common) -> Result<()> {
        let (mut inputs, progress) = (Inputs::default(), Progress::new(common));
        let pipeline = inputs.read(&self.model, Pipeline::load)?;
        let target = inputs.target(self.target_file.as_deref(), self.target.as_deref())?;
        let table = self.file.read(&mut inputs)?;

        let mut roles = pipeline.roles_in(&table);
        roles.target = target.or(roles.target);
        roles.weights = self.weights.clone().or(roles.weights).filter(|_| !self.no_weights);
        progress.wait("scoring");
        let (score, compute) =
            timed(|| pipeline.score_table(&table, &roles, self.missing.map(Into::into)));
        drop(progress);

        let facts =
            Facts::default().with("model", pipeline.name()).with("weights_column", roles.weights);
        let facts =
            if common.json { facts.and(score?.facts()) } else { for_people(facts, &score?) };
        Report { facts, read: inputs.time, compute, staged: Vec::new() }.finish(common)
    }
}

fn for_people(facts: Facts, score: &Score) -> Facts {
    let unseen = Some(&score.unseen_classes[..]).filter(|classes| !classes.is_empty());
    let facts = facts
        .with("rows", score.rows)
        .with("dropped_rows", score.dropped)
        .with("unseen_classes", unseen);
    let line = |&(metric, value): &(Metric, Option<f64>)| vec![metric.name().into(), value.into()];
    let metrics = summary::table(score.metrics.iter().map(line));
    match score.confusion.as_ref().filter(|matrix| matrix.classes().len() <= MOST_CLASSES) {
        Some(matrix) => facts.with_page(format!("{metrics}\n\n{}", confusion(matrix))),
        None => facts.with_page(metrics),
    }
}

fn confusion(matrix: &ConfusionMatrix<String>) -> String {
    let names = || matrix.classes().iter().map(|name| name.as_str().into());
    let header = std::iter::once("true \\ predicted".into()).chain(names()).collect();
    let lines = names().zip(matrix.counts().row_iter()).map(|(name, counts)| {
        std::iter::once(name).chain(counts.iter().map(|&count| count.into())).collect()
    });
    summary::table(std::iter::once(header).chain(lines))
}
