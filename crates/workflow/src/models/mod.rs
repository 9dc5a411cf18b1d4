//! The models, a file each: how one is fitted to prepared rows, what it answers and what it reports.

mod calibrated;
mod classifier;
mod gaussian;
mod gaussian_classifier;
mod kde;
mod kernel_kmeans;
mod kernel_pca;
mod kernel_ridge;
mod klines;
mod kmeans;
mod kmedoids;
mod knn;
mod lda;
mod linear;
mod logistic;
mod mean_shift;
mod mixture;
mod ols;
mod one_class;
mod pca;
mod penalised;
mod precomputed;
mod smoother;
mod svm;

use mercer_clustering::Metric;
use mercer_core::faer::{Mat, MatRef};
use mercer_core::{Error, Result, Rows, Transform, check};
use mercer_tables::{Coding, Values};
use serde::{Deserialize, Serialize};

use self::classifier::Classifier;
pub use self::gaussian_classifier::{ClassPriors, GaussianClassifierOptions};
pub use self::kernel_kmeans::KernelKMeansFrom;
pub use self::kmeans::KMeansFrom;
pub use self::kmedoids::KMedoidsOptions;
use self::linear::Lines;
pub use self::logistic::LogisticOptions;
pub use self::mixture::MixtureFrom;
pub use self::ols::OlsOptions;
pub use self::penalised::{LassoOptions, RidgeOptions};
pub use self::precomputed::Precomputed;
pub(crate) use self::precomputed::columns_for;
pub use self::smoother::SmootherOptions;
pub(crate) use self::svm::pairs;
pub use self::svm::{ClassWeighting, WeightedSvc};
use crate::record::Record;
use crate::score::Trial;
use crate::units::Units;
use crate::{Facts, Merged, Score, Training};

/// A model's parameters, ready to be fitted to a table.
pub trait Estimator: Sync {
    /// Fits the model.
    fn fit(&self, training: &Training<'_>) -> Result<Model>;

    /// Fits it to the summary of data in pieces, if that is enough.
    fn fit_merged(&self, _merged: &Merged) -> Result<Model> {
        Err(Error::Input(
            "this model needs the rows themselves; summaries serve ols, ridge, lasso, pca, lda, qda, \
             centroid and naive-bayes"
                .into(),
        ))
    }

    /// Whether its target is a class.
    fn classifies(&self) -> bool {
        false
    }

    /// Whether the table has a feature for each of its rows, so that a fit to some of the rows takes
    /// only their features.
    fn is_pairwise(&self) -> bool {
        false
    }

    /// How to encode categories. A model that takes a reference level is one that no change of
    /// units affects, so its features are never scaled.
    fn coding(&self) -> Coding {
        Coding::Full
    }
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
    /// Its coordinates along the model's directions.
    Projection,
}

/// The names of some columns, and their values.
pub(crate) type Answers = (Vec<String>, Values);

/// What a model's features, units and rows were in the training file.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub(crate) features: &'a [String],
    pub(crate) units: Units<'a>,
    pub(crate) record: &'a Record,
}

/// A fitted model.
pub(crate) trait Predictor {
    /// Each row's class, value, cluster or log density.
    fn predictions(&self, x: Rows<'_>) -> Result<Answers>;

    /// The answers to any other question, if the model has them.
    fn answer(&self, _question: Question, _x: Rows<'_>) -> Option<Result<Answers>> {
        None
    }

    /// What the model is for.
    fn main_question(&self) -> Question {
        Question::Prediction
    }

    /// How well it does on some rows. By default, that goes by what it predicts.
    fn score(&self, trial: &Trial<'_>) -> Result<Score> {
        match self.predictions(trial.x)? {
            (names, Values::Numbers(values)) => trial.regression(&names, &values),
            (_, Values::Clusters(labels)) => trial.clusters(&labels, Some(Metric::Euclidean)),
            (_, Values::Classes(levels, codes)) => {
                trial.classification(&levels, &codes, |question| self.answer(question, trial.x))
            }
        }
    }

    /// What the fit found.
    fn facts(&self, origin: Origin<'_>) -> Facts;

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

    /// Checks the parts of a loaded model that are not the library's.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

/// Lists the models. Those after the semicolon share their types, so only the others get a `From`.
macro_rules! models {
    ($($name:literal => $variant:ident($model:ty),)* ; $($sharing:tt)*) => {
        $(impl From<$model> for Model {
            fn from(model: $model) -> Self {
                Self(Kind::$variant(Box::new(model)))
            }
        })*

        models! { $($name => $variant($model),)* $($sharing)* }
    };
    ($($name:literal => $variant:ident($model:ty),)*) => {
        /// Any fitted model.
        #[derive(Debug, Serialize, Deserialize)]
        pub struct Model(Kind);

        #[derive(Debug, Serialize, Deserialize)]
        enum Kind {
            $(#[serde(rename = $name)] $variant(Box<$model>),)*
        }

        impl Model {
            /// Its name on the command line, where calibration is a flag.
            pub(crate) fn name(&self) -> &'static str {
                match self.0 { $(Kind::$variant(_) => $name,)* }.trim_start_matches("calibrated-")
            }

            pub(crate) fn predictor(&self) -> &dyn Predictor {
                match &self.0 { $(Kind::$variant(model) => model.as_ref(),)* }
            }
        }
    };
}

// Model files hold these names.
models! {
    "calibrated-svc" => CalibratedSvc(Classifier<calibrated::CalibratedSvcModel>),
    "gaussian" => Gaussian(mercer_estimators::GaussianModel),
    "kde" => Kde(mercer_kernels::KdeModel),
    "kernel-kmeans" => KernelKMeans(mercer_clustering::KernelKMeansModel),
    "kernel-pca" => KernelPca(mercer_dimred::KernelPcaModel),
    "kernel-ridge" => KernelRidge(Lines<mercer_kernels::KernelRidgeModel>),
    "klines" => KLines(mercer_clustering::KLinesModel),
    "kmeans" => KMeans(mercer_clustering::KMeansModel),
    "kmedoids" => KMedoids(mercer_clustering::KMedoidsModel),
    "knn" => Knn(Classifier<mercer_estimators::KnnClassifierModel<u32>>),
    "knn-regression" => KnnRegression(mercer_estimators::KnnRegressorModel),
    "lasso" => Lasso(Lines<mercer_estimators::LassoModel>),
    "lda" => Lda(lda::Lda),
    "logistic" => Logistic(Classifier<mercer_estimators::LogisticModel<u32>>),
    "mean-shift" => MeanShift(mercer_clustering::MeanShiftModel),
    "mixture" => Mixture(mercer_clustering::GaussianMixtureModel),
    "ols" => Ols(Lines<mercer_estimators::OlsModel>),
    "one-class" => OneClass(mercer_svm::OneClassModel),
    "pca" => Pca(mercer_dimred::PcaModel),
    "ridge" => Ridge(Lines<mercer_estimators::RidgeModel>),
    "svc" => Svc(Classifier<mercer_svm::SvcModel<u32>>),
    "svr" => Svr(mercer_svm::SvrModel),
    ;
    "centroid" => Centroid(Classifier<mercer_estimators::GaussianClassifierModel<u32>>),
    "naive-bayes" => NaiveBayes(Classifier<mercer_estimators::GaussianClassifierModel<u32>>),
    "qda" => Qda(Classifier<mercer_estimators::GaussianClassifierModel<u32>>),
    "local-linear" => LocalLinear(smoother::Smoother),
    "nadaraya-watson" => NadarayaWatson(smoother::Smoother),
}

impl Model {
    pub(crate) fn answer(&self, question: Question, x: Rows<'_>) -> Result<Answers> {
        let lacking = match question {
            Question::Prediction => return self.predictor().predictions(x),
            Question::Decision => "decision values (--decision)",
            Question::Probability if self.name() == "svc" => {
                "probabilities (--proba); fit it with --calibrate sigmoid or --calibrate isotonic"
            }
            Question::Probability => "probabilities (--proba)",
            Question::Interval(_) => "intervals (--interval)",
            Question::Projection => "projection; use `mercer predict`",
        };
        let refusal =
            || Err(Error::Input(format!("this {} model gives no {lacking}", self.name())));
        self.predictor().answer(question, x).unwrap_or_else(refusal)
    }

    /// Checks a loaded model, given no rows of its features.
    pub(crate) fn check(&self, none: Rows<'_>) -> Result<()> {
        self.predictor().check()?;
        let width = self.predictor().reported_points().map_or(none.width(), |it| it.ncols());
        check::intact(width == none.width(), "its centres do not match its columns")?;
        self.svm().map_or(Ok(()), |svm| svm.check(width))?;
        // The libraries check their own parts when they answer, even for no rows.
        let main = self.answer(self.predictor().main_question(), none);
        let projection = self.predictor().answer(Question::Projection, none);
        projection.into_iter().chain([main]).try_for_each(|answers| match answers {
            Ok(_) | Err(Error::Singular { .. }) => Ok(()),
            Err(error) => Err(error),
        })
    }
}

fn numbers(name: &str, values: &[f64]) -> Answers {
    (vec![name.into()], Values::Numbers(matrix(&[values])))
}

/// The matrix with these columns, of which there is at least one.
pub(crate) fn matrix(columns: &[impl AsRef<[f64]>]) -> Mat<f64> {
    Mat::from_fn(columns[0].as_ref().len(), columns.len(), |row, j| columns[j].as_ref()[row])
}

/// Each row's coordinates, named by a prefix and a number from 1.
fn projection(prefix: &str, model: &impl Transform, x: Rows<'_>) -> Result<Answers> {
    Ok(numbered(prefix, 1, model.transform(x)?))
}

fn numbered(prefix: &str, first: usize, values: Mat<f64>) -> Answers {
    let names = (first..).take(values.ncols()).map(|j| format!("{prefix}{j}")).collect();
    (names, Values::Numbers(values))
}

fn clusters(labels: Vec<usize>) -> Answers {
    (vec!["cluster".into()], Values::Clusters(labels))
}
