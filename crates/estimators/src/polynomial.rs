use faer::Mat;
use mercer_core::{Context, Fit, Result, Rows, Sample, Transform, check, unsupervised_stage};
use mercer_linalg_utils::Monomials;

/// Replaces the columns by their monomials of degree 1 up to some degree.
///
/// The lowest degree comes first, and each is ordered as `x₁², x₁x₂, x₂²`.
///
/// # Cost
///
/// At degree `p` there are `C(d + p, p) − 1` features, and the transform holds them for every row.
///
/// # Errors
///
/// - [`Error::Parameter`](crate::Error::Parameter) if the degree is not from 1 to 100.
/// - [`Error::TooLarge`](crate::Error::TooLarge) if the features would not fit in memory.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let x = mat![[0.0], [1.0], [2.0], [3.0]];
/// let parabola = PolynomialFeatures::new(2).then(Ols::new()).fit(&x, &[1.0, 2.0, 5.0, 10.0])?;
/// assert!((parabola.predict(&mat![[10.0]])?[0] - 101.0).abs() < 1e-10);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PolynomialFeatures {
    degree: u32,
}

impl PolynomialFeatures {
    /// Up to this degree, from 1 to 100.
    pub fn new(degree: u32) -> Self {
        Self { degree }
    }

    /// The model for rows of this width, which is all that fitting learns.
    pub fn for_width(&self, width: usize) -> Result<PolynomialFeaturesModel> {
        let model = PolynomialFeaturesModel { degree: self.degree, width };
        model.monomials().map(|_| model)
    }
}

impl Fit for PolynomialFeatures {
    type Model = PolynomialFeaturesModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<Self::Model> {
        Sample::new(x, context)?;
        check::memory(
            "the polynomial features",
            x.len(),
            Monomials::count_up_to(x.width(), self.degree) as usize,
        )?;
        self.for_width(x.width())
    }
}

unsupervised_stage!(PolynomialFeatures);

/// [`PolynomialFeatures`] for rows of a known width.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PolynomialFeaturesModel {
    degree: u32,
    width: usize,
}

impl PolynomialFeaturesModel {
    /// A name for each feature, such as `a^2*b`, from a name for each column.
    pub fn names(&self, columns: &[impl AsRef<str>]) -> Result<Vec<String>> {
        check::length("names", self.width, columns.len())?;
        let monomials = self.monomials()?;
        let factor = |(name, power): (&str, u32)| match power {
            0 => None,
            1 => Some(name.to_owned()),
            _ => Some(format!("{name}^{power}")),
        };
        let name = |i| {
            columns
                .iter()
                .map(AsRef::as_ref)
                .zip(monomials.exponents(i))
                .filter_map(factor)
                .collect::<Vec<_>>()
                .join("*")
        };
        Ok((0..monomials.len()).map(name).collect())
    }

    fn monomials(&self) -> Result<Monomials> {
        check::require(
            (1..=100).contains(&self.degree),
            "the degree",
            self.degree,
            "from 1 to 100",
        )?;
        Monomials::new(self.width, 1..=self.degree)
    }
}

impl Transform for PolynomialFeaturesModel {
    fn transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let x = x.into();
        check::queries(x, self.width)?;
        self.monomials()?.matrix(x)
    }
}
