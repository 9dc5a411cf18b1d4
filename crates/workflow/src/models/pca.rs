use mercer_core::Transform;
use mercer_dimred::{Pca, PcaModel};
use mercer_linalg_utils::dense;
use mercer_linalg_utils::products::squared_distance;

use super::common::prelude::*;
use crate::Metric;
use crate::facts::rows;

pub(super) type Fitted = PcaModel;

/// Principal component analysis; transforms to the scores
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit pca data.csv --scale --components 0.95")]
pub(super) struct PcaFlags {
    /// How many to keep or, below 1, the share of the variance to keep [default: all]
    #[arg(long, value_name = "N", value_parser = pca_keeping)]
    components: Option<Pca>,
    /// Scale each score to variance 1
    #[arg(long)]
    whiten: bool,
}

impl Flags for PcaFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        let pca = self.components.unwrap_or(Pca::all()).whiten(self.whiten);
        Ok(Estimator::unsupervised(pca, Model::Pca)
            .or_merged(move |merged| pca.fit_summary(&merged.features()?).map(Model::Pca)))
    }
}

fn pca_keeping(text: &str) -> Result<Pca, &'static str> {
    match (text.parse(), text.parse()) {
        (Ok(count), _) => Ok(Pca::new(count)),
        (_, Ok(share)) if 0.0 < share && share < 1.0 => Ok(Pca::explaining(share)),
        _ => Err("expected a count such as 2, or a share between 0 and 1 such as 0.95"),
    }
}

impl Predictor for Fitted {
    fn predictions(&self, _: Rows<'_>) -> Result<Answers> {
        Err(only_transforms("pca"))
    }

    fn main_question(&self) -> Question {
        Question::Projection
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Projection).then(|| projection("pc", self, x))
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        trial.refuse_targets()?;
        let rebuilt = self.inverse_transform(&self.transform(trial.x)?)?;
        let rebuilt = Rows::from(&rebuilt);
        let lost = trial.mean(|row| squared_distance(&trial.x.row(row), &rebuilt.row(row)));
        let all = trial.mean(|row| squared_distance(&trial.x.row(row), self.mean()));
        Ok(reconstruction(lost, all))
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        Facts::default()
            .with("mean", origin.units.points(dense::row(self.mean())).concat())
            .with("explained_variance", self.explained_variance())
            .with("explained_variance_ratio", self.explained_variance_ratio())
            .with("components", rows(self.components()))
    }
}

pub(super) fn only_transforms(model: &str) -> Error {
    Error::Input(format!("this {model} model gives no predictions; use `mercer transform`"))
}

/// From the rows' mean squared distances to the components' span, and to the training mean.
pub(super) fn reconstruction(lost: f64, all: f64) -> Score {
    Score::default()
        .with(Metric::ExplainedVariance, 1.0 - lost / all)
        .with(Metric::ReconstructionError, lost)
}
