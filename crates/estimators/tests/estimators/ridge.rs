use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{seeded, with_targets};
use mercer_estimators::faer::ColRef;
use mercer_estimators::faer::linalg::solvers::Solve;
use mercer_estimators::prelude::*;
use proptest::prelude::*;

use crate::{assert_close, residual_products, residuals, uniform};

#[test]
fn conforms() {
    let invalid = [
        Ridge::new(-1.0),
        Ridge::new(f64::NAN),
        Ridge::best_of(&[]),
        Ridge::new(1.0).penalty_matrix(&mat![[1.0]]),
    ];
    conformance::regressor(Ridge::new(2.0), &invalid);
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn weighted_ridge_equals_its_closed_form((x, y) in with_targets(1..=20, 1..=12), lambda in 0.01..10.0f64, seed: u64) {
        let shape = uniform(x.ncols() + 2, x.ncols(), seed);
        let expected = (x.transpose() * &x + shape.transpose() * &shape * lambda).partial_piv_lu().solve(x.transpose() * ColRef::from_slice(&y));
        let model = Ridge::new(lambda).penalty_matrix(&shape).intercept(false).fit(&x, &y)?;
        assert_close(model.coefficients(), &expected.iter().copied().collect::<Vec<_>>(), 1e-9);
    }

    #[test]
    fn the_gradient_is_zero_at_any_shape_and_scales((x, y) in with_targets(2..=20, 1..=30), power in -6..4, large in 0..9) {
        let (lambda, unit) = (10f64.powi(power), |j| if j == 0 { 10f64.powi(large) } else { 1.0 });
        let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] * unit(j));
        let model = Ridge::new(lambda).fit(&x, &y)?;
        for (j, product) in residual_products(&x, &residuals(&model, &x, &y)).into_iter().enumerate() {
            prop_assert!((product - lambda * model.coefficients().get(j).unwrap_or(&0.0)).abs() < 1e-10 * unit(j));
        }
    }

    #[test]
    fn leave_one_out_equals_refitting((x, y) in with_targets(3..=14, 1..=20), intercept: bool, shaped: bool, large in 0..5, seed: u64) {
        let (n, d) = x.shape();
        let x = Mat::from_fn(n, d, |i, j| x[(i, j)] * if j == 0 { 10f64.powi(large) } else { 1.0 });
        let (weights, shape): (Vec<f64>, _) = ((0..n).map(|i| 0.5 + (i % 3) as f64).collect(), uniform(d + 3, d, seed));
        let ridge = |lambdas: &[f64]| {
            let ridge = Ridge::best_of(lambdas).intercept(intercept);
            if shaped { ridge.penalty_matrix(&shape) } else { ridge }
        };
        let lambdas = [30.0, 0.01, 1.0];
        let path = ridge(&lambdas).path(&x, &y, Context::default().weights(&weights))?;
        for model in &path {
            let single = ridge(&[model.lambda()]);
            let square = |row: usize| {
                let mut without = weights.clone();
                without[row] = 0.0;
                weights[row] * residuals(&single.fit_weighted(&x, &y, &without).unwrap(), &x, &y)[row].powi(2)
            };
            let error = (0..n).map(square).sum::<f64>() / weights.iter().sum::<f64>();
            assert_close(&[model.leave_one_out_error().unwrap()], &[error], 1e-7);
            assert_close(model.coefficients(), single.fit_weighted(&x, &y, &weights)?.coefficients(), 1e-6);
        }
        let best = path.iter().min_by(|a, b| a.leave_one_out_error().partial_cmp(&b.leave_one_out_error()).unwrap()).unwrap();
        prop_assert_eq!(ridge(&lambdas).fit_weighted(&x, &y, &weights)?.leave_one_out_error(), best.leave_one_out_error());
    }
}

#[test]
fn a_row_that_only_it_can_explain_rules_out_no_penalty() {
    let (x, y) = (
        mat![[0.0, 1.0], [0.0, 2.0], [0.0, 3.0], [0.0, 5.0], [1.0, 4.0]],
        [1.0, 2.0, 3.0, 5.0, 9.0],
    );
    let path = Ridge::best_of(&[0.0, 1.0]).path(&x, &y, Context::default()).unwrap();
    assert_eq!(path[0].leave_one_out_error(), None);
    assert_close(path[0].coefficients(), &[5.0, 1.0], 1e-12);
    assert_eq!(Ridge::best_of(&[0.0, 1.0]).fit(&x, &y).unwrap().lambda(), 1.0);
}

#[test]
fn repeated_wide_rows_equal_their_mean_at_a_tiny_penalty() {
    let distinct = uniform(5, 20, 1) * 1e6;
    let (x, y) =
        (Mat::from_fn(6, 20, |i, j| distinct[(i % 5, j)]), [1.0, -2.0, 4.0, 0.5, 3.0, 8.0]);
    let merged = Ridge::new(1e-8)
        .fit_weighted(&distinct, &[4.5, -2.0, 4.0, 0.5, 3.0], &[2.0, 1.0, 1.0, 1.0, 1.0])
        .unwrap();
    assert_close(
        Ridge::new(1e-8).fit(&x, &y).unwrap().coefficients(),
        merged.coefficients(),
        1e-11,
    );
    assert_close(
        Ridge::best_of(&[1e-8, 1.0]).path(&x, &y, Context::default()).unwrap()[0].coefficients(),
        merged.coefficients(),
        1e-9,
    );
}

#[test]
fn a_query_is_refused_if_too_large_even_where_its_coefficient_is_zero() {
    let model = Ridge::new(1.0).fit(&mat![[0.0, 5.0], [1.0, 5.0]], &[0.0, 1.0]).unwrap();
    assert!(model.predict(&mat![[0.0, 9e151]]).is_ok());
    for value in [2e152, f64::INFINITY, f64::NAN] {
        let refusal = model.predict(&mat![[0.0, 5.0], [0.0, value]]);
        assert!(matches!(refusal, Err(Error::Cell { row: 1, column: 1, .. })), "{value}");
    }
}
