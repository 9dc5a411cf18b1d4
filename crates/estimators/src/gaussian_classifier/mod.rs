//! Bayes' rule for normal classes.

mod model;

use mercer_core::{Classes, Context, Error, Fit, Result, Rows, Sample, check};
use mercer_linalg_utils::{ClassSummary, Detail, Grouped, Shrinkage, Whitening};
pub use model::GaussianClassifierModel;
use model::Rule;

/// What the classes' covariance matrices are taken to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassCovariance {
    /// One `σ²I` for all. With equal priors, the nearest centroid wins.
    Isotropic,
    /// A diagonal matrix for each: naive Bayes.
    Diagonal,
    /// One matrix for all: linear discriminant analysis.
    Shared,
    /// A matrix for each: quadratic discriminant analysis.
    PerClass,
}

/// The classes' probabilities before a row is seen.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Priors {
    /// Their shares of the training rows.
    #[default]
    Shares,
    /// All the same.
    Equal,
    /// In proportion to these, in the classes' sorted order.
    Given(Vec<f64>),
}

/// Bayes' rule for normal classes, whose means and covariances maximise the likelihood (divisor
/// `n`).
///
/// [`ClassCovariance`] makes it LDA, QDA, naive Bayes or the nearest centroid. Columns that are
/// constant, or combinations of others, over all the rows are passed over. Without shrinkage, no
/// prediction but the isotropic one depends on the columns' units.
///
/// # Cost
///
/// `O(nd)` for isotropic or diagonal covariances. Otherwise `O(nd²)`, and `O(d³)` for each matrix.
///
/// # Errors
///
/// - [`Error::SingularWithin`] or [`Error::SingularClass`] if a column is constant or collinear
///   only within the classes, which leaves no density, unless shrinkage mends it.
/// - [`Error::OneClass`] if all the labels are the same.
/// - [`Error::Parameter`] if the shrinkage is not from 0 to 1, a prior is not above 0, or there are
///   over 1,000 classes; [`Error::Length`] unless each class has one prior.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// // Both classes are centred on 0, so only their spreads tell them apart.
/// let (x, y) = (mat![[-1.0], [1.0], [-9.0], [9.0]], ["narrow", "narrow", "wide", "wide"]);
/// let model = GaussianClassifier::new(ClassCovariance::PerClass).fit(&x, &y)?;
/// assert_eq!(model.predict(&mat![[0.5], [-4.0]])?, ["narrow", "wide"]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GaussianClassifier {
    covariance: ClassCovariance,
    priors: Priors,
    shrinkage: Shrinkage,
}

impl GaussianClassifier {
    /// With the classes' shares as priors, and no shrinkage.
    pub fn new(covariance: ClassCovariance) -> Self {
        Self { covariance, priors: Priors::Shares, shrinkage: Shrinkage::default() }
    }

    /// Sets the priors.
    pub fn priors(self, priors: Priors) -> Self {
        Self { priors, ..self }
    }

    /// Sets the shrinkage. It leaves an isotropic covariance as it is, and Ledoit and Wolf's a diagonal one.
    pub fn shrinkage(self, shrinkage: Shrinkage) -> Self {
        Self { shrinkage, ..self }
    }

    /// Fits to the rows that a summary stands for. Ledoit and Wolf's shrinkage needs more than it
    /// holds, and is an error.
    pub fn fit_summary<L: PartialOrd + Clone>(
        &self,
        summary: &ClassSummary<L>,
    ) -> Result<GaussianClassifierModel<L>> {
        let classes = Classes::to_tell_apart(summary.classes())?.names;
        let rule = self.rule(&Grouped::of_summary(summary, self.detail())?)?;
        Ok(GaussianClassifierModel { classes, rule })
    }

    fn detail(&self) -> Detail {
        match self.covariance {
            ClassCovariance::Isotropic | ClassCovariance::Diagonal => Detail::Variances,
            ClassCovariance::Shared => Detail::Pooled,
            ClassCovariance::PerClass => Detail::Each,
        }
    }

    fn rule(&self, groups: &Grouped<'_>) -> Result<Rule> {
        let share = if let Shrinkage::Fixed(share) = self.shrinkage { share } else { 0.0 };
        check::require((0.0..=1.0).contains(&share), "shrinkage", share, "from 0 to 1")?;
        let k = groups.each.len();
        let whitenings = match self.covariance {
            ClassCovariance::Isotropic => vec![isotropic(groups)],
            ClassCovariance::Diagonal => {
                (0..k).map(|class| diagonal(groups, class, share)).collect::<Result<_>>()?
            }
            ClassCovariance::Shared => vec![groups.pooled_whitening(self.shrinkage)?],
            ClassCovariance::PerClass => groups.group_whitenings(self.shrinkage)?,
        };
        let priors = match &self.priors {
            Priors::Shares => groups.shares(),
            Priors::Equal => vec![1.0; k],
            Priors::Given(priors) => priors.clone(),
        };
        Rule::new(groups.means(), &priors, &whitenings)
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Classes without any spread get the limit of a vanishing one, in which the nearest mean is certain.
fn isotropic(groups: &Grouped<'_>) -> Whitening {
    let variances = groups.pooled_variances();
    let choices = [mean(&variances), 1e-20 * mean(&groups.total.variances())];
    let variance = choices.into_iter().find(|variance| variance.is_normal()).unwrap_or(1.0);
    Whitening::Diagonal(vec![variance.sqrt().recip(); variances.len()])
}

fn diagonal(groups: &Grouped<'_>, class: usize, shrinkage: f64) -> Result<Whitening> {
    let (moments, overall) = (&groups.each[class], groups.total.variances());
    let (variances, rounding) = (moments.variances(), groups.rounding(moments));
    let target = mean(&variances);
    let scale =
        |column: usize| match ((1.0 - shrinkage) * variances[column] + shrinkage * target).sqrt() {
            _ if overall[column] == 0.0 => Ok(0.0),
            spread if spread * moments.weight().sqrt() > rounding[column] => Ok(spread.recip()),
            _ => Err(Error::SingularClass { class, column }),
        };
    (0..variances.len()).map(scale).collect::<Result<_>>().map(Whitening::Diagonal)
}

impl<L: PartialOrd + Clone> Fit<[L]> for GaussianClassifier {
    type Model = GaussianClassifierModel<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<Self::Model> {
        let sample = Sample::deferred(x, context)?;
        let Classes { names, codes } = Classes::to_tell_apart(&sample.keep("labels", y)?)?;
        Ok(GaussianClassifierModel {
            rule: self.rule(&Grouped::new(&sample, &codes, names.len(), self.detail())?)?,
            classes: names,
        })
    }
}
