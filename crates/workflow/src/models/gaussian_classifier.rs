use mercer_core::faer::MatRef;
use mercer_core::{Error, Probabilities, Result, Rows};
use mercer_dimred::FisherLda;
use mercer_estimators::{
    ClassCovariance, GaussianClassifier, GaussianClassifierModel, Priors, Shrinkage,
};
use mercer_tables::{Coding, Levels};

use super::classifier::{Classifier, Classify, per_level, probabilities};
use super::lda::Lda;
use super::{Answers, Estimator, Kind, Model, Origin, Question};
use crate::steps::Steps;
use crate::{Facts, Merged, Training};

/// Nearest centroid, naive Bayes, LDA or QDA.
#[derive(Clone, Debug)]
pub struct GaussianClassifierOptions {
    /// Which of the four it is.
    pub covariance: ClassCovariance,
    /// How the covariance is shrunk.
    pub shrinkage: Shrinkage,
    /// The classes' probabilities before a row is seen.
    pub priors: ClassPriors,
    /// The projection that goes with a shared covariance.
    pub fisher: FisherLda,
}

/// Priors that go by the classes' names.
#[derive(Clone, Debug)]
pub enum ClassPriors {
    /// The classes' shares of the rows.
    Shares,
    /// All the same.
    Equal,
    /// In proportion to these, one for each class.
    Named(Vec<(String, f64)>),
}

impl Estimator for GaussianClassifierOptions {
    fn classifies(&self) -> bool {
        true
    }

    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        let (levels, codes) = training.classes()?;
        let sizes = training.class_sizes(&levels, &codes);
        let has_class = |name: &str| training.data.has_class(name);
        self.fit_by(|it| training.fit(it, &codes[..]), levels, &sizes, &has_class, training.steps)
    }

    fn fit_merged(&self, merged: &Merged) -> Result<Model> {
        let (levels, summary) = merged.classes()?;
        let classes = summary.classes().iter().zip(summary.each());
        let sizes =
            Vec::from_iter(classes.map(|(&code, it)| (code as usize, it.moments().weight())));
        self.fit_by(|it| it.fit_summary(summary), levels.clone(), &sizes, &|_| false, &merged.steps)
    }

    /// A feature for every level would make a full covariance singular, unless it is shrunk.
    fn coding(&self) -> Coding {
        match (self.covariance, self.shrinkage) {
            (ClassCovariance::Shared | ClassCovariance::PerClass, Shrinkage::Fixed(0.0)) => {
                Coding::Reference
            }
            _ => Coding::Full,
        }
    }
}

impl GaussianClassifierOptions {
    /// `sizes` has the code and total weight of each class that `fit` will find.
    fn fit_by(
        &self,
        fit: impl FnOnce(&GaussianClassifier) -> Result<GaussianClassifierModel<u32>>,
        levels: Levels,
        sizes: &[(usize, f64)],
        has_class: &dyn Fn(&str) -> bool,
        steps: &Steps,
    ) -> Result<Model> {
        let priors = match &self.priors {
            ClassPriors::Shares => Priors::Shares,
            ClassPriors::Equal => Priors::Equal,
            ClassPriors::Named(named) => {
                let priors = per_level("--priors", named, &levels, has_class)?;
                Priors::Given(given_priors(&priors, &levels, sizes)?)
            }
        };
        let parameters =
            GaussianClassifier::new(self.covariance).shrinkage(self.shrinkage).priors(priors);
        let model = fit(&parameters).map_err(|error| {
            let Error::SingularClass { class, column } = error else { return error };
            let named = format!("class {:?}", levels.names()[sizes[class].0]);
            let message = steps.name_column(&error, column);
            Error::Input(message.replacen(&format!("class {class}"), &named, 1))
        })?;

        let kind = match self.covariance {
            ClassCovariance::Isotropic => Kind::Centroid,
            ClassCovariance::Diagonal => Kind::NaiveBayes,
            ClassCovariance::PerClass => Kind::Qda,
            ClassCovariance::Shared => {
                let shares = match self.priors {
                    ClassPriors::Shares => model.priors().to_vec(),
                    _ => sizes.iter().map(|&(_, size)| size).collect(),
                };
                return Ok(Lda::new(Classifier { levels, model }, self.fisher, &shares)?.into());
            }
        };
        Ok(Model(kind(Box::new(Classifier { levels, model }))))
    }
}

fn given_priors(
    priors: &[Option<f64>],
    levels: &Levels,
    sizes: &[(usize, f64)],
) -> Result<Vec<f64>> {
    let lacking = |name: &str| Error::Input(format!("--priors leaves out the class {name:?}"));
    sizes
        .iter()
        .map(|&(code, _)| priors[code].ok_or_else(|| lacking(&levels.names()[code])))
        .collect()
}

impl Classify for GaussianClassifierModel<u32> {
    fn codes(&self) -> &[u32] {
        self.classes()
    }

    fn answer(
        &self,
        question: Question,
        x: Rows<'_>,
        classes: Vec<String>,
    ) -> Option<Result<Answers>> {
        (question == Question::Probability).then(|| probabilities(self, x, classes))
    }

    fn reported_points(&self) -> Option<MatRef<'_, f64>> {
        Some(self.means())
    }

    fn facts(&self, origin: Origin<'_>, _: &[String]) -> Facts {
        Facts::default()
            .with("priors", self.priors())
            .with("means", origin.units.points(self.means()))
    }
}
