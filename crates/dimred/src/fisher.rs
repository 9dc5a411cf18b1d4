use faer::{Mat, MatRef};
use mercer_core::{
    Chain, Classes, Context, Error, Fit, Predict, Probabilities, Result, RowMajor, Rows, Sample,
    Stage, Transform, check,
};
use mercer_linalg_utils::products::dot;
use mercer_linalg_utils::{AffineMap, Factor, Grouped, dense};

/// The two parts of labelled rows' scatter, neither divided by anything.
#[derive(Clone, Debug)]
pub struct ClassScatter {
    /// The classes' means, one to a row, in sorted order.
    pub means: Mat<f64>,
    /// `Σᵢ (xᵢ − μ(i))(xᵢ − μ(i))ᵀ`, where `μ(i)` is the mean of row `i`'s class.
    pub within: Mat<f64>,
    /// `Σ꜀ n꜀ (μ꜀ − μ)(μ꜀ − μ)ᵀ`.
    pub between: Mat<f64>,
}

impl ClassScatter {
    /// In one pass over the rows.
    pub fn of<'a, L: PartialOrd + Clone>(x: impl Into<Rows<'a>>, y: &[L]) -> Result<Self> {
        let sample = Sample::deferred(x.into(), Context::default())?;
        let Classes { names, codes } = Classes::of(&sample.keep("labels", y)?)?;
        let groups = Grouped::new(&sample, &codes, names.len())?;
        let between = groups.between_root();
        Ok(Self {
            means: groups.means().view().to_owned(),
            between: dense::product(between.transpose(), between.as_ref()),
            within: groups.within,
        })
    }
}

/// Fisher's linear discriminants: the directions `w` that maximise `wᵀS_B w / wᵀS_W w`, the scatter
/// between the classes over that within them. `k` classes have at most `k − 1`.
///
/// Scores are centred, and uncorrelated with variance 1 within the classes (divisor `n`). Along
/// each direction, the last class lies above the first. Columns that are combinations of others are
/// passed over; one that has no spread within the classes yet tells them apart is an error.
///
/// The model also classifies, by Bayes' rule for normal classes with one covariance and the classes'
/// shares as priors. That uses every direction, however many are kept. It takes one pass of `O(nd²)`.
///
/// ```
/// use mercer_dimred::prelude::*;
///
/// // The first column varies most, but only the second tells the classes apart.
/// let x = mat![[-9.0, 0.0], [9.0, 0.0], [0.0, 1.0], [-9.0, 5.0], [9.0, 5.0], [0.0, 6.0]];
/// let model = FisherLda::new().fit(&x, &[0, 0, 0, 1, 1, 1])?;
/// assert!(model.directions()[(0, 0)].abs() < 1e-15);
/// assert_eq!(model.predict(&mat![[0.0, 4.0]])?, [1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct FisherLda {
    components: Option<usize>,
}

impl FisherLda {
    /// Keeps every direction.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only this many.
    pub fn components(self, components: usize) -> Self {
        Self { components: Some(components) }
    }

    fn fit_codes(&self, sample: &Sample<'_>, codes: &[u32], k: usize) -> Result<Discriminants> {
        let groups = Grouped::new(sample, codes, k)?;
        let (n, origin) = (groups.total.weight(), groups.total.mean());
        let (between, whitening) =
            (groups.between_root(), within_factor(&groups, sample)?.whitening());
        let most = whitening.nrows().min(k - 1);
        let count = self.components.unwrap_or(most);
        let range = format_args!(
            "from 1 to {most}: fewer than the classes, and no more than the independent columns"
        );
        check::require((1..=most).contains(&count), "the number of components", count, range)?;

        let spectrum = dense::right_singular(
            dense::product(between.as_ref(), whitening.transpose()).as_ref(),
        )?
        .truncated(most);
        let directions =
            dense::product(spectrum.vectors.transpose(), whitening.as_ref()) * n.sqrt();
        let (mut directions, offsets) = (RowMajor::copy_of((&directions).into()), groups.offsets());
        for direction in directions.iter_mut() {
            let rise = dot(direction, offsets.row(k - 1)) - dot(direction, offsets.row(0));
            if rise.abs() < 1e-9 {
                crate::pca::orient(direction);
            } else if rise < 0.0 {
                direction.iter_mut().for_each(|value| *value = 0.0 - *value);
            }
        }
        // In the scores, each class is a standard normal about its mean.
        let centers = dense::product(offsets.view(), directions.view().transpose());
        let levels = groups
            .each
            .iter()
            .zip(centers.row_iter())
            .map(|(class, center)| (class.weight() / n).ln() - center.squared_norm_l2() / 2.0);
        let weights =
            RowMajor::copy_of((&dense::product(centers.as_ref(), directions.view())).into());
        let log_odds = AffineMap { origin: origin.clone(), weights, levels: levels.collect() };
        check::no_overflow("a discriminant", &log_odds.intercepts())?;
        let kept = RowMajor::copy_of(directions.view().subrows(0, count).into());
        Ok(Discriminants {
            projection: AffineMap { origin, weights: kept, levels: vec![0.0; count] },
            criteria: spectrum.values[..count].iter().map(|value| value * value).collect(),
            means: groups.means(),
            log_odds,
        })
    }
}

/// The factor of `S_W`, unless it lacks a direction that the total scatter has.
fn within_factor(groups: &Grouped<'_>, sample: &Sample<'_>) -> Result<Factor> {
    let rounding = groups.total.rounding(sample.rows());
    let mut root = None;
    let factor = Factor::new(groups.within.as_ref(), &rounding, 1e-10, || {
        root.insert(groups.within_root()).clone()
    });
    if factor.dropped().any(|column| groups.total.variances()[column] > 0.0) {
        let root = root.unwrap_or_else(|| groups.within_root());
        let total = Factor::of_root(
            dense::stack(&[root.as_ref(), groups.between_root().as_ref()]),
            &rounding,
        );
        if total.kept().len() > factor.kept().len()
            && let Some(column) = factor.dropped().find(|column| total.kept().contains(column))
        {
            return Err(Error::SingularWithin { column });
        }
    }
    if factor.kept().is_empty() {
        Err(Error::Empty("column with any variance"))
    } else {
        Ok(factor)
    }
}

impl<L: PartialOrd + Clone> Fit<[L]> for FisherLda {
    type Model = FisherLdaModel<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<FisherLdaModel<L>> {
        let sample = Sample::deferred(x, context)?;
        let Classes { names, codes } = Classes::to_tell_apart(&sample.keep("labels", y)?)?;
        Ok(FisherLdaModel {
            discriminants: self.fit_codes(&sample, &codes, names.len())?,
            classes: names,
        })
    }
}

impl Chain for FisherLda {}

impl<L: PartialOrd + Clone> Stage<[L]> for FisherLda {
    type Model = FisherLdaModel<L>;

    fn fit_stage(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<FisherLdaModel<L>> {
        self.fit_with(x, y, context)
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Discriminants {
    projection: AffineMap,
    criteria: Vec<f64>,
    means: RowMajor,
    log_odds: AffineMap,
}

/// Fisher's directions. It transforms a row to its scores, and predicts its most probable class.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FisherLdaModel<L> {
    classes: Vec<L>,
    discriminants: Discriminants,
}

impl<L> FisherLdaModel<L> {
    /// The directions, one to a row, by falling criterion.
    pub fn directions(&self) -> MatRef<'_, f64> {
        self.discriminants.projection.weights.view()
    }

    /// Each direction's `wᵀS_B w / wᵀS_W w`, with the matrices of [`ClassScatter`]: the eigenvalues of `S_W⁻¹S_B`.
    pub fn criteria(&self) -> &[f64] {
        &self.discriminants.criteria
    }

    /// The classes' means, one to a row.
    pub fn means(&self) -> MatRef<'_, f64> {
        self.discriminants.means.view()
    }

    fn log_odds(&self) -> Result<&AffineMap> {
        let log_odds = &self.discriminants.log_odds;
        check::intact(
            log_odds.levels.len() == self.classes.len(),
            "its discriminants do not match its classes",
        )
        .map(|()| log_odds)
    }
}

impl<L> Transform for FisherLdaModel<L> {
    fn transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.discriminants.projection.apply(x.into())
    }
}

impl<L: Clone> Predict for FisherLdaModel<L> {
    type Output = L;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<L>> {
        Ok(self
            .log_odds()?
            .winners(x.into())?
            .into_iter()
            .map(|class| self.classes[class].clone())
            .collect())
    }
}

impl<L: Clone> Probabilities for FisherLdaModel<L> {
    fn classes(&self) -> &[L] {
        &self.classes
    }

    fn probabilities<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.log_odds()?.softmax(x.into())
    }
}
