use faer::{Mat, MatRef};
use mercer_core::{Context, Error, Result, Rows, Sample, Weights, check};
use mercer_linalg_utils::products::{add, dot};
use mercer_linalg_utils::{Scatter, dense};

use super::Objective;

/// The objective `½ xᵀHx + g·x + c`, about which descent can be predicted exactly.
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let bowl = Quadratic::new(mat![[1.0, 0.0], [0.0, 4.0]].as_ref(), &[-1.0, 8.0], 0.0)?;
/// assert_eq!(bowl.minimizer()?, [1.0, -2.0]);
/// assert_eq!(bowl.largest_stable_step()?, 0.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Quadratic {
    hessian: Mat<f64>,
    linear: Vec<f64>,
    constant: f64,
}

/// Curvature within this share of its size is rounding.
const FLAT: f64 = 1e-13;

impl Quadratic {
    /// From `H`, `g` and `c`. Only the symmetric part of `H` counts, and that is what is kept.
    pub fn new(hessian: MatRef<'_, f64>, linear: &[f64], constant: f64) -> Result<Self> {
        check::at_least("the number of coordinates", linear.len(), 1)?;
        check::length("rows in the Hessian", linear.len(), hessian.nrows())?;
        check::rows("the Hessian", hessian.into(), linear.len())?;
        check::rows("the linear term", dense::row(linear).into(), linear.len())?;
        check::require(constant.is_finite(), "the constant", constant, "finite")?;
        Ok(Self {
            hessian: (hessian + hessian.transpose()) * 0.5,
            linear: linear.to_vec(),
            constant,
        })
    }

    /// `‖Xw − y‖²`, as a function of `w`. An intercept needs a column of ones.
    pub fn least_squares<'a>(x: impl Into<Rows<'a>>, y: &[f64]) -> Result<Self> {
        let x = x.into();
        let (d, y) = (x.width(), Sample::new(x, Context::default())?.targets(y)?);
        check::memory("the Hessian", 4 * d, d)?;
        let products = Scatter::joint(&[x, dense::column(&y).into()], Weights(None)).about_zero();
        let linear: Vec<f64> = (0..d).map(|j| -2.0 * products[(j, d)]).collect();
        Self::new((products.submatrix(0, 0, d, d) * 2.0).as_ref(), &linear, products[(d, d)])
    }

    /// This plus `λ‖x‖²`.
    pub fn with_ridge(&self, lambda: f64) -> Result<Self> {
        check::non_negative("lambda", lambda)?;
        Self::new(
            (&self.hessian + dense::diagonal(self.linear.len(), |_| 2.0 * lambda)).as_ref(),
            &self.linear,
            self.constant,
        )
    }

    /// This times a factor, such as ½ or 1/n.
    pub fn scaled(&self, factor: f64) -> Result<Self> {
        let linear: Vec<f64> = self.linear.iter().map(|g| factor * g).collect();
        Self::new((&self.hessian * factor).as_ref(), &linear, factor * self.constant)
    }

    /// `H`.
    pub fn hessian(&self) -> MatRef<'_, f64> {
        self.hessian.as_ref()
    }

    /// The eigenvalues of `H`, descending.
    pub fn curvatures(&self) -> Result<Vec<f64>> {
        Ok(dense::symmetric_eigen(self.hessian())?.values)
    }

    /// Whether `H` is positive semi-definite.
    pub fn is_convex(&self) -> Result<bool> {
        Ok(self.balanced()?.0.values.last().is_some_and(|&least| least >= -FLAT))
    }

    /// The one point where the gradient is zero, if that is a minimum.
    pub fn minimizer(&self) -> Result<Vec<f64>> {
        let (spectrum, scales) = self.balanced()?;
        if spectrum.values.iter().any(|&curvature| curvature <= FLAT) {
            return Err(Error::parameter(
                "the Hessian",
                "singular or indefinite",
                "positive definite for there to be one minimum",
            ));
        }
        let pull: Vec<f64> = self.linear.iter().zip(&scales).map(|(g, scale)| -g / scale).collect();
        let mut along = dense::times(spectrum.vectors.transpose(), &pull);
        along.iter_mut().zip(&spectrum.values).for_each(|(along, curvature)| *along /= curvature);
        Ok(dense::times(spectrum.vectors.as_ref(), &along)
            .into_iter()
            .zip(scales)
            .map(|(x, scale)| x / scale)
            .collect())
    }

    /// 2 over the largest curvature. If there is a minimum, every smaller fixed step reaches it from
    /// any start, and no other step does.
    pub fn largest_stable_step(&self) -> Result<f64> {
        check::require(
            self.is_convex()?,
            "the Hessian",
            "indefinite",
            "positive semi-definite for any step to be stable",
        )?;
        Ok(2.0 / self.curvatures()?[0].max(0.0))
    }

    /// The spectrum of `H` scaled to a unit diagonal, so that units do not matter, and the scales.
    fn balanced(&self) -> Result<(dense::Spectrum, Vec<f64>)> {
        let scale = |j| {
            Some(f64::abs(self.hessian[(j, j)]).sqrt()).filter(|&scale| scale > 0.0).unwrap_or(1.0)
        };
        let scales: Vec<f64> = (0..self.linear.len()).map(scale).collect();
        let balanced = Mat::from_fn(scales.len(), scales.len(), |i, j| {
            self.hessian[(i, j)] / scales[i] / scales[j]
        });
        Ok((dense::symmetric_eigen(balanced.as_ref())?, scales))
    }
}

/// A point must have as many coordinates as the quadratic, as an index must be in range.
impl Objective for Quadratic {
    fn value(&self, point: &[f64]) -> f64 {
        dot(&dense::times(self.hessian(), point), point) / 2.0
            + dot(&self.linear, point)
            + self.constant
    }

    fn gradient(&self, point: &[f64]) -> Vec<f64> {
        let mut gradient = dense::times(self.hessian(), point);
        add(&mut gradient, &self.linear);
        gradient
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.linear.len())
    }
}
