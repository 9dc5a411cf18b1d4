//! Each estimator against its theorems.

mod descent;
mod gaussian;
mod gaussian_classifier;
mod knn;
mod lasso;
mod logistic;
mod ols;
mod ridge;

use mercer_core::random;
use mercer_estimators::prelude::*;
use rand::RngExt;

fn uniform(n: usize, d: usize, seed: u64) -> Mat<f64> {
    let mut rng = random::stream(seed, 0);
    Mat::from_fn(n, d, |_, _| rng.random_range(-1.0..1.0))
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
