use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{seeded, with_targets};
use mercer_estimators::prelude::*;
use proptest::prelude::*;

use crate::{assert_close, residual_products, residuals, uniform};

fn assert_optimal(model: &LassoModel, l1_ratio: f64, x: &Mat<f64>, y: &[f64]) {
    let (products, threshold) =
        (residual_products(x, &residuals(model, x, y)), model.lambda() * l1_ratio / 2.0);
    assert!(products[x.ncols()].abs() < 1e-7);
    for (j, &w) in model.coefficients().iter().enumerate() {
        let pull = products[j] - model.lambda() * (1.0 - l1_ratio) * w;
        let excess =
            if w == 0.0 { pull.abs() - threshold } else { (pull - threshold.copysign(w)).abs() };
        assert!(
            excess < 1e-8 * x.col(j).norm_l2().max(1e-3),
            "column {j} is {excess} from optimal"
        );
    }
}

#[test]
fn conforms() {
    conformance::regressor(Lasso::new(2.0), &[Lasso::new(-1.0), Lasso::new(1.0).l1_ratio(1.5)]);
    conformance::regressor(Lasso::new(2.0).l1_ratio(0.5), &[]);
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn solution_meets_the_subgradient_conditions(
        (x, y) in with_targets(2..=30, 1..=40), power in -6..3, quarters in 0..=4, kind in 0..4,
    ) {
        let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| match kind {
            0 => x[(i, j)],
            1 => x[(i, j / 2)],
            2 => x[(i, 0)] + 1e-4 * x[(i, j)],
            _ => x[(i, j)] * 10f64.powi(j as i32 % 9 - 3),
        });
        let l1_ratio = f64::from(quarters) / 4.0;
        assert_optimal(&Lasso::new(10f64.powi(power)).l1_ratio(l1_ratio).fit(&x, &y)?, l1_ratio, &x, &y);
    }

    #[test]
    fn a_path_starts_empty_and_each_point_is_optimal((x, y) in with_targets(5..=30, 1..=40)) {
        let path = Lasso::new(1e-3).path(&x, &y, 12, Context::default())?;
        prop_assert!(path[0].coefficients().iter().all(|&w| w == 0.0) && path[1].coefficients().iter().any(|&w| w != 0.0));
        prop_assert_eq!(path[11].lambda(), 1e-3);
        path.iter().for_each(|model| assert_optimal(model, 1.0, &x, &y));
    }
}

#[test]
fn the_ends_of_the_family_are_ridge_and_least_squares() {
    let x = PolynomialFeatures::new(7)
        .for_width(1)
        .unwrap()
        .transform(&(uniform(50, 1, 1) + Mat::<f64>::ones(50, 1)))
        .unwrap();
    let y = uniform(50, 1, 2);
    let (y, fit) = (y.col_as_slice(0), |model: &LinearModel| model.coefficients().to_vec());
    assert_close(
        &fit(&Lasso::new(1e-3).l1_ratio(0.0).fit(&x, y).unwrap()),
        &fit(&Ridge::new(1e-3).fit(&x, y).unwrap()),
        1e-8,
    );
    assert_close(
        &fit(&Lasso::new(0.0).fit(&x, y).unwrap()),
        &fit(&Ols::new().fit(&x, y).unwrap()),
        1e-7,
    );
}

#[test]
fn two_close_timestamps_are_used_for_their_difference() {
    let noise = uniform(30, 3, 4);
    let (start, lasted) =
        (|i| (1e12 + 1e11 * noise[(i, 0)]).round(), |i| (1e3 * noise[(i, 1)]).round());
    let x = Mat::from_fn(30, 2, |i, j| start(i) + j as f64 * lasted(i));
    let y: Vec<f64> = (0..30).map(|i| 1e-4 * lasted(i) + noise[(i, 2)]).collect();
    // In the limit of a wide first column, the weights are opposite, so the penalty counts twice.
    let difference = Mat::from_fn(30, 1, |i, _| lasted(i));
    let rest = crate::residuals(
        &Ols::new().fit(x.subcols(0, 1), difference.col_as_slice(0)).unwrap(),
        &x.subcols(0, 1).to_owned(),
        difference.col_as_slice(0),
    );
    let w =
        Lasso::new(2.0).fit(&Mat::from_fn(30, 1, |i, _| rest[i]), &y).unwrap().coefficients()[0];
    assert_close(Lasso::new(1.0).fit(&x, &y).unwrap().coefficients(), &[-w, w], 1e-5);
}
