use mercer_core::testing::strategies::{matrix, seeded, with_targets};
use mercer_estimators::faer::ColRef;
use mercer_estimators::prelude::*;
use proptest::prelude::*;

use crate::assert_close;

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_step_on_the_ridge_objective_shrinks_and_then_corrects((x, y) in with_targets(1..=12, 3..=3), w in [-2.0..2.0, -2.0..2.0, -2.0..2.0], lambda in 0.0..3.0) {
        let (rate, start) = (1e-3, ColRef::from_slice(&w));
        let expected = start * (1.0 - 2.0 * rate * lambda) - x.transpose() * (&x * start - ColRef::from_slice(&y)) * (2.0 * rate);
        let step = GradientDescent::fixed(rate).max_iter(1).minimize(&Quadratic::least_squares(&x, &y)?.with_ridge(lambda)?, &w)?;
        assert_close(&step.point, &expected.iter().copied().collect::<Vec<_>>(), 1e-13);
    }

    #[test]
    fn descent_converges_exactly_below_the_largest_stable_step((x, y) in with_targets(6..=20, 1..=4)) {
        let objective = Quadratic::least_squares(&x, &y)?.with_ridge(1.0)?;
        let (limit, start, minimizer) = (objective.largest_stable_step()?, vec![1.0; x.ncols()], objective.minimizer()?);
        assert_close(&minimizer, Ridge::new(1.0).intercept(false).fit(&x, &y)?.coefficients(), 1e-11);
        for descent in [GradientDescent::fixed(0.98 * limit), GradientDescent::line_search()] {
            let found = descent.minimize(&objective, &start)?.point;
            prop_assert!(found.iter().zip(&minimizer).all(|(a, b)| (a - b).abs() < 1e-7));
        }
        let error = GradientDescent::fixed(1.02 * limit).minimize(&objective, &start).unwrap_err();
        prop_assert!(matches!(error, Error::Diverged { step, .. } if step == 1.02 * limit), "{}", error);
    }

    #[test]
    fn a_quadratic_is_convex_exactly_when_it_lies_above_its_tangents(a in matrix(3..=3, 3..=3), shift in 0.0..3.0f64) {
        let hessian = a.transpose() * &a - Mat::<f64>::identity(3, 3) * shift;
        let objective = Quadratic::new(hessian.as_ref(), &[1.0, -2.0, 0.5], 4.0)?;
        let eigen = hessian.self_adjoint_eigen(faer::Side::Lower).unwrap();
        let worst: Vec<f64> = eigen.U().col(0).iter().copied().collect();
        let tangent = objective.value(&[0.0; 3]) + objective.gradient(&[0.0; 3]).iter().zip(&worst).map(|(g, v)| g * v).sum::<f64>();
        prop_assert_eq!(objective.is_convex()?, objective.value(&worst) >= tangent);
    }
}

#[test]
fn a_line_search_never_climbs_on_a_curved_valley() {
    let valley = (
        |p: &[f64]| (1.0 - p[0]).powi(2) + 100.0 * (p[1] - p[0] * p[0]).powi(2),
        |p: &[f64]| {
            vec![
                -2.0 * (1.0 - p[0]) - 400.0 * p[0] * (p[1] - p[0] * p[0]),
                200.0 * (p[1] - p[0] * p[0]),
            ]
        },
    );
    let trace = Trace::default();
    let descent = GradientDescent::line_search()
        .minimize_with(&valley, &[-1.2, 1.0], Context::default().observer(&trace))
        .unwrap();
    assert_close(&descent.point, &[1.0, 1.0], 1e-6);
    assert!(trace.into_steps().windows(2).all(|pair| pair[1].objective <= pair[0].objective));
}

#[test]
fn what_cannot_converge_is_an_error() {
    let bowl = Quadratic::new(mat![[2.0]].as_ref(), &[1.0], 0.0).unwrap();
    assert!(matches!(
        GradientDescent::fixed(1.0).minimize(&bowl, &[0.0]),
        Err(Error::Diverged { step: 1.0, .. })
    ));
    assert!(GradientDescent::fixed(1e-30).minimize(&bowl, &[1.0]).is_err());
    assert!(GradientDescent::fixed(0.1).minimize(&bowl, &[0.0, 0.0]).is_err());
    let slope = (|p: &[f64]| p[0], |_: &[f64]| vec![1.0]);
    assert!(GradientDescent::line_search().minimize(&slope, &[0.0]).is_err());
    let wrong_gradient = (|p: &[f64]| p[0] * p[0], |p: &[f64]| vec![-2.0 * p[0]]);
    assert!(GradientDescent::line_search().minimize(&wrong_gradient, &[1.0]).is_err());
}
