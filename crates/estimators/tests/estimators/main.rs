//! Each estimator against its theorems.

mod best_line;
mod calibration;
mod descent;
mod gaussian;
mod gaussian_classifier;
mod knn;
mod lasso;
mod logistic;
mod logistic_rule;
mod majority;
mod network;
mod ols;
mod pieces;
mod ridge;

use mercer_core::random;
use mercer_estimators::prelude::*;
use rand::RngExt;

fn uniform(n: usize, d: usize, seed: u64) -> Mat<f64> {
    let mut rng = random::stream(seed, 0);
    Mat::from_fn(n, d, |_, _| rng.random_range(-1.0..1.0))
}

/// Lets an estimator for two classes face the conformance suite's three.
struct FirstAgainstRest<E>(E);

impl<E: Fit<[f64]>> Fit<[f64]> for FirstAgainstRest<E> {
    type Model = E::Model;

    fn fit_with(&self, x: Rows<'_>, y: &[f64], context: Context<'_>) -> Result<E::Model, Error> {
        self.0.fit_with(x, &Vec::from_iter(y.iter().map(|label| label.clamp(0.0, 1.0))), context)
    }
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let size = expected.iter().fold(f64::MIN_POSITIVE, |size, value| value.abs().max(size));
    let close = found.len() == expected.len()
        && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * size);
    assert!(close, "{found:?} is not {expected:?}");
}

/// `Σᵢ rᵢ xᵢⱼ` for each column, and then `Σᵢ rᵢ`.
fn residual_products(x: &Mat<f64>, residuals: &[f64]) -> Vec<f64> {
    let product = |j| {
        residuals
            .iter()
            .enumerate()
            .map(|(i, r)| r * if j < x.ncols() { x[(i, j)] } else { 1.0 })
            .sum()
    };
    (0..=x.ncols()).map(product).collect()
}

fn residuals(model: &LinearModel, x: &Mat<f64>, y: &[f64]) -> Vec<f64> {
    y.iter().zip(model.predict(x).unwrap()).map(|(y, fit)| y - fit).collect()
}
