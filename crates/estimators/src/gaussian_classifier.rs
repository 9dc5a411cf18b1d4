use faer::{Mat, MatRef};
use mercer_core::{
    Classes, Context, Error, Fit, Predict, Probabilities, Result, RowMajor, Rows, Sample, check,
};
use mercer_linalg_utils::products::{centred, dot};
use mercer_linalg_utils::{
    AffineMap, Detail, Grouped, Normals, Shrinkage, Weights, Whitening, dense,
};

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

/// Bayes' rule for normal classes, with maximum-likelihood means and covariances (divisor n).
///
/// Columns that are constant, or combinations of others, over all the rows are passed over. One that
/// is so only within the classes leaves no density, and is an error unless shrinkage mends it.
/// Without shrinkage, no prediction but the isotropic one depends on the columns' units. It takes
/// one pass: `O(nd)` for the first two kinds of covariance, and `O(nd²)` for the others.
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

    fn fit_codes(&self, sample: &Sample<'_>, codes: &[u32], k: usize) -> Result<Rule> {
        let share = if let Shrinkage::Fixed(share) = self.shrinkage { share } else { 0.0 };
        check::require((0.0..=1.0).contains(&share), "shrinkage", share, "from 0 to 1")?;
        let detail = match self.covariance {
            ClassCovariance::Isotropic | ClassCovariance::Diagonal => Detail::Variances,
            ClassCovariance::Shared => Detail::Pooled,
            ClassCovariance::PerClass => Detail::Each,
        };
        let groups = Grouped::new(sample, codes, k, detail)?;
        let whitenings = match self.covariance {
            ClassCovariance::Isotropic => vec![isotropic(&groups)],
            ClassCovariance::Diagonal => (0..k)
                .map(|class| diagonal(&groups, class, share, sample.rows()))
                .collect::<Result<_>>()?,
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
    let choices = [mean(&variances), 1e-20 * mean(&groups.total.variances()), 1.0];
    Whitening::Diagonal(vec![
        choices
            .into_iter()
            .find(|variance| variance.is_normal())
            .unwrap_or(1.0)
            .sqrt()
            .recip();
        variances.len()
    ])
}

fn diagonal(
    groups: &Grouped<'_>,
    class: usize,
    shrinkage: f64,
    rows: Rows<'_>,
) -> Result<Whitening> {
    let (moments, overall) = (&groups.each[class], groups.total.variances());
    let (variances, rounding) = (moments.variances(), moments.rounding(rows));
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
            rule: self.fit_codes(&sample, &codes, names.len())?,
            classes: names,
        })
    }
}

/// Linear discriminants cancel when the means are more standard deviations from their centre than this.
const FARTHEST_FOR_LINEAR: f64 = 1e3;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Rule {
    priors: Vec<f64>,
    means: RowMajor,
    /// Whether a shared whitening is held as only its diagonal.
    diagonal: bool,
    /// With one covariance: what whitens it, and the discriminants.
    shared: Option<(RowMajor, AffineMap)>,
    /// The densities themselves, unless the linear discriminants serve.
    normals: Option<Normals>,
}

impl Rule {
    /// From one whitening, or one for each class.
    fn new(means: RowMajor, priors: &[f64], whitenings: &[Whitening]) -> Result<Self> {
        check::length("priors", means.len(), priors.len())?;
        priors.iter().try_for_each(|&prior| check::positive("a prior", prior))?;
        let priors: Vec<f64> =
            priors.iter().map(|prior| prior / priors.iter().sum::<f64>()).collect();
        let (mut shared, mut linear) = (None, false);
        if let [whitening] = whitenings {
            let origin = dense::times(means.view().transpose(), &priors);
            let offsets = centred(means.rows(), &origin, Weights(None));
            let (matrix, weights) = match whitening {
                Whitening::Diagonal(scales) => (
                    dense::row(scales),
                    Mat::from_fn(means.len(), origin.len(), |c, j| {
                        offsets.row(c)[j] * scales[j] * scales[j]
                    }),
                ),
                Whitening::Full(directions, _) => {
                    let whitened = dense::product(offsets.view(), directions.transpose());
                    (directions.as_ref(), dense::product(whitened.as_ref(), directions.as_ref()))
                }
            };
            let weights = RowMajor::copy_of((&weights).into());
            let distances: Vec<f64> =
                weights.iter().zip(offsets.iter()).map(|(w, offset)| dot(w, offset)).collect();
            check::no_overflow("a discriminant", &distances)?;
            linear = distances.iter().all(|distance| distance.sqrt() < FARTHEST_FOR_LINEAR);
            let levels = priors
                .iter()
                .zip(distances)
                .map(|(prior, distance)| prior.ln() - distance / 2.0)
                .collect();
            shared =
                Some((RowMajor::copy_of(matrix.into()), AffineMap { origin, weights, levels }));
        }
        let each: Vec<&Whitening> = whitenings.iter().cycle().take(means.len()).collect();
        let normals = (!linear).then(|| Normals::new(means.clone(), &priors, &each)).transpose()?;
        Ok(Self {
            priors,
            means,
            diagonal: matches!(whitenings[0], Whitening::Diagonal(_)),
            shared,
            normals,
        })
    }

    fn apply<T>(
        &self,
        x: Rows<'_>,
        classes: usize,
        quadratic: impl Fn(&Normals) -> Result<T>,
        linear: impl Fn(&AffineMap) -> Result<T>,
    ) -> Result<T> {
        match (&self.normals, &self.shared) {
            (Some(normals), _) if normals.means().len() == classes => {
                normals.check(x).and_then(|()| quadratic(normals))
            }
            (None, Some((_, discriminants))) if discriminants.levels.len() == classes => {
                linear(discriminants)
            }
            _ => Err(Error::Damaged("its discriminants do not match its classes".into())),
        }
    }
}

/// Normal classes and their priors. It predicts the most probable class; of equals, the first.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GaussianClassifierModel<L> {
    classes: Vec<L>,
    rule: Rule,
}

impl<L: PartialOrd + Clone> GaussianClassifierModel<L> {
    /// From known parameters: ascending classes, their priors, their means in rows, and either one
    /// covariance matrix for all or one for each.
    pub fn from_parameters(
        classes: &[L],
        priors: &[f64],
        means: MatRef<'_, f64>,
        covariances: &[Mat<f64>],
    ) -> Result<Self> {
        let ascending = Classes::to_tell_apart(classes)?.names == classes;
        check::require(
            ascending,
            "the list of classes",
            "out of order",
            "ascending, without repeats",
        )?;
        check::length("means", classes.len(), means.nrows())?;
        check::at_least("the number of columns", means.ncols(), 1)?;
        check::rows("the means", means.into(), means.ncols())?;
        check::length(
            "covariance matrices",
            if covariances.len() == 1 { 1 } else { classes.len() },
            covariances.len(),
        )?;
        let whitenings = covariances
            .iter()
            .map(|covariance| Whitening::of_covariance(covariance.as_ref(), means.ncols()));
        let rule = Rule::new(
            RowMajor::copy_of(means.into()),
            priors,
            &whitenings.collect::<Result<Vec<_>>>()?,
        )?;
        Ok(Self { classes: classes.to_vec(), rule })
    }
}

impl<L> GaussianClassifierModel<L> {
    /// The priors, which add up to 1.
    pub fn priors(&self) -> &[f64] {
        &self.rule.priors
    }

    /// The classes' means, one to a row.
    pub fn means(&self) -> MatRef<'_, f64> {
        self.rule.means.view()
    }

    /// With one covariance `Σ`, each class's discriminant `w·x + w₀`: a row of `w = Σ⁻¹μ`, and
    /// `w₀ = ln prior − μ·w / 2`. Predictions use an equivalent form that keeps more digits.
    pub fn linear_discriminants(&self) -> Option<(Mat<f64>, Vec<f64>)> {
        let whitening = self.whitening()?;
        let whitened = dense::product(self.means(), whitening.transpose());
        let constants = self
            .priors()
            .iter()
            .zip(whitened.row_iter())
            .map(|(prior, mean)| prior.ln() - mean.squared_norm_l2() / 2.0);
        Some((dense::product(whitened.as_ref(), whitening.as_ref()), constants.collect()))
    }

    /// With one covariance, directions in rows along which each class is a standard normal.
    pub fn whitening(&self) -> Option<Mat<f64>> {
        let (matrix, _) = self
            .rule
            .shared
            .as_ref()
            .filter(|shared| shared.0.width() == self.rule.means.width())?;
        Some(if self.rule.diagonal {
            Whitening::Diagonal(matrix.values().to_vec()).to_matrix()
        } else {
            matrix.view().to_owned()
        })
    }
}

impl<L: Clone> Predict for GaussianClassifierModel<L> {
    type Output = L;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<L>> {
        let x = x.into();
        let winners = self.rule.apply(
            x,
            self.classes.len(),
            |normals| normals.winners(x),
            |linear| linear.winners(x),
        )?;
        Ok(winners.into_iter().map(|class| self.classes[class].clone()).collect())
    }
}

impl<L: Clone> Probabilities for GaussianClassifierModel<L> {
    fn classes(&self) -> &[L] {
        &self.classes
    }

    fn probabilities<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let x = x.into();
        self.rule.apply(
            x,
            self.classes.len(),
            |normals| Ok(normals.posteriors(x)?.1),
            |linear| linear.softmax(x),
        )
    }
}
