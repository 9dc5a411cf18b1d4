use mercer_core::random;
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{matrix, seeded};
use mercer_dimred::prelude::*;
use proptest::prelude::*;
use rand::RngExt;

fn uniform(n: usize, d: usize, seed: u64) -> Mat<f64> {
    let mut rng = random::stream(seed, 0);
    Mat::from_fn(n, d, |_, _| rng.random_range(-1.0..1.0))
}

fn centred(x: &Mat<f64>) -> Mat<f64> {
    let means: Vec<f64> = x.col_iter().map(|column| column.sum() / x.nrows() as f64).collect();
    Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] - means[j])
}

/// Centred rows with these singular values, and their directions in rows.
fn with_spectrum(n: usize, d: usize, values: &[f64]) -> (Mat<f64>, Mat<f64>) {
    let left = centred(&uniform(n, values.len(), 1)).qr().compute_thin_Q();
    let right = uniform(d, values.len(), 2).qr().compute_thin_Q().transpose().to_owned();
    (Mat::from_fn(n, values.len(), |i, j| left[(i, j)] * values[j]) * &right, right)
}

#[test]
fn conforms() {
    conformance::transformer(Standardize, &[]);
    conformance::transformer(
        Pca::all(),
        &[Pca::new(0), Pca::new(5), Pca::explaining(0.0), Pca::explaining(1.5)],
    );
    conformance::transformer(Standardize.then(Pca::explaining(0.9).whiten(true)), &[]);
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn no_rank_r_matrix_is_closer_than_the_truncated_svd(x in matrix(1..=12, 1..=12), rank in 0..6usize, nudge in -6..2, seed: u64) {
        let best = best_rank_approximation(&x, rank)?;
        prop_assert!(((&x - &best.matrix).norm_l2() - best.error).abs() < 1e-12);
        prop_assert!(best.matrix.singular_values().unwrap().iter().skip(rank).all(|&value| value < 1e-12));
        // Multiplying by any matrices keeps the rank.
        let near_identity = |size, seed| Mat::<f64>::identity(size, size) + uniform(size, size, seed) * 10f64.powi(nudge);
        let rival = near_identity(x.nrows(), seed) * &best.matrix * near_identity(x.ncols(), !seed);
        prop_assert!((&x - rival).norm_l2() >= best.error - 1e-13);
    }

    #[test]
    fn reconstruction_is_the_best_approximation_of_the_centred_rows(x in matrix(2..=16, 1..=16), count in 1..=16usize, whiten: bool) {
        let count = count.min(x.nrows() - usize::from(whiten)).min(x.ncols());
        let model = Pca::new(count).whiten(whiten).fit(&x)?;
        let (scores, best) = (model.transform(&x)?, best_rank_approximation(&centred(&x), count)?);
        prop_assert!(((model.inverse_transform(&scores)? - &x) - (best.matrix - centred(&x))).norm_max() < 1e-8);
        prop_assert!((model.components() * model.components().transpose() - Mat::<f64>::identity(count, count)).norm_max() < 1e-9);

        let variance = |j: usize| if whiten { 1.0 } else { model.explained_variance()[j] };
        let expected = Mat::from_fn(count, count, |i, j| if i == j { variance(j) } else { 0.0 });
        prop_assert!((scores.transpose() * &scores / (x.nrows() - 1) as f64 - expected).norm_max() < 1e-9);
        prop_assert!(model.components().row_iter().all(|row| row.iter().any(|&value| value > row.norm_max() * (1.0 - 1e-6))));
    }

    #[test]
    fn a_share_takes_the_fewest_components_that_reach_it(x in matrix(3..=16, 1..=16), share in 0.01..0.999) {
        let ratios = Pca::explaining(share).fit(&x)?.explained_variance_ratio();
        prop_assert!(ratios.iter().sum::<f64>() >= share && ratios[..ratios.len() - 1].iter().sum::<f64>() < share);
    }

    #[test]
    fn standardised_columns_have_mean_zero_and_variance_one(x in matrix(2..=90, 1..=4), unit in -140..140) {
        let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| (x[(i, j)] + 10.0) * 10f64.powi(unit));
        let model = Standardize.fit(&x)?;
        let z = model.transform(&x)?;
        prop_assert!(z.col_iter().all(|column| column.sum().abs() < 1e-10 && (column.squared_norm_l2() - x.nrows() as f64).abs() < 1e-10));
        prop_assert!((model.inverse_transform(&z)? - &x).norm_max() <= 1e-15 * x.norm_max());
    }
}

#[test]
fn every_solver_finds_a_known_spectrum() {
    let falling: Vec<f64> = (1..=150).map(|j| f64::from(j).powf(-0.7)).collect();
    let flat: Vec<f64> = (0..250).map(|j| 1.0 - f64::from(j) * 1e-4).collect();
    // Gram matrices and Krylov, tall and wide; then exact low rank, slow convergence and thin axes.
    for (n, d, values, count) in [
        (300, 20, &falling[..20], 5),
        (20, 300, &falling[..19], 5),
        (900, 500, &falling[..], 6),
        (500, 900, &falling[..], 6),
        (500, 900, &falling[..7], 6),
        (900, 400, &flat[..], 3),
        (300, 20, &[1.0, 1e-4, 1e-8][..], 3),
        (500, 900, &[1.0, 1e-4, 1e-8][..], 3),
    ] {
        let (x, directions) = with_spectrum(n, d, values);
        let model = Pca::new(count).fit(&x).unwrap();
        for (j, variance) in model.explained_variance().iter().enumerate() {
            let tolerance = 1e-11 + 1e-14 / values[j];
            assert!(
                (variance * (n - 1) as f64 / values[j].powi(2) - 1.0).abs() < tolerance,
                "{n} × {d}, component {j}"
            );
            assert!(
                1.0 - (model.components().row(j) * directions.row(j).transpose()).abs() < 1e-8,
                "{n} × {d}, component {j}"
            );
        }
    }
}

#[test]
fn every_copy_of_a_repeated_variance_is_found() {
    let values = Vec::from_iter((1..=200).map(|j| if j <= 20 { 1.0 } else { 0.99f64.powi(j) }));
    let model = Pca::new(24).fit(&with_spectrum(600, 700, &values).0).unwrap();
    for (variance, value) in model.explained_variance().iter().zip(values) {
        assert!((variance * 599.0 - value * value).abs() < 1e-10);
    }
}

#[test]
fn a_component_without_variance_is_kept_but_not_whitened() {
    let x = Mat::from_fn(10, 3, |i, j| [i as f64 * 0.1, 0.7, i as f64 * 0.3][j]);
    assert!(Pca::all().fit(&x).unwrap().explained_variance()[1] < 1e-30);
    assert!(Pca::all().whiten(true).fit(&x).unwrap_err().to_string().contains("at most 1"));
}

#[test]
fn small_variances_keep_their_digits_beside_a_huge_column() {
    for (n, d) in [(30, 6), (6, 30)] {
        // Beyond a millionfold, the first column's size no longer changes the other components.
        let (cloud, count) = (uniform(n, d, 3), 5);
        let with_unit = |unit: f64| {
            Pca::new(count)
                .whiten(true)
                .fit(&Mat::from_fn(n, d, |i, j| cloud[(i, j)] * if j == 2 { unit } else { 1.0 }))
                .unwrap()
        };
        let (expected, found) = (with_unit(1e6), with_unit(1e18));
        assert!(
            (1..count)
                .all(|j| (found.explained_variance()[j] / expected.explained_variance()[j] - 1.0)
                    .abs()
                    < 1e-8),
            "{n} × {d}"
        );
    }
}
