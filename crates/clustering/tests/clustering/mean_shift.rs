use std::f64::consts::TAU;

use mercer_clustering::prelude::*;
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{matrix, seeded};
use proptest::prelude::*;

fn modes(x: &Mat<f64>, bandwidth: f64) -> usize {
    MeanShift::new().bandwidth(bandwidth).fit(x).unwrap().centers().nrows()
}

#[test]
fn conforms() {
    conformance::clusterer(MeanShift::new().bandwidth(1.5), &[MeanShift::new().bandwidth(0.0)]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn density_never_falls_along_a_path_that_ends_at_a_maximum(x in matrix(2..=60, 1..=11), h in 0.3..2.5f64) {
        let model = MeanShift::new().bandwidth(h).fit(&x)?;
        let path = model.path(&Rows::from(&(&x * 1.5)).row(0))?;
        prop_assert!(model.density().predict(&path)?.windows(2).all(|pair| pair[1] >= pair[0] - 1e-11));

        let (centers, d) = (model.centers(), x.ncols());
        prop_assert!(model.density().gradient(centers)?.norm_max() * h < 1e-6);
        for around in model.density().neighborhoods(centers, true)? {
            let covariance = MatRef::from_row_major_slice(&around.covariance, d, d);
            prop_assert!(covariance.self_adjoint_eigenvalues(faer::Side::Lower).unwrap()[d - 1] < h * h);
        }
    }

    #[test]
    fn leaps_end_where_plain_steps_do(x in matrix(5..=50, 1..=3), h in 0.3..1.2f64) {
        let (model, mut points) = (MeanShift::new().bandwidth(h).fit(&x)?, x.clone());
        for _ in 0..3000 {
            points += model.density().gradient(&points)? * (h * h);
        }
        for (row, cluster) in model.predict(&x)?.into_iter().enumerate() {
            prop_assert!((points.row(row) - model.centers().row(cluster)).norm_l2() < 0.02);
        }
    }
}

#[test]
fn a_plateau_is_one_mode_however_long_and_wherever_it_lies() {
    for (length, h, offset) in
        [(11, 1.5, 0.0), (30, 1.5, 0.0), (200, 2.0, 0.0), (41, 3.0, 1.7e12), (20, 1.2, 0.0)]
    {
        assert_eq!(
            modes(&Mat::from_fn(length, 1, |i, _| offset + i as f64), h),
            1,
            "{length} rows"
        );
    }
    assert_eq!(modes(&Mat::from_fn(900, 2, |i, j| [i / 30, i % 30][j] as f64), 1.5), 1);
    assert_eq!(
        modes(
            &Mat::from_fn(60, 2, |i, j| 5.0 * (TAU * (i as f64 / 60.0 + j as f64 / 4.0)).sin()),
            1.0
        ),
        1
    );
    assert_eq!(modes(&Mat::from_fn(30, 20, |i, j| if j == 0 { i as f64 } else { 3.0 }), 1.5), 1);
}

#[test]
fn two_bumps_part_exactly_at_twice_the_bandwidth() {
    let count = |half: f64| modes(&mat![[-half], [half]], 1.0);
    assert_eq!([0.9, 1.0, 1.001, 1.1].map(count), [1, 1, 2, 2]);
}

#[test]
fn rounding_of_the_rows_does_not_split_a_plateau() {
    for offset in [1e6, 1.7e9] {
        assert_eq!(modes(&Mat::from_fn(41, 1, |i, _| offset + 0.1 * i as f64), 0.15), 1);
    }
}

#[test]
fn clusters_on_a_line_never_interleave() {
    for (length, h) in [(20, 0.8), (20, 0.9), (30, 1.0), (25, 1.05), (40, 1.1)] {
        let x = Mat::from_fn(length, 1, |i, _| i as f64);
        let model = MeanShift::new().bandwidth(h).fit(&x).unwrap();
        let mut runs = model.predict(&x).unwrap();
        runs.dedup();
        assert_eq!(runs.len(), model.centers().nrows(), "bandwidth {h}: {runs:?}");
    }
}

#[test]
fn a_row_that_rests_in_a_valley_is_no_mode() {
    for width in [1, 20, 70, 300] {
        let x = Mat::from_fn(3, width, |i, j| if j == 0 { 2.0 * i as f64 - 2.0 } else { 0.0 });
        let model = MeanShift::new().bandwidth(1.0).fit_weighted(&x, &[20.0, 1.0, 20.0]).unwrap();
        assert_eq!(model.centers().nrows(), 2, "{width} columns");
    }
}

#[test]
fn constant_columns_change_nothing() {
    assert_eq!(modes(&mat![[0.0, 1.7e15], [0.05, 1.7e15], [1.0, 1.7e15], [1.05, 1.7e15]], 0.1), 2);
    assert_eq!(modes(&Mat::from_fn(33, 70, |i, j| if j == 0 { i as f64 } else { 0.0 }), 1.5), 1);
}
