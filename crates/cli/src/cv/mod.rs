mod grid;
mod outcome;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mercer_core::Result;
use mercer_workflow::{Candidate, Dataset, Facts, Folding, Metric, Order, cross_validate};

use self::outcome::Outcomes;
use crate::Common;
use crate::data::TrainingFlags;
use crate::inputs::{Inputs, timed};
use crate::on_model::ModelCommand;
use crate::output::{Destination, to_stderr};
use crate::progress::Progress;
use crate::report::Report;

pub(crate) const EXAMPLES: &str = "\
Examples:
  mercer cv lda penguins.csv --target species --missing drop
  mercer cv svc data.csv --target label --scale --grid c=1,10,100 --grid gamma=0.01,0.1 --save best.json
  mercer cv ridge visits.csv --target cost --group patient --grid lambda=0.1,1,10
  mercer cv mixture data.csv --grid k=1,2,3,4

`mercer cv MODEL --help` lists a model's flags and the data flags.";

#[derive(Args)]
#[command(next_help_heading = "Cross-validation")]
pub(crate) struct Cv {
    /// How many folds to test on; with classes, each gets its share of every class
    #[arg(long, value_name = "K", default_value_t = 5)]
    folds: usize,
    /// Keep the rows that share a value of this column in one fold; it is not a feature
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// The rows are in time order: predict each fold from the rows before it
    #[arg(long, conflicts_with = "group")]
    time_ordered: bool,
    /// Try these values of one of the model's flags, or of poly or scale; repeat it for all combinations
    #[arg(long, value_name = "FLAG=A,B,C", value_parser = grid::axis)]
    grid: Vec<grid::Axis>,
    /// The metric that picks the best of a grid [default: the first that the model reports]
    #[arg(long, value_name = "METRIC", requires = "grid", value_parser = metric(), hide_possible_values = true)]
    rank_by: Option<Metric>,
    /// Fit the best setting to all the rows, and save that model here
    #[arg(long, value_name = "FILE")]
    save: Option<std::path::PathBuf>,
    #[command(flatten)]
    training: TrainingFlags,
}

fn metric() -> impl TypedValueParser<Value = Metric> {
    let named =
        |name: String| Metric::ALL.into_iter().find(|it| it.name() == name).expect("it is listed");
    PossibleValuesParser::new(Metric::ALL.map(Metric::name)).map(named)
}

impl ModelCommand for Cv {
    /// A grid may stand in for a required flag, and the model's example becomes one of `cv`.
    fn adapt(model: clap::Command) -> clap::Command {
        let example = model.get_after_help().map(ToString::to_string).unwrap_or_default();
        let example = example.replace("mercer fit", "mercer cv");
        let grid = "To tune a flag, give its values as --grid FLAG=A,B,C in place of --FLAG.";
        model.after_help(format!("{example}\n\n{grid}")).mut_args(|arg| {
            match arg.is_required_set() && !arg.is_positional() {
                true => arg.required(false).required_unless_present("grid"),
                false => arg,
            }
        })
    }
}

impl Cv {
    pub(crate) fn run(&self, model: &str, common: &Common) -> Result<()> {
        let (settings, commands): (Vec<_>, Vec<_>) = grid::expand(&self.grid)?.into_iter().unzip();
        let (mut inputs, progress) = (Inputs::default(), Progress::new(common));
        let estimators = commands
            .iter()
            .map(|it| it.model.estimator(common.seed, &mut |path| inputs.side_file(path)));
        let estimators = estimators.collect::<Result<Vec<_>>>()?;
        let candidates = Vec::from_iter(estimators.iter().zip(&commands).map(|(estimator, it)| {
            Candidate { estimator, preparation: it.command.training.flags.preparation() }
        }));
        let mut roles = self.training.flags.roles(&mut inputs)?;
        let table = self.training.file.read(&mut inputs)?;
        let save = self.save.as_deref().map(|path| Destination::new(path, &inputs)).transpose()?;

        let (result, compute) = timed(|| -> Result<_> {
            let group = self.group.as_ref().map(|name| table.column(name)).transpose()?;
            if let Some(group) = group {
                roles.set_aside(group, &table);
            }
            let data = Dataset::new(&table, &roles)?.drop_unlabelled(self.training.drop_unlabelled);
            grid::refuse_incomparable(&self.grid, &data)?;
            let order = group.map_or(
                if self.time_ordered { Order::InTime } else { Order::Shuffled },
                Order::Grouped,
            );
            let folding = Folding { folds: self.folds, seed: common.seed, order };
            let stratified = candidates[0].estimator.classifies() && !self.time_ordered;
            let folds = folding.deal(&data, candidates[0].preparation.missing, stratified)?;

            progress.stage("cross-validating", candidates.len() * folds.splits.len());
            let results =
                cross_validate(&candidates, &folds.data, &folds.splits, &|| progress.advance());
            let outcomes = Outcomes::new(settings, results, self.rank_by)?;
            progress.wait("fitting to all rows");
            let refit = || candidates[outcomes.best()].fit_all(&data, &progress);
            let pipeline = save.is_some().then(refit).transpose()?;
            let facts = Facts::default().with("model", model).and(folds.facts);
            Ok((outcomes.report(facts, common.json), outcomes.failures(), pipeline))
        });
        drop(progress);

        let (facts, failures, pipeline) = result?;
        let staged = save.zip(pipeline).map(|(file, it)| file.stage(|out| it.save(out)));
        let staged = Vec::from_iter(staged.transpose()?);
        Report { facts, read: inputs.time, compute, staged }.finish(common)?;
        // The summary would have listed them.
        if common.quiet && !common.json {
            failures.iter().for_each(|failure| to_stderr(&format!("warning: {failure}\n")));
        }
        Ok(())
    }
}
