//! The primal solver, on linear kernels and on landmarks.

use mercer_core::testing::conformance;
use mercer_core::testing::strategies::seeded;
use mercer_svm::Result;
use mercer_svm::prelude::*;
use proptest::prelude::*;

use crate::reference::{Dual, curved, decisions, signs};

/// Whether `w = Σ βᵢxᵢ`, which with the optimality conditions proves the optimum.
fn assert_weights(machine: &Machine, x: &Mat<f64>) {
    for (j, w) in machine.weights().unwrap().into_iter().enumerate() {
        let terms = machine.support().iter().zip(machine.coefficients());
        let terms = terms.map(|(&row, beta)| beta * x[(row, j)]);
        let size: f64 = terms.clone().map(f64::abs).sum();
        assert!((terms.sum::<f64>() - w).abs() <= 1e-7 * size, "weight {j}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn linear_machines_on_many_rows_are_optimal_at_any_scales(
        n in 4000..20_000usize, powers in prop::collection::vec(-3..5, 1..6), c in -4..5, threshold in 0..4, seed: u64,
    ) {
        let ((x, y), c) = (curved(n, powers.len(), seed), 10f64.powi(c));
        let x = Mat::from_fn(n, powers.len(), |i, j| (x[(i, j)] + 3.0) * 10f64.powi(powers[j]));
        let model = Svr::new(Kernel::linear()).c(c).fit(&x, &y)?;
        Dual::regressor(&y, c, 0.1).assert_kkt(model.machine(), &model.predict(&x)?, 1e-3);
        assert_weights(model.machine(), &x);
        let y = signs(&Vec::from_iter(y.iter().map(|y| y - f64::from(threshold))));
        let model = Svc::new(Kernel::linear()).c(c).fit(&x, &y)?;
        Dual::classifier(&y, c).assert_kkt(&model.machines()[0], &decisions(&model, &x), 1e-3);
        assert_weights(&model.machines()[0], &x);
    }

    #[test]
    fn machines_on_landmarks_are_optimal(n in 4000..12_000usize, m in 1..60usize, c in -2..3, nu in 0.55..0.9, seed: u64) {
        let ((x, y), c, kernel) = (curved(n, 3, seed), 10f64.powi(c), Kernel::rbf(0.3));
        let model = Svr::new(kernel.clone()).c(c).landmarks(m).seed(seed).cache_mb(0).fit(&x, &y)?;
        Dual::regressor(&y, c, 0.1).assert_kkt(model.machine(), &model.predict(&x)?, 1e-3);
        let model = OneClass::new(kernel.clone()).nu(nu).landmarks(m).cache_mb(0).fit(&x)?;
        Dual::one_class(n, nu).assert_kkt(model.machine(), &model.decision_function(&x)?, 1e-3);
        let (y, svc) = (signs(&y), Svc::new(kernel).cache_mb(0));
        let model = svc.clone().c(c).landmarks(m).fit(&x, &y)?;
        Dual::classifier(&y, c).assert_kkt(&model.machines()[0], &decisions(&model, &x), 1e-3);
        prop_assert!(model.support_vectors().is_none() && model.landmarks().unwrap().rows().nrows() <= m);
        let model = svc.nu(nu).landmarks(m + 10).fit(&x, &y)?;
        let c = model.machines()[0].alphas().into_iter().fold(0.0, f64::max);
        Dual::classifier(&y, c).assert_kkt(&model.machines()[0], &decisions(&model, &x), 1e-3);
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    /// With no cache the features are never held, so both ways to solve are tried.
    #[test]
    fn with_every_row_a_landmark_the_machines_are_the_exact_ones(
        n in 40..120usize, d in 1..5usize, family in 0..3usize, cache_mb in 0..2usize, seed: u64,
    ) {
        let kernel = [Kernel::rbf(0.5), Kernel::laplacian(0.5), Kernel::polynomial(2, 0.5, 1.0)][family].clone();
        let (x, y) = curved(n, d, seed);
        let labels: Vec<i32> = y.iter().map(|y| y.clamp(-1.0, 1.0).round() as i32).collect();
        let (svc, svr) = (Svc::new(kernel.clone()).tol(1e-7), Svr::new(kernel.clone()).tol(1e-7));
        let one_class = OneClass::new(kernel).nu(0.313).tol(1e-7);
        let answers = |svc: Svc, svr: Svr, one_class: OneClass| -> Result<Vec<f64>> {
            let (svc, svr, one_class) = (svc.fit(&x, &labels)?, svr.fit(&x, &y)?, one_class.fit(&x)?);
            let machines = svc.machines().iter().chain([svr.machine(), one_class.machine()]);
            let classes = svc.decision_function(&x)?;
            let classes = classes.col_iter().flat_map(|column| column.iter().copied());
            let values = classes.chain(svr.predict(&x)?).chain(one_class.decision_function(&x)?);
            Ok(values.chain(machines.map(|machine| machine.ending().objective)).collect())
        };
        let exact = answers(svc.clone(), svr.clone(), one_class.clone())?;
        let approximate = answers(
            svc.landmarks(n).cache_mb(cache_mb), svr.landmarks(n).cache_mb(cache_mb), one_class.landmarks(n).cache_mb(cache_mb),
        )?;
        for (exact, approximate) in exact.iter().zip(approximate) {
            prop_assert!((exact - approximate).abs() < 1e-4 * (1.0 + exact.abs()), "{exact} and {approximate}");
        }
    }
}

#[test]
fn machines_on_landmarks_conform() {
    let svc = || Svc::new(Kernel::default());
    conformance::classifier(svc().landmarks(100), &[svc().landmarks(0)]);
    conformance::regressor(Svr::new(Kernel::default()).tol(1e-8).landmarks(100), &[]);
}

#[test]
fn a_hard_margin_on_many_rows_is_found_or_refused() {
    let (x, noisy) = curved(10_000, 3, 1);
    let y: Vec<f64> = (0..x.nrows()).map(|i| (x[(i, 0)] + x[(i, 1)]).signum()).collect();
    for svc in [
        Svc::new(Kernel::linear()),
        Svc::new(Kernel::polynomial(2, 1.0, 1.0)).landmarks(30).cache_mb(0),
    ] {
        let model = svc.clone().hard_margin().fit(&x, &y).unwrap();
        Dual::classifier(&y, f64::INFINITY).assert_kkt(
            &model.machines()[0],
            &decisions(&model, &x),
            1e-3,
        );
        let error = svc.hard_margin().fit(&x, &signs(&noisy)).unwrap_err().to_string();
        assert!(error.contains("separable"), "{error}");
    }
}

#[test]
fn thousands_of_rows_may_lie_on_the_margin() {
    let (x, y) = curved(20_000, 3, 2);
    let repeated = Mat::from_fn(x.nrows(), 3, |i, j| x[(i, j)].round());
    let unrelated = Vec::from_iter((0..y.len()).map(|i| if i % 16 == 0 { 1.0 } else { -1.0 }));
    for (x, y) in [(&repeated, signs(&y)), (&x, unrelated)] {
        let model = Svc::new(Kernel::linear()).fit(x, &y).unwrap();
        Dual::classifier(&y, 1.0).assert_kkt(&model.machines()[0], &decisions(&model, x), 1e-3);
        assert_weights(&model.machines()[0], x);
    }
}

/// Most of the weight is then on the rows that a stage leaves out, and its solution can be far off.
#[test]
fn overlapping_classes_at_a_high_price_converge_on_landmarks() {
    let (x, y) = curved(40_000, 3, 3);
    let y = signs(&y);
    for c in [1e3, 1e6] {
        let model = Svc::new(Kernel::rbf(0.3)).c(c).landmarks(100).cache_mb(0).fit(&x, &y).unwrap();
        Dual::classifier(&y, c).assert_kkt(&model.machines()[0], &decisions(&model, &x), 1e-3);
    }
}

/// Fewer rows than features are then free, which is where Newton's method crawls.
#[test]
fn a_rare_class_at_a_high_price_takes_few_steps() {
    let (x, noisy) = curved(40_000, 3, 4);
    let score = |i: usize| x[(i, 0)] * x[(i, 1)] + 0.8 * x[(i, 0)] + 0.2 * noisy[i] - 4.5;
    let y = Vec::from_iter((0..x.nrows()).map(|i| score(i).signum()));
    let model = Svc::new(Kernel::default()).c(1e6).landmarks(150).cache_mb(0).fit(&x, &y).unwrap();
    let machine = &model.machines()[0];
    Dual::classifier(&y, 1e6).assert_kkt(machine, &decisions(&model, &x), 1e-3);
    assert!(machine.ending().iterations < 600, "{}", machine.ending().iterations);
}
