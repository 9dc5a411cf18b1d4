//! The density estimate and the smoothers against their formulas.

use std::f64::consts::TAU;

use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{matrix, matrix_pair, seeded, with_targets};
use mercer_kernels::faer::linalg::solvers::SolveLstsq;
use mercer_kernels::prelude::*;
use mercer_kernels::stream;
use mercer_linalg_utils::simd::InstructionSet;
use proptest::prelude::*;

/// Each row's share of the density at a point, and the log density.
fn shares(x: MatRef<'_, f64>, at: faer::RowRef<'_, f64>, h: f64) -> (Vec<f64>, f64) {
    let logs: Vec<f64> =
        x.row_iter().map(|row| -(row - at).squared_norm_l2() / (2.0 * h * h)).collect();
    let top = logs.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = logs.iter().map(|log| (log - top).exp()).sum();
    let log_density =
        top + (total / x.nrows() as f64).ln() - x.ncols() as f64 / 2.0 * (TAU * h * h).ln();
    (logs.iter().map(|log| (log - top).exp() / total).collect(), log_density)
}

#[test]
fn conforms() {
    conformance::density(
        Kde::new(),
        &[Kde::new().bandwidth(0.0), Kde::new().bandwidth(f64::NAN), Kde::new().bandwidth(-1.0)],
    );
    for smoother in [KernelRegression::nadaraya_watson(), KernelRegression::local_linear()] {
        conformance::regressor(smoother.bandwidth(1.0), &[smoother.bandwidth(0.0)]);
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_density_and_its_gradient_equal_the_formula((x, at) in matrix_pair(1..=300, 1..=7), power in -3.0..1.0f64, offset in 0..10) {
        let (h, sets) = (10f64.powf(power), InstructionSet::available());
        sets[x.nrows() % sets.len()].choose_for_this_thread();
        let [x, at] = [x, at].map(|m| &m + Mat::full(m.nrows(), m.ncols(), 10f64.powi(offset)));
        let model = Kde::new().bandwidth(h).fit(&x)?;
        let (densities, gradients) = (model.predict(&at)?, model.gradient(&at)?);
        for (i, point) in at.row_iter().enumerate() {
            let (shares, expected) = shares(x.as_ref(), point, h);
            prop_assert!((densities[i] - expected).abs() < 1e-12 * (10.0 + expected.abs()));
            let shift = shares.iter().zip(x.row_iter()).map(|(share, row)| share * (row[0] - point[0])).sum::<f64>();
            prop_assert!((gradients[(i, 0)] * h * h - shift).abs() < 1e-12 * (10.0 + expected.abs()));
        }
    }

    #[test]
    fn the_density_integrates_to_one(x in matrix(2..=40, 1..=2), h in 0.3..1.0f64) {
        let (d, step, side) = (x.ncols(), h / 2.0, (6.0 / h) as usize * 2 + 40);
        let grid = Mat::from_fn(side.pow(d as u32), d, |i, j| ((i / side.pow(j as u32) % side) as f64 - side as f64 / 2.0) * step);
        let weights: Vec<f64> = (0..x.nrows()).map(|i| 0.1 + i as f64).collect();
        let densities = Kde::new().bandwidth(h).fit_weighted(&x, &weights)?.predict(&grid)?;
        prop_assert!((densities.iter().map(|log| log.exp()).sum::<f64>() * step.powi(d as i32) - 1.0).abs() < 1e-10);
    }

    #[test]
    fn chosen_bandwidths_follow_the_datas_scale((x, y) in with_targets(5..=40, 1..=3), power in -300..300) {
        let scaled = &x * 2f64.powi(power);
        for choice in [Bandwidth::Rule, Bandwidth::GradientRule, Bandwidth::LeaveOneOut] {
            let kde = |x| Kde::new().bandwidth(choice).fit(x).unwrap().bandwidth();
            let smoother = |x| KernelRegression::nadaraya_watson().bandwidth(choice).fit(x, &y).unwrap().bandwidth();
            prop_assert!((kde(&scaled) / kde(&x) / 2f64.powi(power) - 1.0).abs() < 0.03);
            prop_assert!((smoother(&scaled) / smoother(&x) / 2f64.powi(power) - 1.0).abs() < 1e-12);
        }
    }

    #[test]
    fn nadaraya_watson_is_a_weighted_mean_within_the_targets_range((x, y) in with_targets(1..=120, 2..=2), at in matrix(8..=8, 2..=2), power in -3.0..1.0f64, far in 0..5) {
        let (h, at) = (10f64.powf(power), at * 10f64.powi(far));
        let targets = Mat::from_fn(y.len(), 2, |i, t| [y[i], 0.1][t]);
        let fits = KernelRegression::nadaraya_watson().bandwidth(h).fit_several(&x, &targets)?.predict(&at)?;
        for (fit, point) in fits.iter().zip(at.row_iter()) {
            let expected: f64 = shares(x.as_ref(), point, h).0.iter().zip(&y).map(|(share, y)| share * y).sum();
            prop_assert!((fit[0] - expected).abs() < 1e-9);
            prop_assert!(y.iter().any(|&y| y <= fit[0]) && y.iter().any(|&y| y >= fit[0]) && fit[1] == 0.1);
        }
    }

    #[test]
    fn moving_a_query_at_right_angles_to_the_rows_changes_no_weight(
        (x, y) in with_targets(10..=150, 1..=5), along in -2.0..2.0f64, power in 4..100,
    ) {
        let d = x.ncols();
        let flat = Mat::from_fn(y.len(), d + 1, |i, j| if j < d { x[(i, j)] } else { 0.0 });
        let at = Mat::from_fn(2, d + 1, |i, j| if j < d { along } else { [0.0, 10f64.powi(power)][i] });
        for smoother in [KernelRegression::nadaraya_watson(), KernelRegression::local_linear()] {
            let fits = smoother.bandwidth(1.5).fit(&flat, &y)?.predict(&at)?;
            prop_assert!((fits[0] - fits[1]).abs() < 1e-8 * (1.0 + fits[0].abs()), "{:?}", fits);
        }
        let around = Kde::new().bandwidth(1.5).fit(&flat)?.neighborhoods(&at, true)?;
        prop_assert!((around[0].shift[0] - around[1].shift[0]).abs() < 1e-10);
        prop_assert!(around[0].covariance.iter().zip(&around[1].covariance).all(|(a, b)| (a - b).abs() < 1e-10));
    }

    #[test]
    fn local_linear_is_weighted_least_squares((x, y) in with_targets(20..=90, 2..=2), at in matrix(5..=5, 2..=2), h in 0.5..3.0f64) {
        let with_copy = |m: &Mat<f64>| Mat::from_fn(m.nrows(), 4, |i, j| [m[(i, 0)], 7.0, m[(i, 1)], m[(i, 1)]][j] * [1.0, 1.0, 0.6, 0.8][j]);
        let fits = KernelRegression::local_linear().bandwidth(h).fit(&with_copy(&x), &y)?.predict(&with_copy(&at))?;
        for (fit, point) in fits.into_iter().zip(at.row_iter()) {
            let roots: Vec<f64> = shares(x.as_ref(), point, h).0.into_iter().map(f64::sqrt).collect();
            let design = Mat::from_fn(y.len(), 3, |i, j| roots[i] * if j == 2 { 1.0 } else { x[(i, j)] - point[j] });
            let expected = design.qr().solve_lstsq(Mat::from_fn(y.len(), 1, |i, _| roots[i] * y[i]));
            prop_assert!((fit - expected[(2, 0)]).abs() < 1e-7);
        }
    }

    #[test]
    fn local_linear_is_exact_on_a_plane_at_any_bandwidth(x in matrix(6..=60, 1..=2), at in matrix(5..=5, 2..=2), power in -4.0..2.0f64) {
        let plane = |m: MatRef<'_, f64>| m.row_iter().map(|row| 1e6 + 2.0 * row.sum()).collect::<Vec<_>>();
        let at = at.subcols(0, x.ncols()) * 3.0;
        let fits = KernelRegression::local_linear().bandwidth(10f64.powf(power)).fit(&x, &plane(x.as_ref()))?.predict(&at)?;
        prop_assert!(fits.iter().zip(plane(at.as_ref())).all(|(fit, truth)| (fit - truth).abs() < 1e-4), "{:?}", fits);
    }
}

#[test]
fn leave_one_out_bandwidths_beat_their_neighbours_when_refitted() {
    let x = Kde::new()
        .bandwidth(0.3)
        .fit(&mat![[-4.0], [4.0]])
        .unwrap()
        .sample(60, &mut stream(1, 0))
        .unwrap();
    let y: Vec<f64> =
        (0..60).map(|i| (5.0 * x[(i, 0)]).sin() + 0.3 * (i as f64 * 1.7).sin()).collect();
    let assert_best = |h: f64, loss: &dyn Fn(f64, &[f64], usize) -> f64| {
        let total = |h| {
            (0..60)
                .map(|row| loss(h, &(0..60).map(|i| f64::from(i != row)).collect::<Vec<_>>(), row))
                .sum::<f64>()
        };
        assert!([0.3, 0.9, 1.1, 3.0].into_iter().all(|factor| total(h) < total(h * factor)), "{h}");
    };
    let chosen = Kde::new().bandwidth(Bandwidth::LeaveOneOut).fit(&x).unwrap().bandwidth();
    assert_best(chosen, &|h, others, row| {
        -Kde::new().bandwidth(h).fit_weighted(&x, others).unwrap().predict(&x).unwrap()[row]
    });
    for smoother in [KernelRegression::nadaraya_watson(), KernelRegression::local_linear()] {
        let error = |h, others: &[f64], row: usize| {
            (smoother.bandwidth(h).fit_weighted(&x, &y, others).unwrap().predict(&x).unwrap()[row]
                - y[row])
                .powi(2)
        };
        assert_best(smoother.fit(&x, &y).unwrap().bandwidth(), &error);
    }
    let doubled = Mat::from_fn(120, 1, |i, _| x[(i / 2, 0)]);
    let with_copies =
        Kde::new().bandwidth(Bandwidth::LeaveOneOut).fit(&doubled).unwrap().bandwidth();
    assert!((with_copies / chosen - 1.0).abs() < 0.05);
}

#[test]
fn at_any_distance_the_nearest_rows_decide() {
    let (x, y) = (mat![[0.0], [1.0], [2.0], [3.0]], [5.0, 3.0, 0.0, 1.0]);
    for far in [1e4, 1e9, 1e17, 1e100] {
        let fits = |smoother: KernelRegression| {
            smoother.bandwidth(1.0).fit(&x, &y).unwrap().predict(&mat![[-far], [far]]).unwrap()
        };
        assert_eq!(fits(KernelRegression::nadaraya_watson()), [5.0, 1.0]);
        let sloped = fits(KernelRegression::local_linear());
        for (fit, line) in sloped.iter().zip([5.0 + 2.0 * far, far - 2.0]) {
            assert!((fit / line - 1.0).abs() < 1e-9, "{sloped:?}");
        }
    }
}

#[test]
fn samples_have_the_rows_variance_plus_the_bandwidths() {
    let model = Kde::new().bandwidth(2.0).fit_weighted(&mat![[0.0], [4.0]], &[3.0, 1.0]).unwrap();
    let draws = model.sample(100_000, &mut stream(0, 0)).unwrap();
    let mean = draws.sum() / 1e5;
    assert!(
        (mean - 1.0).abs() < 0.04
            && (draws.squared_norm_l2() / 1e5 - mean * mean - 7.0).abs() < 0.15
    );
}

#[test]
fn a_far_group_or_outlier_does_not_hide_the_best_bandwidth() {
    let place = |i: usize| (i % 100) as f64 / 100.0;
    let y: Vec<f64> =
        (0..200).map(|i| (12.0 * place(i)).sin() + 0.2 * (i as f64 * 2.3).sin()).collect();
    for (n, far) in [(200, 1e3), (101, 1e6)] {
        let x = Mat::from_fn(n, 1, |i, _| place(i) + far * (i / 100) as f64);
        let h = KernelRegression::nadaraya_watson().fit(&x, &y[..n]).unwrap().bandwidth();
        assert!((0.005..0.05).contains(&h), "{h}");
    }
}
