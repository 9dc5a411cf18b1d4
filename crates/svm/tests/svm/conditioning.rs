//! Problems on which SMO alone stalls or rounds its way to a wrong answer.

use mercer_core::testing::strategies::seeded;
use mercer_svm::prelude::*;
use proptest::prelude::*;

use crate::reference::{Dual, curved, decisions, signs};

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn linear_machines_are_optimal_at_any_scales(
        n in 4..120usize, powers in prop::collection::vec(-6..10, 1..6), c in -4..9, offset in 0..7, seed: u64,
    ) {
        let ((x, y), c) = (curved(n, powers.len(), seed), 10f64.powi(c));
        let x = Mat::from_fn(n, powers.len(), |i, j| (x[(i, j)] + 10f64.powi(offset)) * 10f64.powi(powers[j]));
        let model = Svr::new(Kernel::linear()).c(c).fit(&x, &y)?;
        Dual::regressor(&y, c, 0.1).assert_kkt(model.machine(), &model.predict(&x)?, 1e-3);
        let y = signs(&y);
        let model = Svc::new(Kernel::linear()).c(c).fit(&x, &y)?;
        Dual::classifier(&y, c).assert_kkt(&model.machines()[0], &decisions(&model, &x), 1e-3);
    }

    #[test]
    fn a_narrow_gap_is_found_and_a_narrow_overlap_is_refused(n in 8..60usize, narrowness in 1..28, scale in -30..30, excess in 0..12, seed: u64) {
        let (cloud, _) = curved(n, 2, seed);
        let y: Vec<f64> = (0..n).map(|i| [1.0, -1.0][i % 2]).collect();
        // Four rows flank the diagonal, interleaved along it, and the rest lie well clear.
        let rows = |gap: f64| Mat::from_fn(n, 2, |i, j| {
            let (along, across) = if i < 4 { (i as f64 - 1.5, gap) } else { (cloud[(i, 0)], 3.0 + cloud[(i, 1)]) };
            (along + j as f64 * y[i] * across) * 2f64.powi(scale)
        });
        let (gap, svc) = (0.5f64.powi(narrowness), Svc::new(Kernel::linear()).hard_margin());
        let margin = svc.fit(&rows(gap), &y)?.machines()[0].margin();
        prop_assert!((margin / (gap * 2f64.powi(scale) / 2f64.sqrt()) - 1.0).abs() < 1e-5);
        prop_assert_eq!(svc.fit(&rows(-gap), &y).unwrap_err(), Error::NotSeparable);
        // Any C above the hard margin's alphas, which add up to 1 / margin², gives the same machine.
        let soft = svc.c(10f64.powi(excess) / (margin * margin)).fit(&rows(gap), &y)?;
        prop_assert!((soft.machines()[0].margin() / margin - 1.0).abs() < 1e-5);
    }

    #[test]
    fn timestamps_give_the_machine_of_their_differences(n in 8..40usize, spread in 1..4, seed: u64) {
        let (x, y) = curved(n, 2, seed);
        let ticks = Mat::from_fn(n, 2, |i, j| (x[(i, j)] * 10f64.powi(spread)).round());
        let stamps = Mat::from_fn(n, 2, |i, j| ticks[(i, j)] + [1_767_225_600_000.0, 0.0][j]);
        let svc = |x| decisions(&Svc::new(Kernel::linear()).fit(x, &signs(&y)).unwrap(), x);
        let svr = |x| Svr::new(Kernel::linear()).fit(x, &y).unwrap().predict(x).unwrap();
        for (plain, moved) in [(svc(&ticks), svc(&stamps)), (svr(&ticks), svr(&stamps))] {
            prop_assert!(plain.iter().zip(moved).all(|(a, b)| (a - b).abs() < 1e-6));
        }
    }

    #[test]
    fn a_huge_constant_column_does_not_hide_a_small_one(degree in 2..6u32, power in 1..10, coef0 in 0..2, hard: bool) {
        let rows = |values: &[f64]| Mat::from_fn(values.len(), 2, |i, j| [values[i], 3.0 * 10f64.powi(power)][j]);
        let svc = Svc::new(Kernel::polynomial(degree, 1.0, f64::from(coef0))).c(if hard { f64::INFINITY } else { 1.0 });
        let model = svc.fit(&rows(&[0.0, 1.0, 2.0, 4.0, 5.0, 7.0]), &[0, 0, 0, 1, 1, 1])?;
        prop_assert_eq!(model.predict(&rows(&[2.9, 3.1]))?, [0, 1]);
    }

    #[test]
    fn a_smooth_kernel_with_a_huge_c_is_optimal(n in 10..150usize, d in 1..3usize, gamma in -3..1, c in 3..8, seed: u64) {
        let ((x, y), c) = (curved(n, d, seed), 10f64.powi(c));
        let y = signs(&y);
        let model = Svc::new(Kernel::rbf(10f64.powi(gamma))).c(c).fit(&x, &y)?;
        Dual::classifier(&y, c).assert_kkt(&model.machines()[0], &decisions(&model, &x), 1e-3);
    }

    #[test]
    fn regression_follows_the_targets_units_and_origin(power in -100..100, linear: bool, seed: u64) {
        let ((x, y), unit) = (curved(40, 2, seed), 10f64.powi(power));
        let kernel = if linear { Kernel::linear() } else { Kernel::rbf(1.0) };
        let expected = Svr::new(kernel.clone()).tol(1e-6).fit(&x, &y)?.predict(&x)?;
        let moved: Vec<f64> = y.iter().map(|y| (y + 1e6) * unit).collect();
        let found = Svr::new(kernel).c(unit).epsilon(0.1 * unit).fit(&x, &moved)?.predict(&x)?;
        prop_assert!(found.iter().zip(expected).all(|(found, expected)| (found / unit - 1e6 - expected).abs() < 0.01));
    }
}

#[test]
fn opposite_labels_on_one_point_have_no_hard_margin() {
    for (n, d) in [(6, 1), (400, 2), (1500, 12)] {
        let (mut x, y) = curved(n, d, 3);
        (0..d).for_each(|j| x[(1, j)] = x[(0, j)]);
        for kernel in [
            Kernel::linear(),
            Kernel::default(),
            Kernel::laplacian(None),
            Kernel::polynomial(3, None, 1.0),
        ] {
            let error = Svc::new(kernel.clone()).hard_margin().fit(&x, &signs(&y)).unwrap_err();
            assert_eq!(error, Error::NotSeparable, "{kernel:?} on {n} × {d}");
        }
    }
}

#[test]
fn identical_rows_give_the_majority_and_the_median() {
    let x = Mat::full(5, 2, 7.0);
    for kernel in [Kernel::linear(), Kernel::default(), Kernel::polynomial(3, None, 0.0)] {
        assert_eq!(
            Svc::new(kernel.clone()).fit(&x, &[0, 1, 1, 0, 1]).unwrap().predict(&x).unwrap(),
            [1; 5]
        );
        let model = Svr::new(kernel).epsilon(0.0).fit(&x, &[1.0, 2.0, 3.0, 10.0, 20.0]).unwrap();
        assert!((model.predict(&x).unwrap()[0] - 3.0).abs() < 1e-6);
    }
}

#[test]
fn decision_values_lost_in_rounding_are_refused() {
    let (x, y) = curved(60, 1, 4);
    let error = Svc::new(Kernel::rbf(0.1)).c(1e15).fit(&x, &signs(&y)).unwrap_err();
    assert!(matches!(error, Error::Precision(_)), "{error}");
}

#[test]
fn a_nearly_constant_function_is_optimal_beside_its_own_range() {
    let cases = [
        (Kernel::rbf(1.0), 1e-7, 300),
        (Kernel::rbf(1.0), 1e-7, 1500),
        (Kernel::rbf(1e-7), 1.0, 300),
        (Kernel::linear(), 1e-8, 300),
        (Kernel::linear(), 1e-8, 5000),
    ];
    for (kernel, c, n) in cases {
        let (x, y) = curved(n, 3, 5);
        let y = signs(&Vec::from_iter(y.iter().map(|y| y - 0.7)));
        let model = Svc::new(kernel).c(c).fit(&x, &y).unwrap();
        let values = faer::Col::from_iter(decisions(&model, &x));
        let range = values.max().unwrap() - values.min().unwrap();
        assert!(range < 1e-3);
        Dual::classifier(&y, c).assert_kkt(
            &model.machines()[0],
            &decisions(&model, &x),
            1e-3 * range,
        );
    }
}
