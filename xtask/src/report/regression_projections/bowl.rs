use mercer_estimators::Quadratic;

use crate::report::prelude::*;

/// The function of Problem 6, as it is given.
pub(super) fn f(x: &[f64]) -> f64 {
    0.5 * x[0] * x[0] + x[1] * x[1] + 2.0 * x[0] + x[1]
}

/// The same function as `½ xᵀHx + g·x`.
pub(super) fn quadratic() -> Result<Quadratic> {
    Ok(Quadratic::new(mat![[1.0, 0.0], [0.0, 2.0]].as_ref(), &[2.0, 1.0], 0.0)?)
}

pub(super) fn random_point(rng: &mut Rng) -> [f64; 2] {
    [(); 2].map(|()| rng.random_range(-5.0..5.0))
}
