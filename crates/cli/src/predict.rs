use clap::Args;
use mercer_core::Result;
use mercer_workflow::Question;

use crate::Common;
use crate::apply::Apply;

pub(crate) const EXAMPLES: &str = "\
Examples:
  mercer predict model.json new.csv --keep id
  mercer predict ols.json new.csv --interval 0.95
  mercer predict model.json new.npy --decision --out decisions.npy";

#[derive(Args)]
pub(crate) struct Predict {
    /// Give the decision values behind the classes
    #[arg(long, group = "question")]
    decision: bool,
    /// Give the probability of each class or cluster, if the model has them
    #[arg(long, group = "question")]
    proba: bool,
    /// Give prediction intervals at this level, if the model has them
    #[arg(long, group = "question", value_name = "LEVEL", allow_negative_numbers = true)]
    interval: Option<f64>,
    #[command(flatten)]
    apply: Apply,
}

impl Predict {
    pub(crate) fn run(&self, common: &Common) -> Result<()> {
        self.apply.run(self.question(), common)
    }

    fn question(&self) -> Question {
        match self.interval {
            Some(level) => Question::Interval(level),
            None if self.decision => Question::Decision,
            None if self.proba => Question::Probability,
            None => Question::Prediction,
        }
    }
}
