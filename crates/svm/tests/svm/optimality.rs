use mercer_core::testing::strategies::seeded;
use mercer_linalg_utils::simd::InstructionSet;
use mercer_svm::prelude::*;
use proptest::prelude::*;

use crate::reference::{Dual, curved, decisions, signs};

fn kernels() -> impl Strategy<Value = Kernel> {
    prop_oneof![
        Just(Kernel::linear()),
        (1..4u32, 0.1..1.0, 0..2).prop_map(|(degree, gamma, coef0)| Kernel::polynomial(
            degree,
            gamma,
            f64::from(coef0)
        )),
        (0.05..2.0).prop_map(Kernel::rbf),
        (0.05..2.0).prop_map(Kernel::laplacian),
        Just(Kernel::custom(|x, z| x.iter().zip(z).map(|(x, z)| x * z).sum())),
    ]
}

fn prices() -> impl Strategy<Value = f64> {
    (-2.0..3.0).prop_map(|power| 10f64.powf(power))
}

/// The decision function must be the one that the reported coefficients and intercept describe.
fn assert_expansion(machine: &Machine, gram: &Mat<f64>, decisions: &[f64]) {
    for (i, decision) in decisions.iter().enumerate() {
        let terms = machine
            .support()
            .iter()
            .zip(machine.coefficients())
            .map(|(&j, beta)| beta * gram[(i, j)]);
        let size = 1.0 + terms.clone().map(f64::abs).sum::<f64>();
        assert!((terms.sum::<f64>() + machine.intercept() - decision).abs() < 1e-6 * size);
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn classifier_meets_kkt_conditions(kernel in kernels(), c in prices(), n in 2..700usize, d in 1..6usize, seed: u64) {
        let (x, y) = curved(n, d, seed);
        let (y, sets) = (signs(&y), InstructionSet::available());
        sets[n % sets.len()].choose_for_this_thread();
        let model = Svc::new(kernel).c(c).fit(&x, &y)?;
        Dual::classifier(&y, c).assert_kkt(&model.machines()[0], &decisions(&model, &x), 1e-3);
    }

    #[test]
    fn regressor_meets_kkt_conditions(kernel in kernels(), c in prices(), n in 1..600usize, d in 1..6usize, tube in 0..4, seed: u64) {
        let ((x, y), epsilon) = (curved(n, d, seed), 0.25 * f64::from(tube));
        let model = Svr::new(kernel).c(c).epsilon(epsilon).fit(&x, &y)?;
        Dual::regressor(&y, c, epsilon).assert_kkt(model.machine(), &model.predict(&x)?, 1e-3);
    }

    #[test]
    fn a_small_linear_machine_is_exact_whatever_the_tolerance(c in -2.0..1.0, n in 2..900usize, d in 1..6usize, seed: u64) {
        let ((x, y), c) = (curved(n, d, seed), 10f64.powf(c));
        let model = Svr::new(Kernel::linear()).c(c).tol(0.1).fit(&x, &y)?;
        Dual::regressor(&y, c, 0.1).assert_kkt(model.machine(), &model.predict(&x)?, 1e-8);
        let y = signs(&y);
        let model = Svc::new(Kernel::linear()).c(c).tol(0.1).fit(&x, &y)?;
        Dual::classifier(&y, c).assert_kkt(&model.machines()[0], &decisions(&model, &x), 1e-8);
    }

    #[test]
    fn classifier_matches_a_qp_solver(kernel in kernels(), c in prices(), n in 2..30usize, d in 1..5usize, seed: u64) {
        let (x, y) = curved(n, d, seed);
        let (y, gram) = (signs(&y), kernel.gram(&x)?);
        let model = Svc::new(kernel).c(c).tol(1e-8).fit(&x, &y)?;
        let (machine, optimum) = (&model.machines()[0], Dual::classifier(&y, c).optimum(&gram).unwrap());
        prop_assert!((machine.ending().objective - optimum).abs() < 1e-6 * (1.0 + optimum.abs()));
        assert_expansion(machine, &gram, &decisions(&model, &x));
    }

    #[test]
    fn regressor_matches_a_qp_solver(kernel in kernels(), c in prices(), n in 1..20usize, d in 1..5usize, seed: u64) {
        let (x, y) = curved(n, d, seed);
        let gram = kernel.gram(&x)?;
        let model = Svr::new(kernel).c(c).tol(1e-8).fit(&x, &y)?;
        let optimum = Dual::regressor(&y, c, 0.1).optimum(&gram).unwrap();
        prop_assert!((model.machine().ending().objective - optimum).abs() < 1e-6 * (1.0 + optimum.abs()));
        assert_expansion(model.machine(), &gram, &model.predict(&x)?);
    }

    #[test]
    fn a_hard_margin_exists_exactly_when_the_dual_is_bounded(n in 2..16usize, d in 1..5usize, custom: bool, seed: u64) {
        let (x, y) = curved(n, d, seed);
        let kernel = if custom { Kernel::custom(|x, z| x.iter().zip(z).map(|(x, z)| x * z).sum()) } else { Kernel::linear() };
        let (y, gram) = (signs(&y), kernel.gram(&x)?);
        let fitted = Svc::new(kernel).hard_margin().tol(1e-8).fit(&x, &y);
        match Dual::classifier(&y, f64::INFINITY).optimum(&gram) {
            // At the optimum the dual is −‖w‖²/2.
            Some(optimum) => prop_assert!((fitted?.machines()[0].margin() * (-2.0 * optimum).sqrt() - 1.0).abs() < 1e-5),
            None => prop_assert_eq!(fitted.unwrap_err(), Error::NotSeparable),
        }
    }
}

#[test]
fn the_cache_budget_changes_nothing_but_the_time() {
    let (x, y) = curved(1500, 70, 1);
    let y = signs(&y);
    // None of the columns, some of them, and all of them.
    for megabytes in [0, 4, 1000] {
        let model =
            Svc::new(Kernel::default()).c(3.0).cache_mb(megabytes).tol(1e-6).fit(&x, &y).unwrap();
        Dual::classifier(&y, 3.0).assert_kkt(&model.machines()[0], &decisions(&model, &x), 1e-6);
    }
}

#[test]
fn wide_linear_and_polynomial_problems_meet_kkt_conditions() {
    let (x, y) = curved(120, 900, 2);
    let y = signs(&y);
    for kernel in
        [Kernel::linear(), Kernel::polynomial(1, 0.5, -2.0), Kernel::polynomial(3, None, 1.0)]
    {
        let model = Svc::new(kernel).fit(&x, &y).unwrap();
        let (machine, decisions) = (&model.machines()[0], decisions(&model, &x));
        Dual::classifier(&y, 1.0).assert_kkt(machine, &decisions, 1e-3);
        assert_expansion(machine, &model.kernel().gram(&x).unwrap(), &decisions);
    }
}
