//! Gradient descent.

mod quadratic;

use mercer_core::{Context, Ending, Error, Result, Stop, check};
use mercer_linalg_utils::dense;
use mercer_linalg_utils::products::dot;
pub use quadratic::Quadratic;

/// A differentiable function to minimise. A pair of closures is one: the value, and the gradient.
pub trait Objective {
    /// The value at a point.
    fn value(&self, point: &[f64]) -> f64;

    /// The gradient at a point.
    fn gradient(&self, point: &[f64]) -> Vec<f64>;

    /// The number of coordinates, if it is fixed.
    fn dimension(&self) -> Option<usize> {
        None
    }
}

impl<V: Fn(&[f64]) -> f64, G: Fn(&[f64]) -> Vec<f64>> Objective for (V, G) {
    fn value(&self, point: &[f64]) -> f64 {
        self.0(point)
    }

    fn gradient(&self, point: &[f64]) -> Vec<f64> {
        self.1(point)
    }
}

/// Steepest descent: minimises any differentiable `f` by `x ← x − step · ∇f(x)`.
///
/// It ends when the gradient is `tol` times as long as at the start, or the point is within
/// rounding of a minimum. An observer sees each new point, as a row, and its value.
///
/// # Cost
///
/// A value and a gradient for each step, and for each halving in a line search.
///
/// # Errors
///
/// - [`Error::Diverged`], which names the step size, if the iterates run away or go round for ever.
/// - [`Error::NotConverged`] if the point stops short of a minimum or, unless
///   [`max_iter`](Self::max_iter) is set, after a million steps.
/// - [`Error::Parameter`] if the step is not above 0, `tol` is negative, or `f` or its gradient is
///   not finite at the start.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let bowl = (|x: &[f64]| (x[0] - 3.0).powi(2), |x: &[f64]| vec![2.0 * (x[0] - 3.0)]);
/// let descent = GradientDescent::line_search().minimize(&bowl, &[0.0])?;
/// assert!((descent.point[0] - 3.0).abs() < 1e-8);
/// assert!(GradientDescent::fixed(1.5).minimize(&bowl, &[0.0]).unwrap_err().to_string().contains("1.5"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct GradientDescent {
    fixed_step: Option<f64>,
    tol: f64,
    stop: Stop,
}

/// Where a descent ended, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Descent {
    /// The last point.
    pub point: Vec<f64>,
    /// The steps taken, and the value there.
    pub ending: Ending,
}

/// A gradient this many times as long as the first, at a higher value, has run away.
const RUNAWAY: f64 = 1e6;

/// After this many steps that lower neither the value nor the gradient, none will.
const PATIENCE: usize = 1000;

impl GradientDescent {
    /// With the same step size, or learning rate, every time.
    pub fn fixed(step: f64) -> Self {
        Self { fixed_step: Some(step), ..Self::line_search() }
    }

    /// With each step halved, from twice the last one, until the value falls enough (Armijo's rule).
    pub fn line_search() -> Self {
        Self { fixed_step: None, tol: 1e-10, stop: Stop::Guard(1_000_000) }
    }

    /// The share of the first gradient's length to stop at. The default is 10⁻¹⁰.
    pub fn tol(self, tol: f64) -> Self {
        Self { tol, ..self }
    }

    /// Ends after this many steps, converged or not. Diverging or stalling before then is still an error.
    pub fn max_iter(self, iterations: usize) -> Self {
        Self { stop: Stop::Requested(iterations), ..self }
    }

    /// Descends from `start`.
    pub fn minimize(&self, objective: &impl Objective, start: &[f64]) -> Result<Descent> {
        self.minimize_with(objective, start, Context::default())
    }

    /// The same, showing each step to the context's observer.
    pub fn minimize_with(
        &self,
        objective: &impl Objective,
        start: &[f64],
        context: Context<'_>,
    ) -> Result<Descent> {
        self.fixed_step.map_or(Ok(()), |step| check::positive("the step size", step))?;
        check::non_negative("tol", self.tol)?;
        check::rows(
            "the start",
            dense::row(start).into(),
            objective.dimension().unwrap_or(start.len()),
        )?;
        let mut here = Probe::new(objective, start.to_vec())?;
        check::require(
            here.is_finite(),
            "the objective or its gradient at the start",
            "not finite",
            "finite",
        )?;
        let (first_value, first_slope) = (here.value, here.slope);
        let mut step = self.fixed_step.unwrap_or(0.5);
        let (mut least_value, mut least_slope, mut last_progress) = (first_value, first_slope, 0);

        let (iterations, converged) = self.stop.iterate(|iteration| {
            let next = match self.fixed_step {
                Some(_) => here.after(objective, step)?,
                None => here.search(objective, &mut step)?,
            };
            // Rounding alone would keep a point this near the minimum from settling.
            let still = here
                .point
                .iter()
                .zip(&next.point)
                .all(|(a, b)| (a - b).abs() <= 4.0 * f64::EPSILON * a.abs());
            here = next;
            if here.value < least_value || here.slope < least_slope {
                (least_value, least_slope, last_progress) =
                    (least_value.min(here.value), least_slope.min(here.slope), iteration);
            }
            let runaway = here.slope > RUNAWAY * first_slope && here.value > first_value;
            if !here.is_finite() || runaway || iteration > last_progress + PATIENCE {
                return Err(Error::Diverged { step, iterations: iteration });
            }
            context.report(iteration, &|| here.value, &[], Some(dense::row(&here.point)));
            let flat = here.slope <= self.tol * first_slope;
            if still && !flat && !here.is_at_rest(objective)? {
                let advice = "the point no longer moves; check the step size and the gradient, and that there is a minimum";
                return Err(Error::NotConverged { iterations: iteration, advice });
            }
            Ok(flat || still)
        })?;
        Ok(Descent {
            point: here.point,
            ending: Ending { iterations, objective: here.value, converged },
        })
    }
}

/// A point, with the objective there.
struct Probe {
    point: Vec<f64>,
    value: f64,
    gradient: Vec<f64>,
    /// The gradient's length.
    slope: f64,
}

impl Probe {
    fn new(objective: &dyn Objective, point: Vec<f64>) -> Result<Self> {
        let gradient = objective.gradient(&point);
        check::length("entries in the gradient", point.len(), gradient.len())?;
        Ok(Self {
            value: objective.value(&point),
            slope: dense::column(&gradient).norm_l2(),
            point,
            gradient,
        })
    }

    fn is_finite(&self) -> bool {
        self.value.is_finite() && self.gradient.iter().all(|entry| entry.is_finite())
    }

    fn after(&self, objective: &dyn Objective, step: f64) -> Result<Self> {
        Self::new(
            objective,
            self.point.iter().zip(&self.gradient).map(|(x, g)| x - step * g).collect(),
        )
    }

    /// Whether the minimum along the gradient is within rounding of here: a hair further, it has turned.
    fn is_at_rest(&self, objective: &dyn Objective) -> Result<bool> {
        let hair = 1e-9 * dense::column(&self.point).norm_l2();
        Ok(dot(&self.gradient, &self.after(objective, hair / self.slope)?.gradient) <= 0.0)
    }

    /// Ends at the latest when the step is too small to move the point.
    fn search(&self, objective: &dyn Objective, step: &mut f64) -> Result<Self> {
        *step = (*step * 2.0).clamp(f64::MIN_POSITIVE, f64::MAX);
        loop {
            let next = self.after(objective, *step)?;
            let (fall, promised) = (self.value - next.value, *step * self.slope * self.slope);
            // Near the minimum the values differ only by rounding, but the slope still shows an overshoot.
            let unseen = promised.max(-fall) <= 1e-12 * self.value.abs();
            let short_of_minimum = || dot(&self.gradient, &next.gradient) >= 0.0;
            if next.point == self.point
                || next.is_finite()
                    && if unseen { short_of_minimum() } else { fall >= promised / 4.0 }
            {
                return Ok(next);
            }
            *step /= 2.0;
        }
    }
}
