use mercer_clustering::{KLines, KLinesModel};
use mercer_core::faer::Mat;
use mercer_tables::Coding;

use super::common::clustering::ClusterFlags;
use super::common::prelude::*;
use crate::facts::rows;

pub(super) type Fitted = KLinesModel;

/// k regression lines, each fitted to the rows nearest to it; predicts each line's value
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit klines data.csv --target y --k 2")]
pub(super) struct KLinesFlags {
    #[command(flatten)]
    clusters: ClusterFlags,
}

impl Flags for KLinesFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let parameters = KLines::new(self.clusters.k()?).seed(setup.seed);
        let parameters = given!(parameters, self.clusters => restarts, max_iter);
        Ok(Estimator::regression(parameters, Model::KLines).coded(Coding::Reference))
    }
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        Ok(numbered("line", 0, self.values(x)?))
    }

    /// Each row is judged by the line that is nearest to it.
    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        let values = self.values(trial.x)?;
        let lines = self.assign(trial.x, &trial.values(1)?[0])?;
        let nearest = Mat::from_fn(lines.len(), 1, |row, _| values[(row, lines[row])]);
        trial.regression(&[], &nearest)
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default()
            .with("coefficients", rows(self.coefficients()))
            .with("intercepts", self.intercepts())
            .with("objective", self.ending().objective)
            .with_ending(self.ending())
    }

    fn portrait(&self) -> Portrait {
        Portrait::NearestLines
    }
}
