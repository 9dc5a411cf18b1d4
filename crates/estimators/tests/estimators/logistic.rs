use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{labelled, seeded};
use mercer_estimators::faer::linalg::solvers::DenseSolveCore;
use mercer_estimators::prelude::*;
use proptest::prelude::*;

use crate::{assert_close, residual_products, uniform};

fn assert_stationary(
    model: &LogisticModel<usize>,
    lambda: f64,
    x: &Mat<f64>,
    y: &[usize],
    tolerance: f64,
) {
    let (probabilities, coefficients) = (model.probabilities(x).unwrap(), model.coefficients());
    for (row, class) in
        (model.classes().len() - coefficients.nrows()..model.classes().len()).enumerate()
    {
        let residuals: Vec<f64> =
            (0..y.len()).map(|i| f64::from(y[i] == class) - probabilities[(i, class)]).collect();
        let products = residual_products(x, &residuals);
        assert!(
            products[x.ncols()].abs() < tolerance,
            "the intercept's gradient is {}",
            products[x.ncols()]
        );
        for j in 0..x.ncols() {
            let gradient = products[j] - 2.0 * lambda * coefficients[(row, j)];
            assert!(
                gradient.abs() <= tolerance * x.col(j).norm_max().max(1.0),
                "column {j}'s gradient is {gradient}"
            );
        }
    }
}

#[test]
fn conforms() {
    conformance::probabilistic(
        Logistic::new().lambda(0.5),
        &[Logistic::new().lambda(-1.0), Logistic::new().lambda(f64::NAN)],
    );
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn the_penalised_gradient_is_zero_at_any_scales(
        (x, y) in (2..5usize).prop_flat_map(|k| labelled(5..=50, 1..=12, k)), power in -9..3, spread in 0..4, repeated: bool,
    ) {
        let (lambda, unit) = (10f64.powi(power), |j: usize| 10f64.powi(spread * (j as i32 % 5 - 1)));
        let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| (x[(i, if repeated { j / 2 } else { j })] + 100.0) * unit(j));
        assert_stationary(&Logistic::new().lambda(lambda).fit(&x, &y)?, lambda, &x, &y, 1e-7);
    }

    #[test]
    fn without_a_penalty_units_origins_and_copies_change_nothing(
        (x, y) in (2..5usize).prop_flat_map(|k| labelled(80..=120, 3..=3, k)), units in [-100..100, -100..100, -100..100, -100..100], origin in 0..30,
    ) {
        let x = Mat::from_fn(x.nrows(), 3, |i, j| (x[(i, j)] * 1024.0).round() / 1024.0);
        let moved = Mat::from_fn(x.nrows(), 4, |i, j| (x[(i, j % 3)] + 2f64.powi(origin)) * 2f64.powi(units[j]));
        let [plain, other] = [&x, &moved].map(|x| Logistic::new().fit(x, &y).unwrap());
        assert_stationary(&plain, 0.0, &x, &y, 1e-8);
        prop_assert!((plain.probabilities(&x)? - other.probabilities(&moved)?).norm_max() < 1e-9);
        prop_assert_eq!(other.inference().unwrap()[0][4].standard_error, None);
    }

    #[test]
    fn standard_errors_come_from_the_inverse_information((x, y) in labelled(60..=100, 1..=4, 2)) {
        let model = Logistic::new().fit(&x, &y)?;
        let p = model.probabilities(&x)?;
        let design = Mat::from_fn(x.nrows(), x.ncols() + 1, |i, j| (p[(i, 0)] * p[(i, 1)]).sqrt() * if j == 0 { 1.0 } else { x[(i, j - 1)] });
        let inverse = (design.transpose() * &design).partial_piv_lu().inverse();
        let found: Vec<f64> = model.inference().unwrap()[0].iter().map(|term| term.standard_error.unwrap()).collect();
        assert_close(&found, &inverse.diagonal().column_vector().iter().map(|variance| variance.sqrt()).collect::<Vec<_>>(), 1e-9);
    }

    /// On a line, there is a finite optimum exactly when the classes' ranges overlap in more than a point.
    #[test]
    fn separation_on_a_line_is_recognised_exactly((x, y) in labelled(2..=7, 1..=1, 2), unit in -20..20) {
        let x = Mat::from_fn(x.nrows(), 1, |i, _| x[(i, 0)].round() * 3f64.powi(unit));
        let least = |class, sign: f64| (0..y.len()).filter(|&i| y[i] == class).map(|i| sign * x[(i, 0)]).fold(f64::INFINITY, f64::min);
        let gaps = [least(1, 1.0) + least(0, -1.0), least(0, 1.0) + least(1, -1.0)];
        let expected = match gaps[0].max(gaps[1]) {
            gap if gap < 0.0 || gaps == [0.0; 2] => None,
            gap => Some(Error::Separated { completely: gap > 0.0 }),
        };
        prop_assert_eq!(Logistic::new().fit(&x, &y).err(), expected);
    }

    #[test]
    fn a_level_with_one_class_is_quasi_separation_in_any_coordinates(
        (x, y) in (2..5usize).prop_flat_map(|k| labelled(80..=200, 3..=3, k)), rare in 1..6usize, levels in 1..3usize, oblique: bool,
    ) {
        let n = x.nrows();
        let y: Vec<usize> = (0..n).map(|i| if i >= n - rare * levels { (n - 1 - i) / rare } else { y[i] }).collect();
        let value = |i: usize, j: usize| if j < 3 { (x[(i, j)] * 64.0).round() / 64.0 } else { f64::from((n - 1 - i) / rare == j - 3) };
        let x = Mat::from_fn(n, 3 + levels, |i, j| value(i, j) + if oblique && j > 0 { 3.0 * value(i, j - 1) } else { 0.0 });
        prop_assert_eq!(Logistic::new().fit(&x, &y).err(), Some(Error::Separated { completely: false }));
    }

    #[test]
    fn a_class_of_one_row_is_separated_by_any_dummy((x, y) in (2..5usize).prop_flat_map(|k| labelled(60..=150, 4..=4, k)), scale in -3..4) {
        let y: Vec<usize> = y.iter().enumerate().map(|(i, &class)| if i == 9 { 7 } else { class }).collect();
        let x = Mat::from_fn(x.nrows(), 4, |i, j| if j < 2 { x[(i, j)] * 10f64.powi(scale) } else { f64::from(i % 3 == j - 1) });
        prop_assert_eq!(Logistic::new().fit(&x, &y).err(), Some(Error::Separated { completely: false }));
    }

    #[test]
    fn a_far_row_on_the_right_side_changes_nothing((mut x, mut y) in labelled(60..=100, 2..=2, 2), far in 4..12) {
        let expected = Logistic::new().fit(x.subrows(1, y.len() - 1), &y[1..])?;
        prop_assume!(expected.coefficients()[(0, 0)].abs() > 0.02);
        (x[(0, 0)], y[0]) = (10f64.powi(far), usize::from(expected.coefficients()[(0, 0)] > 0.0));
        prop_assert!((Logistic::new().fit(&x, &y)?.coefficients() - expected.coefficients()).norm_max() < 1e-6);
    }
}

#[test]
fn many_rows_start_from_a_sample_and_end_at_the_optimum_even_if_it_misleads() {
    let (n, draws) = (40_000, uniform(40_000, 4, 3));
    let label = |i: usize| usize::from(3.0 * draws[(i, 0)] - draws[(i, 1)] > 3.0 * draws[(i, 3)]);
    let fit = |x: MatRef<'_, f64>, y: &[usize], lambda: f64| {
        let model = Logistic::new().lambda(lambda).fit(x, y).unwrap();
        assert_stationary(&model, lambda, &x.to_owned(), y, 1e-4);
        model.ending().iterations
    };
    // The sample is every seventeenth row. It is made contrary, separable, and of one class.
    let in_sample: [&dyn Fn(usize) -> usize; 4] =
        [&label, &|i| 1 - label(i), &|i| usize::from(draws[(i, 0)] > 0.0), &|_| 0];
    for lambda in [0.0, 0.5] {
        let steps = in_sample.map(|odd| {
            let y = Vec::from_iter((0..n).map(|i| if i % 17 == 0 { odd(i) } else { label(i) }));
            fit(draws.subcols(0, 3), &y, lambda)
        });
        assert!(steps[0] < steps[3], "{steps:?}");
    }
}

#[test]
fn columns_that_the_sample_hardly_sees_cost_few_steps() {
    let (n, draws) = (40_000, uniform(40_000, 2, 5));
    let x =
        Mat::from_fn(n, 9, |i, j| if j == 0 { draws[(i, 0)] } else { f64::from(i % 1601 == j) });
    let y = Vec::from_iter((0..n).map(|i| usize::from(2.0 * draws[(i, 0)] > draws[(i, 1)])));
    let model = Logistic::new().lambda(0.5).fit(&x, &y).unwrap();
    assert_stationary(&model, 0.5, &x, &y, 1e-4);
    assert!(model.ending().iterations <= 6, "{:?}", model.ending());
}

#[test]
fn many_parameters_converge_with_or_without_their_hessian() {
    for (n, d, k) in [(60, 3000, 2), (600, 60, 12)] {
        let (x, y) = (uniform(n, d, 3), (0..n).map(|i| i % k).collect::<Vec<_>>());
        assert_stationary(&Logistic::new().lambda(0.5).fit(&x, &y).unwrap(), 0.5, &x, &y, 1e-5);
    }
    let wide =
        Logistic::new().fit(&uniform(20, 3000, 4), &(0..20).map(|i| i % 2).collect::<Vec<_>>());
    assert_eq!(wide.unwrap_err(), Error::Separated { completely: true });
}

#[test]
fn many_classes_of_one_hot_levels_take_few_steps_under_a_light_penalty() {
    let (n, levels, k) = (600, 60, 20);
    let (noise, y) = (uniform(n, 1, 8), (0..n).map(|i| (i + i / 420) % k).collect::<Vec<_>>());
    let x = Mat::from_fn(n, levels + 2, |i, j| match j.checked_sub(levels) {
        None => 8.0 * f64::from(i % levels == j),
        Some(0) => noise[(i, 0)],
        Some(_) => 1.0,
    });
    let model = Logistic::new().lambda(0.1).fit(&x, &y).unwrap();
    assert_stationary(&model, 0.1, &x, &y, 1e-6);
    assert!(model.ending().iterations < 150, "{:?}", model.ending());
}

#[test]
fn high_powers_of_an_offset_column_fit_as_well_as_centred_ones() {
    let (x, noise) = (uniform(400, 1, 5), uniform(400, 1, 6));
    let y: Vec<bool> =
        (0..400).map(|i| (4.0 * x[(i, 0)]).sin() + 2.0 * noise[(i, 0)] > 0.0).collect();
    let objective = |offset: f64| {
        let fitted = PolynomialFeatures::new(6)
            .then(Logistic::new())
            .fit(&(&x + Mat::full(400, 1, offset)), &y);
        fitted.unwrap().last.ending().objective
    };
    assert_close(&[objective(12.0)], &[objective(0.0)], 1e-7);
}

#[test]
fn a_sliver_of_the_loss_still_settles_its_coefficient() {
    // The rows at 0 settle the intercept at ln 2, so the slope solves u / (1 + 2 exp(uw)) = 2λw.
    let (u, lambda) = (1e6, 1e-6);
    let model =
        Logistic::new().lambda(lambda).fit(&mat![[0.0], [0.0], [0.0], [u]], &[0, 1, 1, 1]).unwrap();
    let w = model.coefficients()[(0, 0)];
    assert_close(&[u / (1.0 + 2.0 * f64::exp(u * w))], &[2.0 * lambda * w], 1e-6);
}

#[test]
fn classes_of_a_single_extreme_row_are_separation() {
    let x = uniform(400, 6, 7);
    let y: Vec<usize> = (0..400)
        .map(|i| if i < 3 { 20 + i } else { (3.0 * (x[(i, 0)] + 1.0)) as usize + i % 6 })
        .collect();
    let x = Mat::from_fn(400, 6, |i, j| {
        x[(i, j)] + if i < 3 && j == i + 1 { 1.0 + x[(i, j)].abs() } else { 0.0 } * 2.0
    });
    assert_eq!(Logistic::new().fit(&x, &y).unwrap_err(), Error::Separated { completely: false });
}
