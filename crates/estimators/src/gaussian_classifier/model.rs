use faer::{Mat, MatRef};
use mercer_core::{Classes, Error, Predict, Probabilities, Result, RowMajor, Rows, Weights, check};
use mercer_linalg_utils::products::{centred, dot};
use mercer_linalg_utils::{AffineMap, Normals, Whitening, dense};

/// Linear discriminants cancel when the means are more standard deviations from their centre than this.
const FARTHEST_FOR_LINEAR: f64 = 1e3;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Rule {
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
    pub(super) fn new(means: RowMajor, priors: &[f64], whitenings: &[Whitening]) -> Result<Self> {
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
    pub(super) classes: Vec<L>,
    pub(super) rule: Rule,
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
