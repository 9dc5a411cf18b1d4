use mercer_dimred::{KernelPca, KernelPcaModel};

use super::common::kernel::KernelFlags;
use super::common::prelude::*;
use super::pca::{only_transforms, reconstruction};

pub(super) type Fitted = KernelPcaModel;

/// Principal components in a kernel's feature space; transforms to the scores
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit kernel-pca data.csv --scale --plot scores.svg")]
pub(super) struct KernelPcaFlags {
    /// How many to keep
    #[arg(long, value_name = "N", default_value_t = 2)]
    components: usize,
    /// Scale each score to variance 1
    #[arg(long)]
    whiten: bool,
    #[command(flatten)]
    kernel: KernelFlags,
}

impl Flags for KernelPcaFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let parameters = KernelPca::new(self.components, self.kernel.kernel()?).whiten(self.whiten);
        let parameters = given!(parameters.seed(setup.seed), self.kernel => landmarks);
        Ok(Estimator::unsupervised(parameters, Model::KernelPca))
    }
}

impl Predictor for Fitted {
    fn predictions(&self, _: Rows<'_>) -> Result<Answers> {
        Err(only_transforms("kernel-pca"))
    }

    fn main_question(&self) -> Question {
        Question::Projection
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Projection).then(|| projection("pc", self, x))
    }

    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        trial.refuse_targets()?;
        let all = self.squared_distances(trial.x)?;
        let lost = self.reconstruction_errors(trial.x)?;
        Ok(reconstruction(trial.mean(|row| lost[row]), trial.mean(|row| all[row])))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default()
            .with_kernel(self.kernel())
            .with("rows_kept", self.rows().nrows())
            .with("explained_variance", self.explained_variance())
            .with("explained_variance_ratio", self.explained_variance_ratio())
    }
}
