use mercer_svm::{OneClass, OneClassModel};
use mercer_tables::{Levels, Values};

use super::common::kernel::KernelFlags;
use super::common::machine::{SolverFlags, kernel_facts, machine, machine_facts};
use super::common::prelude::*;
use crate::Metric;
use crate::libsvm::Svm;

pub(super) type Fitted = OneClassModel;

/// The one-class support vector machine; predicts 1, or −1 for an outlier
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit one-class data.csv --scale --nu 0.05")]
pub(super) struct OneClassFlags {
    /// The greatest share of the rows to leave outside [default: 0.5]
    #[arg(long)]
    nu: Option<f64>,
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    kernel: KernelFlags,
}

impl Flags for OneClassFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let parameters = given!(machine!(OneClass, self, setup), self => nu);
        Ok(Estimator::unsupervised(parameters, Model::OneClass).on_kernel(&self.kernel))
    }
}

/// The classes −1 and 1, and each row's position among them.
fn sides(model: &OneClassModel, x: Rows<'_>) -> Result<(Levels, Vec<u32>)> {
    let codes = model.predict(x)?.into_iter().map(|side| u32::from(side > 0)).collect();
    Ok((Levels::try_from(vec!["-1".to_string(), "1".to_string()])?, codes))
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        let (levels, codes) = sides(self, x)?;
        Ok((vec!["prediction".into()], Values::Classes(levels, codes)))
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        let decide = || Ok(numbers("decision", &self.decision_function(x)?));
        (question == Question::Decision).then(decide)
    }

    /// With a target, it is scored as a classifier too.
    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        let (levels, codes) = sides(self, trial.x)?;
        let mut score = Score::default();
        if trial.has_target() {
            score =
                trial.classification(&levels, &codes, |question| self.answer(question, trial.x))?;
        }
        if let Some(class) = score.unseen_classes.first() {
            return Err(Error::Input(format!(
                "the target has the class {class:?}, but one-class knows only 1, and -1 for an outlier"
            )));
        }
        let share = trial.mean(|row| f64::from(codes[row] == 0));
        Ok(score
            .with(Metric::OutlierGap, (share - self.nu()).abs())
            .with(Metric::OutlierShare, share))
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        let facts = kernel_facts(self.kernel(), self.landmarks()).with("nu", self.nu());
        facts.and(machine_facts(self.machine(), origin))
    }

    fn portrait(&self) -> Portrait {
        Portrait::Outliers
    }

    fn svm(&self) -> Option<Svm<'_>> {
        Some(Svm {
            kind: "one_class",
            kernel: self.kernel(),
            machines: std::slice::from_ref(self.machine()),
            vectors: self.support_vectors(),
            landmarks: self.landmarks(),
            is_calibrated: false,
        })
    }
}
