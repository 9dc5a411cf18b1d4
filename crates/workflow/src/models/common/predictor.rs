//! What a fitted model answers and reports.

use mercer_clustering::Metric;
use mercer_core::faer::MatRef;
use mercer_core::{Error, Result, Rows, check};
use mercer_tables::Values;

use crate::libsvm::Svm;
use crate::models::{Answers, Model};
use crate::record::Record;
use crate::score::Trial;
use crate::units::Units;
use crate::{Facts, Score};

/// What to ask a model about each row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    /// Its class, value, cluster or log density.
    Prediction,
    /// The decision values behind its class.
    Decision,
    /// The probability of each class.
    Probability,
    /// The interval that holds its value with this probability.
    Interval(f64),
    /// Its coordinates along the model's directions.
    Projection,
}

/// What a model's features, units and rows were in the training file.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub(crate) features: &'a [String],
    pub(crate) units: Units<'a>,
    pub(crate) record: &'a Record,
}

/// How to draw a model.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Portrait {
    /// As the kind of its predictions suggests.
    Usual,
    /// Likewise, but with nothing between the rows.
    RowsOnly,
    /// The rows inside a boundary, and those outside.
    Outliers,
    /// Several lines, each with the rows that it fits best.
    NearestLines,
}

/// A fitted model.
pub(crate) trait Predictor {
    /// Each row's class, value, cluster or log density.
    fn predictions(&self, x: Rows<'_>) -> Result<Answers>;

    /// The answers to any other question, if the model has them.
    fn answer(&self, _question: Question, _x: Rows<'_>) -> Option<Result<Answers>> {
        None
    }

    /// How to come by answers that it lacks.
    fn advice(&self, _question: Question) -> Option<&'static str> {
        None
    }

    /// What the model is for.
    fn main_question(&self) -> Question {
        Question::Prediction
    }

    /// How well it does on some rows. By default, that goes by what it predicts.
    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        match self.predictions(trial.x)? {
            (_, Values::Numbers(logs)) if self.is_density() => {
                trial.refuse_targets().map(|()| trial.density(logs.col_as_slice(0)))
            }
            (names, Values::Numbers(values)) => trial.regression(&names, &values),
            (_, Values::Clusters(labels)) => trial.clusters(&labels, Some(Metric::Euclidean)),
            (_, Values::Classes(levels, codes)) => {
                trial.classification(&levels, &codes, |question| self.answer(question, trial.x))
            }
        }
    }

    /// What the fit found.
    fn facts(&self, _origin: Origin<'_>) -> Facts {
        Facts::default()
    }

    /// The same as text, for a model that people expect in a certain layout.
    fn page(&self, _features: &[String]) -> Option<String> {
        None
    }

    fn classes(&self) -> Option<Vec<String>> {
        None
    }

    /// Whether it answers with log densities, which depend on the features' units.
    fn is_density(&self) -> bool {
        false
    }

    /// The points that it reports and does not predict with, so that no prediction checks them.
    fn reported_points(&self) -> Option<MatRef<'_, f64>> {
        None
    }

    fn portrait(&self) -> Portrait {
        Portrait::Usual
    }

    /// Its machines, if it is a support vector machine.
    fn svm(&self) -> Option<Svm<'_>> {
        None
    }

    /// Checks the parts of a loaded model that are not the library's.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

impl Model {
    pub(crate) fn answer(&self, question: Question, x: Rows<'_>) -> Result<Answers> {
        let lacking = match question {
            Question::Prediction => return self.predictor().predictions(x),
            Question::Decision => "decision values (--decision)",
            Question::Probability => "probabilities (--proba)",
            Question::Interval(_) => "intervals (--interval)",
            Question::Projection => "projection; use `mercer predict`",
        };
        let refusal = || {
            let advice =
                self.predictor().advice(question).map_or(String::new(), |it| format!("; {it}"));
            Err(Error::Input(format!("this {} model gives no {lacking}{advice}", self.name())))
        };
        self.predictor().answer(question, x).unwrap_or_else(refusal)
    }

    /// Checks a loaded model, given no rows of its features.
    pub(crate) fn check(&self, none: Rows<'_>) -> Result<()> {
        self.predictor().check()?;
        let width = self.predictor().reported_points().map_or(none.width(), |it| it.ncols());
        check::intact(width == none.width(), "its centres do not match its columns")?;
        self.predictor().svm().map_or(Ok(()), |svm| svm.check(width))?;
        // The libraries check their own parts when they answer, even for no rows.
        let main = self.answer(self.predictor().main_question(), none);
        let projection = self.predictor().answer(Question::Projection, none);
        projection.into_iter().chain([main]).try_for_each(|answers| match answers {
            Ok(_) | Err(Error::Singular { .. }) => Ok(()),
            Err(error) => Err(error),
        })
    }
}
