use std::path::{Path, PathBuf};

use clap::Args;
use mercer_core::{Error, Result};
use mercer_workflow::{Candidate, Dataset, Estimator, ModelFlags, Piece, Pipeline};

use crate::Common;
use crate::data::TrainingFlags;
use crate::inputs::{Inputs, timed};
use crate::on_model::ModelCommand;
use crate::output::Destination;
use crate::pieces;
use crate::progress::Progress;
use crate::report::{Report, describe};

pub(crate) const EXAMPLES: &str = "\
Examples:
  mercer fit svc penguins.csv --target species --scale --missing drop --save model.json
  mercer fit ols cars.csv --target mpg --columns weight,origin --poly 2
  mercer fit kmeans points.npy --k 8 --plot clusters.svg --json
  mercer fit pca january.json february.json --scale    (files from `mercer summarize`)

`mercer fit MODEL --help` lists a model's flags and the data flags.";

#[derive(Args)]
pub(crate) struct Fit {
    /// Save the model here, for `mercer predict`, `transform`, `score`, `show` and `export`
    #[arg(long, value_name = "FILE", help_heading = None)]
    save: Option<PathBuf>,
    /// Draw the model among its rows
    #[arg(long, value_name = "FILE.svg", help_heading = None)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    training: TrainingFlags,
    /// If DATA is a file from `mercer summarize`, the summaries of the data's other pieces
    #[arg(value_name = "SUMMARY", help_heading = None)]
    summaries: Vec<PathBuf>,
}

impl ModelCommand for Fit {}

impl Fit {
    pub(crate) fn run(&self, model: &ModelFlags, given: &[String], common: &Common) -> Result<()> {
        let TrainingFlags { flags, drop_unlabelled, file } = &self.training;
        let (mut inputs, progress) = (Inputs::default(), Progress::new(common));
        let estimator = model.estimator(common.seed, &mut |path| inputs.side_file(path))?;
        if !self.summaries.is_empty() || Piece::is_at(&file.data) {
            return self.run_on_pieces(&estimator, given, (inputs, progress), common);
        }
        let roles = flags.roles(&mut inputs)?;
        let mut table = file.read(&mut inputs)?;
        let save = self.save.as_deref().map(|path| Destination::new(path, &inputs)).transpose()?;
        let plot =
            self.plot.as_deref().map(|path| svg_file(path, &inputs, save.as_ref())).transpose()?;

        progress.wait("fitting");
        let candidate = Candidate { estimator: &estimator, preparation: flags.preparation() };
        // Only a picture needs the table again, so otherwise the fit may scale it where it lies.
        let (pipeline, compute) = timed(|| match plot {
            None => candidate.fit_overwriting(&mut table, &roles, *drop_unlabelled, &progress),
            Some(_) => {
                let data = Dataset::new(&table, &roles)?.drop_unlabelled(*drop_unlabelled);
                candidate.fit_all(&data, &progress)
            }
        });
        let pipeline = pipeline?;
        let draw = |file: Destination| {
            let data = Dataset::new(&table, &roles)?.drop_unlabelled(*drop_unlabelled);
            let svg = pipeline.picture(&data, common.seed)?;
            file.stage(|out| out.write_all(svg.as_str().as_bytes()))
        };
        let drawn = plot.map(draw);
        drop(progress);

        let facts = describe(&pipeline, common)?;
        let saved = save.map(|file| file.stage(|out| pipeline.save(out)));
        let staged = saved.into_iter().chain(drawn).collect::<Result<_>>()?;
        Report { facts, read: inputs.time, compute, staged }.finish(common)
    }

    fn run_on_pieces(
        &self,
        estimator: &Estimator,
        given: &[String],
        (mut inputs, progress): (Inputs, Progress),
        common: &Common,
    ) -> Result<()> {
        let paths = std::iter::once(&self.training.file.data).chain(&self.summaries);
        let pieces = pieces::load(&Vec::from_iter(paths.map(PathBuf::as_path)), &mut inputs)?;
        pieces::refuse_data_flags(given)?;
        if self.plot.is_some() {
            return Err(Error::NeedsRows("--plot"));
        }
        let save = self.save.as_deref().map(|path| Destination::new(path, &inputs)).transpose()?;

        progress.wait("fitting");
        let scale = self.training.flags.preparation().scale;
        let (pipeline, compute) = timed(|| Pipeline::fit_pieces(estimator, &pieces, scale));
        drop(progress);
        let pipeline = pipeline?;

        let facts = describe(&pipeline, common)?;
        let staged = save.map(|file| file.stage(|out| pipeline.save(out))).transpose()?;
        Report { facts, read: inputs.time, compute, staged: Vec::from_iter(staged) }.finish(common)
    }
}

fn svg_file(path: &Path, inputs: &Inputs, save: Option<&Destination>) -> Result<Destination> {
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
        return Err(Error::Input(format!(
            "--plot draws SVG, so {} should end in .svg",
            path.display()
        )));
    }
    save.into_iter().try_fold(Destination::new(path, inputs)?, Destination::apart_from)
}
