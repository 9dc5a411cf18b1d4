use std::f64::consts::TAU;

use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{matrix, seeded};
use mercer_estimators::faer::linalg::solvers::DenseSolveCore;
use mercer_estimators::prelude::*;
use proptest::prelude::*;

pub(crate) fn log_densities(x: &Mat<f64>, mean: &[f64], covariance: MatRef<'_, f64>) -> Vec<f64> {
    let centred = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] - mean[j]);
    let forms = &centred * covariance.partial_piv_lu().inverse() * centred.transpose();
    let constant = x.ncols() as f64 * TAU.ln() + covariance.determinant().ln();
    (0..x.nrows()).map(|i| -(constant + forms[(i, i)]) / 2.0).collect()
}

#[test]
fn conforms() {
    conformance::density(Gaussian::new(), &[]);
    conformance::density(Gaussian::new().divisor(Divisor::NMinusOne), &[]);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn log_density_equals_the_formula(x in matrix(10..=40, 1..=5)) {
        let model = Gaussian::new().fit(&x)?;
        let expected = log_densities(&x, model.mean(), model.covariance());
        prop_assert!(model.predict(&x)?.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-10));
    }

    #[test]
    fn no_other_gaussian_is_more_likely(x in matrix(10..=40, 3..=3), nudge in matrix(4..=4, 3..=3)) {
        let model = Gaussian::new().fit(&x)?;
        let best: f64 = model.predict(&x)?.iter().sum();
        let mean: Vec<f64> = (0..3).map(|j| model.mean()[j] + 0.001 * nudge[(3, j)]).collect();
        let stretch = Mat::<f64>::identity(3, 3) + nudge.subrows(0, 3) * 0.001;
        let covariance = &stretch * model.covariance() * stretch.transpose();
        prop_assert!(log_densities(&x, &mean, covariance.as_ref()).iter().sum::<f64>() < best);
    }

    #[test]
    fn a_change_of_units_only_shifts_the_log_density(x in matrix(10..=40, 3..=3)) {
        let units = [1e-100, 1.0, 1e120];
        let rescaled = Mat::from_fn(x.nrows(), 3, |i, j| (x[(i, j)] + 1000.0) * units[j]);
        let [plain, scaled] = [&x, &rescaled].map(|x| Gaussian::new().fit(x).unwrap().predict(x).unwrap());
        prop_assert!(plain.iter().zip(scaled).all(|(a, b)| (a - b - 1e20f64.ln()).abs() < 1e-9));
    }

    #[test]
    fn a_dependent_column_is_named(x in matrix(12..=40, 6..=6), column in 2..6usize, offset in 0..10, constant: bool) {
        let mut x = Mat::from_fn(x.nrows(), 6, |i, j| x[(i, j)] + 10f64.powi(offset));
        for i in 0..x.nrows() {
            x[(i, column)] = if constant { 0.1 } else { 0.3 * x[(i, 0)] - 0.3 * x[(i, 1)] };
        }
        prop_assert_eq!(Gaussian::new().fit(&x)?.predict(&x), Err(Error::Singular { column }));
    }
}

#[test]
fn one_row_has_a_mean_but_no_unbiased_variance() {
    let x = mat![[2.0, 3.0]];
    assert_eq!(Gaussian::new().fit(&x).unwrap().mean(), [2.0, 3.0]);
    let unbiased = Gaussian::new().divisor(Divisor::NMinusOne).fit(&x);
    assert!(matches!(unbiased, Err(Error::TooFewRows { .. })));
}
