use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{seeded, with_targets};
use mercer_estimators::faer::linalg::solvers::DenseSolveCore;
use mercer_estimators::prelude::*;
use proptest::prelude::*;

use crate::{assert_close, residual_products, residuals, uniform};

#[test]
fn conforms() {
    conformance::regressor(Ols::new(), &[]);
    conformance::regressor(Ols::new().intercept(false), &[]);
    conformance::regressor(PolynomialFeatures::new(2).then(Ols::new()), &[]);
    conformance::transformer(
        PolynomialFeatures::new(3),
        &[PolynomialFeatures::new(0), PolynomialFeatures::new(101)],
    );
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn residuals_are_orthogonal_to_the_columns((x, y) in with_targets(1..=40, 1..=24), intercept: bool) {
        let model = Ols::new().intercept(intercept).fit(&x, &y)?;
        let products = residual_products(&x, &residuals(&model, &x, &y));
        prop_assert!(products[..x.ncols() + usize::from(intercept)].iter().all(|product| product.abs() < 1e-9));
        let rank = x.nrows().min(x.ncols() + usize::from(intercept));
        prop_assert_eq!(x.ncols() + usize::from(intercept) - model.aliased().len(), rank);
        prop_assert!((model.leverage(&x)?.iter().sum::<f64>() - rank as f64).abs() < 1e-8);
    }

    #[test]
    fn predictions_ignore_each_columns_units_and_origin(
        (x, y) in with_targets(12..=60, 4..=4), units in [-400..400, -400..400, -400..400, -400..400], origins in [0..30, 0..30, 0..30, 0..30], collinear: bool,
    ) {
        // Multiples of 1/1024 add, shift and scale exactly.
        let value = |i, j| (x[(i, j)] * 1024.0f64).round() / 1024.0;
        let x = Mat::from_fn(x.nrows(), 4, |i, j| if collinear && j == 2 { value(i, 0) - value(i, 1) } else { value(i, j) });
        let moved = Mat::from_fn(x.nrows(), 4, |i, j| (x[(i, j)] + 2f64.powi(origins[j])) * 2f64.powi(units[j]));
        let [plain, moved] = [&x, &moved].map(|x| Ols::new().fit(x, &y).unwrap().predict(x).unwrap());
        assert_close(&moved, &plain, 1e-11);
    }

    #[test]
    fn standard_errors_equal_the_textbook_formula((x, y) in with_targets(12..=40, 1..=5)) {
        let (n, d) = x.shape();
        let model = Ols::new().fit(&x, &y)?;
        let design = Mat::from_fn(n, d + 1, |i, j| if j < d { x[(i, j)] } else { 1.0 });
        let inverse = (design.transpose() * &design).partial_piv_lu().inverse();
        let variance = residuals(&model, &x, &y).iter().map(|r| r * r).sum::<f64>() / (n - d - 1) as f64;
        let summary = model.summary();
        let found: Vec<f64> = summary.coefficients.iter().chain(&summary.intercept).map(|term| term.standard_error.unwrap()).collect();
        assert_close(&found, &(0..=d).map(|j| (variance * inverse[(j, j)]).sqrt()).collect::<Vec<_>>(), 1e-10);
    }

    #[test]
    fn several_targets_equal_one_at_a_time(n in 3..30usize, d in 1..12usize, seed: u64) {
        let (x, y) = (uniform(n, d, seed), uniform(n, 3, !seed));
        let (ridge, lasso) = (Ridge::best_of(&[0.01, 1.0, 100.0]), Lasso::new(0.3));
        let together = (Ols::new().fit_several(&x, &y)?, ridge.fit_several(&x, &y)?, lasso.fit_several(&x, &y)?);
        for t in 0..3 {
            assert_close(together.0[t].coefficients(), Ols::new().fit(&x, y.col_as_slice(t))?.coefficients(), 1e-9);
            assert_close(together.1[t].coefficients(), ridge.fit(&x, y.col_as_slice(t))?.coefficients(), 1e-9);
            assert_close(together.2[t].coefficients(), lasso.fit(&x, y.col_as_slice(t))?.coefficients(), 1e-7);
        }
        prop_assert_eq!(together.0.predict(&x)?[0][2], together.0[2].predict(&x)?[0]);
    }
}

#[test]
fn an_ill_conditioned_polynomial_is_recovered_under_huge_residuals() {
    // The ninth difference is orthogonal to every polynomial of degree 8, and all of this is exact in f64.
    let difference = [1.0, -9.0, 36.0, -84.0, 126.0, -126.0, 84.0, -36.0, 9.0, -1.0];
    for (copies, noise) in [(1, 0.0), (1, 1e6), (2000, 1e6)] {
        let x = Mat::from_fn(30 * copies, 1, |i, _| (i % 30) as f64);
        let y: Vec<f64> = (0..30 * copies)
            .map(|i| (0..=8).map(|p| x[(i, 0)].powi(p)).sum::<f64>() + noise * difference[i % 10])
            .collect();
        let model = PolynomialFeatures::new(8).then(Ols::new()).fit(&x, &y).unwrap().last;
        assert_close(&[model.coefficients(), &[model.intercept()]].concat(), &[1.0; 9], 1e-13);
    }
}

/// The expected values are SciPy's.
#[test]
fn the_summary_and_the_intervals_are_those_of_a_t_distribution() {
    let x = Mat::from_fn(6, 1, |i, _| i as f64 + 1.0);
    let model = Ols::new().fit(&x, &[2.0, 1.0, 4.0, 3.0, 7.0, 5.0]).unwrap();
    let (summary, at) = (model.summary(), mat![[8.0]]);
    let slope = summary.coefficients[0];
    assert_close(
        &[slope.p_value().unwrap(), summary.f_p_value.unwrap()],
        &[0.06051140336275658; 2],
        1e-10,
    );
    assert_close(&[slope.interval(0.9).unwrap().unwrap().upper], &[1.6660564528239725], 1e-10);
    assert_close(
        &[model.confidence_intervals(&at, 0.95).unwrap()[0].lower],
        &[3.0684639780173084],
        1e-10,
    );
    assert_close(
        &[model.prediction_intervals(&at, 0.95).unwrap()[0].upper],
        &[14.024591708479953],
        1e-10,
    );
    assert_close(
        &[summary.r_squared.unwrap(), summary.adjusted_r_squared.unwrap()],
        &[0.6269387755102042, 0.5336734693877552],
        1e-12,
    );
    assert!(
        summary
            .named(&["dose"])
            .to_string()
            .contains("dose             0.91429      0.35264     2.593     0.0605 .")
    );
    for (degrees, p) in [
        (1.0, 0.20483276469913345),
        (2.5, 0.07257609554903183),
        (900.0, 0.002774197530678652),
        (99000.0, 0.0027004675998706443),
        (101000.0, 0.002700454301253665),
        (1000000000.0, 0.002699796129737913),
        (f64::INFINITY, 0.0026997960632601866),
    ] {
        let term =
            Coefficient { estimate: 3.0, standard_error: Some(1.0), degrees_of_freedom: degrees };
        assert_close(&[term.p_value().unwrap()], &[p], 1e-8);
    }
}

#[test]
fn without_spare_rows_there_is_no_inference() {
    let x = mat![[0.0], [1.0]];
    let model = Ols::new().fit(&x, &[1.0, 3.0]).unwrap();
    assert_eq!(
        (model.summary().coefficients[0].standard_error, model.summary().residual_sd),
        (None, None)
    );
    assert!(matches!(model.prediction_intervals(&x, 0.95), Err(Error::TooFewRows { .. })));
}
