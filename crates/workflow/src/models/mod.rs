//! The models, a file each: how one is fitted to prepared rows, what it answers and what it reports.

mod gaussian;
mod kernel_kmeans;
mod kmeans;
mod svm;

use mercer_core::faer::Mat;
use mercer_core::{Error, Result, Rows};
use mercer_tables::{Selection, Values};
use serde::{Deserialize, Serialize};

pub use self::kernel_kmeans::KernelKMeansFrom;
pub use self::kmeans::KMeansFrom;
pub use self::svm::{ClassWeighting, WeightedSvc};
use crate::scaling::Units;
use crate::{Facts, Training};

/// A model's parameters, ready to be fitted to a table.
pub trait Estimator: Sync {
    /// Fits the model.
    fn fit(&self, training: &Training<'_>) -> Result<Model>;
}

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
}

/// The names of some columns, and their values.
type Answers = (Vec<String>, Values);

/// A fitted model.
pub(crate) trait Predictor {
    fn predict(&self, x: Rows<'_>, units: Units<'_>) -> Result<Answers>;

    /// What the fit found. `rows` says where the training rows were in their file.
    fn facts(&self, units: Units<'_>, rows: &Selection) -> Facts;

    /// The answers to any other question, if the model has them.
    fn answer(&self, _question: Question, _x: Rows<'_>) -> Option<Result<Answers>> {
        None
    }

    fn classes(&self) -> Option<Vec<String>> {
        None
    }

    /// Checks the parts of a loaded model that are not the library's.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

macro_rules! models {
    ($($name:literal => $variant:ident($model:ty),)*) => {
        /// Any fitted model.
        #[derive(Debug, Serialize, Deserialize)]
        pub struct Model(Kind);

        #[derive(Debug, Serialize, Deserialize)]
        enum Kind {
            $(#[serde(rename = $name)] $variant(Box<$model>),)*
        }

        $(impl From<$model> for Model {
            fn from(model: $model) -> Self {
                Self(Kind::$variant(Box::new(model)))
            }
        })*

        impl Model {
            pub(crate) fn name(&self) -> &'static str {
                match self.0 { $(Kind::$variant(_) => $name,)* }
            }

            pub(crate) fn predictor(&self) -> &dyn Predictor {
                match &self.0 { $(Kind::$variant(model) => model.as_ref(),)* }
            }
        }
    };
}

// Model files hold these names.
models! {
    "gaussian" => Gaussian(mercer_estimators::GaussianModel),
    "kernel-kmeans" => KernelKMeans(mercer_clustering::KernelKMeansModel),
    "kmeans" => KMeans(mercer_clustering::KMeansModel),
    "svc" => Svc(svm::Classifier),
    "svr" => Svr(mercer_svm::SvrModel),
}

impl Model {
    pub(crate) fn answer(
        &self,
        question: Question,
        x: Rows<'_>,
        units: Units<'_>,
    ) -> Result<Answers> {
        let lacking = match question {
            Question::Prediction => return self.predictor().predict(x, units),
            Question::Decision => "decision values (--decision)",
            Question::Probability => "probabilities (--proba)",
            Question::Interval(_) => "intervals (--interval)",
        };
        let refusal =
            || Err(Error::Input(format!("this {} model gives no {lacking}", self.name())));
        self.predictor().answer(question, x).unwrap_or_else(refusal)
    }

    pub(crate) fn check(&self, width: usize) -> Result<()> {
        // The libraries check their own parts when they predict, even for no rows.
        match self.predictor().predict((&Mat::<f64>::zeros(0, width)).into(), Units(None)) {
            Err(Error::Width { .. }) => Err(Error::Damaged("its columns do not match it".into())),
            Ok(_) | Err(Error::Singular { .. }) => self.predictor().check(),
            Err(error) => Err(error),
        }
    }
}

fn numbers(name: &str, values: &[f64]) -> Answers {
    (vec![name.into()], Values::Numbers(Mat::from_fn(values.len(), 1, |row, _| values[row])))
}

fn clusters(labels: Vec<usize>) -> Answers {
    (vec!["cluster".into()], Values::Clusters(labels))
}
