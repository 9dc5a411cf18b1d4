//! Nearest centroid, naive Bayes and QDA, and what they share with LDA.

use mercer_core::faer::MatRef;
use mercer_estimators::{
    ClassCovariance, GaussianClassifier, GaussianClassifierModel, Priors, Shrinkage,
};
use mercer_tables::{Coding, Levels};

use super::common::classifier::{ByClass, Classifier, Classify};
use super::common::prelude::*;
use crate::steps::Steps;

pub(super) type Fitted = Classifier<GaussianClassifierModel<u32>>;

/// Normal classes with one variance for all: the nearest centroid, if the priors are equal
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit centroid data.csv --target label --priors equal")]
pub(super) struct CentroidFlags {
    #[command(flatten)]
    classes: ClassFlags,
}

impl Flags for CentroidFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        Ok(self
            .classes
            .estimator(ClassCovariance::Isotropic, |fitted, _| Ok(Model::Centroid(fitted))))
    }
}

/// Normal classes whose features are independent; predicts the class
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit naive-bayes data.csv --target label")]
pub(super) struct NaiveBayesFlags {
    #[command(flatten)]
    classes: ClassFlags,
}

impl Flags for NaiveBayesFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        Ok(self
            .classes
            .estimator(ClassCovariance::Diagonal, |fitted, _| Ok(Model::NaiveBayes(fitted))))
    }
}

/// Quadratic discriminant analysis; predicts the class
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit qda data.csv --target label --shrinkage auto")]
pub(super) struct QdaFlags {
    #[command(flatten)]
    classes: ClassFlags,
}

impl Flags for QdaFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        Ok(self.classes.estimator(ClassCovariance::PerClass, |fitted, _| Ok(Model::Qda(fitted))))
    }
}

#[derive(Args, Clone)]
pub(super) struct ClassFlags {
    /// Shrink the covariance by this share towards a sphere; `auto` is Ledoit and Wolf's choice
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = shrinkage)]
    shrinkage: Shrinkage,
    /// `shares` of the rows, `equal`, or one for each class, such as `spam=0.1,ham=0.9`
    #[arg(long, default_value = "shares", value_parser = priors, allow_hyphen_values = true)]
    priors: ClassPriors,
}

#[derive(Clone)]
enum ClassPriors {
    Shares,
    Equal,
    Named(ByClass),
}

fn shrinkage(text: &str) -> Result<Shrinkage, &'static str> {
    match text {
        "auto" => Ok(Shrinkage::LedoitWolf),
        _ => text.parse().map(Shrinkage::Fixed).or(Err("expected a share from 0 to 1, or `auto`")),
    }
}

fn priors(text: &str) -> Result<ClassPriors, &'static str> {
    match text {
        "shares" => Ok(ClassPriors::Shares),
        "equal" => Ok(ClassPriors::Equal),
        _ => ByClass::parse(text)
            .map(ClassPriors::Named)
            .ok_or("expected `shares`, `equal` or CLASS=P,CLASS=P"),
    }
}

/// The classes that a fit will find.
struct Classes<'a> {
    levels: Levels,
    /// The code and total weight of each.
    sizes: Vec<(usize, f64)>,
    /// Whether the data has a class that these rows may lack.
    has_class: &'a dyn Fn(&str) -> bool,
}

impl ClassFlags {
    /// `finish` is given the classifier, and the classes' weights in any unit.
    pub(super) fn estimator(
        &self,
        covariance: ClassCovariance,
        finish: impl Fn(Fitted, &[f64]) -> Result<Model> + Copy + Sync + 'static,
    ) -> Estimator {
        // A feature for every level would make a full covariance singular, unless it is shrunk.
        let coding = match (covariance, self.shrinkage) {
            (ClassCovariance::Shared | ClassCovariance::PerClass, Shrinkage::Fixed(0.0)) => {
                Coding::Reference
            }
            _ => Coding::Full,
        };
        let (for_rows, for_pieces) = (self.clone(), self.clone());
        Estimator::of_classes(move |training, levels, codes| {
            let sizes = training.class_sizes(&levels, codes);
            let classes =
                Classes { levels, sizes, has_class: &|name| training.data.has_class(name) };
            for_rows.fit(covariance, classes, training.steps, |it| training.fit(it, codes), finish)
        })
        .or_merged(move |merged| {
            let (levels, summary) = merged.classes()?;
            let each = summary.classes().iter().zip(summary.each());
            let sizes = each.map(|(&code, it)| (code as usize, it.moments().weight())).collect();
            let classes = Classes { levels: levels.clone(), sizes, has_class: &|_| false };
            for_pieces.fit(covariance, classes, &merged.steps, |it| it.fit_summary(summary), finish)
        })
        .coded(coding)
    }

    fn fit(
        &self,
        covariance: ClassCovariance,
        Classes { levels, sizes, has_class }: Classes<'_>,
        steps: &Steps,
        fit: impl FnOnce(&GaussianClassifier) -> Result<GaussianClassifierModel<u32>>,
        finish: impl FnOnce(Fitted, &[f64]) -> Result<Model>,
    ) -> Result<Model> {
        let priors = match &self.priors {
            ClassPriors::Shares => Priors::Shares,
            ClassPriors::Equal => Priors::Equal,
            ClassPriors::Named(named) => {
                let priors = named.per_level("--priors", &levels, has_class)?;
                Priors::Given(given_priors(&priors, &levels, &sizes)?)
            }
        };
        let parameters =
            GaussianClassifier::new(covariance).shrinkage(self.shrinkage).priors(priors);
        let model = fit(&parameters).map_err(|error| {
            let Error::SingularClass { class, column } = error else { return error };
            let named = format!("class {:?}", levels.names()[sizes[class].0]);
            let message = steps.name_column(&error, column);
            Error::Input(message.replacen(&format!("class {class}"), &named, 1))
        })?;
        let shares = match self.priors {
            ClassPriors::Shares => model.priors().to_vec(),
            _ => sizes.iter().map(|&(_, size)| size).collect(),
        };
        finish(Classifier { levels, model }, &shares)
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
    fn reported_points(&self) -> Option<MatRef<'_, f64>> {
        Some(self.means())
    }

    fn facts(&self, origin: Origin<'_>, _: &[String]) -> Facts {
        Facts::default()
            .with("priors", self.priors())
            .with("means", origin.units.points(self.means()))
    }
}
