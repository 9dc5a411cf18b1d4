use faer::Mat;
use mercer_core::{Error, Result, Rows, Transform, check};
use mercer_linalg_utils::Monomials;

use crate::Kernel;

/// The explicit map `φ` of a linear or polynomial kernel, with `φ(x)·φ(z) = k(x, z)`.
///
/// Each feature is a monomial times a factor from the multinomial theorem. They come lowest degree
/// first, then as `x₁², x₁x₂, x₂²`. With `coef0` zero, only the highest degree occurs.
#[derive(Clone, Debug)]
pub struct FeatureMap {
    monomials: Monomials,
    factors: Vec<f64>,
}

impl FeatureMap {
    /// The map for rows of this width. Only a linear kernel has one, and a polynomial kernel with a
    /// given `gamma` and `coef0 ≥ 0`.
    pub fn new(kernel: &Kernel, width: usize) -> Result<Self> {
        kernel.check()?;
        let (degree, gamma, coef0) = as_polynomial(kernel).ok_or_else(|| {
            Error::parameter(
                "the kernel",
                format!("{kernel:?}"),
                "linear, or polynomial with coef0 ≥ 0",
            )
        })?;
        let monomials = Monomials::new(width, if coef0 > 0.0 { 0 } else { degree }..=degree)?;
        let factorial = |n: u32| (2..=n).map(f64::from).product::<f64>();
        let factor = |monomial| {
            let exponents = monomials.exponents(monomial);
            let power: u32 = exponents.iter().sum();
            let orderings: f64 =
                exponents.into_iter().chain([degree - power]).map(factorial).product();
            let scale =
                gamma.sqrt().powi(power as i32) * coef0.sqrt().powi((degree - power) as i32);
            (factorial(degree) / orderings).sqrt() * scale
        };
        Ok(Self { factors: (0..monomials.len()).map(factor).collect(), monomials })
    }

    /// How many features the kernel's map would have, if it has one.
    pub fn dimension(kernel: &Kernel, width: usize) -> Option<f64> {
        let (degree, _, coef0) = as_polynomial(kernel)?;
        let variables = if coef0 > 0.0 { width } else { width.saturating_sub(1) };
        Some(Monomials::count_up_to(variables, degree))
    }

    /// The number of features, at least 1.
    #[allow(clippy::len_without_is_empty, reason = "there is always one")]
    pub fn len(&self) -> usize {
        self.factors.len()
    }

    /// The power of each column in a feature's monomial.
    pub fn exponents(&self, feature: usize) -> Vec<u32> {
        self.monomials.exponents(feature)
    }

    /// What a feature's monomial is multiplied by.
    pub fn factor(&self, feature: usize) -> f64 {
        self.factors[feature]
    }
}

impl Transform for FeatureMap {
    fn transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let x = x.into();
        check::queries(x, self.monomials.width())?;
        let mut features = self.monomials.matrix(x)?;
        for (j, factor) in self.factors.iter().enumerate() {
            features.col_as_slice_mut(j).iter_mut().for_each(|value| *value *= factor);
        }
        check::queries((&features).into(), self.len())
            .map_err(|_| Error::Overflow("the kernel"))?;
        Ok(features)
    }
}

/// The degree, `gamma` and `coef0` of a kernel that has finitely many real features.
fn as_polynomial(kernel: &Kernel) -> Option<(u32, f64, f64)> {
    match *kernel {
        Kernel::Linear => Some((1, 1.0, 0.0)),
        Kernel::Polynomial { degree, gamma, coef0 } if coef0 >= 0.0 => {
            Some((degree, gamma?, coef0))
        }
        _ => None,
    }
}
