//! Mini-batch k-means against the plain iteration.

use mercer_clustering::prelude::*;
use mercer_core::random;
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::seeded;
use proptest::prelude::*;
use rand::RngExt;

/// Rows in unit squares along a line, `gap` apart.
fn squares(n: usize, k: usize, gap: f64, seed: u64) -> Mat<f64> {
    let mut rng = random::stream(seed, 0);
    Mat::from_fn(n, 2, |i, j| rng.random::<f64>() + if j == 0 { gap * (i % k) as f64 } else { 0.0 })
}

fn sizes(model: &KMeansModel, x: &Mat<f64>) -> Vec<usize> {
    let labels = model.predict(x).unwrap();
    (0..model.centers().nrows())
        .map(|c| labels.iter().filter(|&&label| label == c).count())
        .collect()
}

#[test]
fn conforms() {
    let of = |k| KMeans::new(k).batch_size(1024);
    let invalid =
        [of(0), of(61), of(3).batch_size(0), of(3).restarts(0), of(3).max_iter(0), of(3).tol(-1.0)];
    conformance::clusterer(of(3), &invalid);
}

#[test]
fn batches_that_are_split_among_threads_give_the_same_bits() {
    let (x, kmeans) = (squares(60_000, 40, 2.0, 0), KMeans::new(40).batch_size(20_000).restarts(2));
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| serde_json::to_string(&kmeans.fit(&x).unwrap()).unwrap())
    });
    assert_eq!(one, three);
    assert_ne!(one, serde_json::to_string(&kmeans.seed(1).fit(&x).unwrap()).unwrap());
}

#[test]
fn an_unusable_value_is_named_whether_or_not_a_batch_draws_it() {
    for value in [f64::NAN, f64::NEG_INFINITY, 1e153, 1e300] {
        for rows in [77..78, 77..30_000] {
            let mut x = squares(50_000, 3, 2.0, 0);
            let (kmeans, start) = (KMeans::new(3).batch_size(256), x.subrows(0, 3).to_owned());
            x.col_as_slice_mut(1)[rows].fill(value);
            for error in [kmeans.fit(&x).err(), kmeans.init(&start).fit(&x).err()] {
                assert!(matches!(error, Some(Error::Cell { row: 77, column: 1, .. })), "{error:?}");
            }
        }
    }
}

#[test]
fn rows_are_drawn_by_weight() {
    let x = Mat::from_fn(90_000, 1, |i, _| [0.0, 1.0, 500.0][i % 3]);
    let model = KMeans::new(1).batch_size(100).fit_weighted(&x, &[1.0, 9.0, 0.0].repeat(30_000));
    assert!((model.unwrap().centers()[(0, 0)] - 0.9).abs() < 0.02);
}

#[test]
fn rare_distinct_rows_and_stranded_centres_leave_no_cluster_empty() {
    let x = Mat::from_fn(200_000, 1, |i, _| if i < 2 { 1.0 + i as f64 } else { 0.0 });
    let (kmeans, far) = (KMeans::new(3).batch_size(256).restarts(1), mat![[0.0], [1e3], [1e3]]);
    for kmeans in [kmeans.clone(), kmeans.clone().init(&far), kmeans.init(&far).max_iter(1)] {
        let model = kmeans.fit(&x).unwrap();
        assert!(!sizes(&model, &x).contains(&0));
        assert_eq!(model.inertia(), 0.0);
    }
}

#[test]
fn far_rows_that_a_sample_misses_still_get_their_centre() {
    let mut x = squares(100_000, 3, 2.0, 0);
    x.col_as_slice_mut(1)[..2].fill(1e4);
    let plain = KMeans::new(4).restarts(2);
    let least = plain.fit(&x).unwrap().inertia();
    for seed in 0..3 {
        assert!(
            plain.clone().batch_size(1024).seed(seed).fit(&x).unwrap().inertia() < 1.01 * least
        );
    }
}

#[test]
fn a_rare_cluster_is_found_even_behind_a_far_outlier() {
    // The pair holds a quarter of the inertia, and nine of ten plain samples lack it. A k-means++
    // start may pass it over even in a sample that has it, so there are many starts.
    for outlier in [0.5, 1e6] {
        let mut x = squares(100_000, 3, 2.0, 0);
        x.col_as_slice_mut(1)[..3].copy_from_slice(&[50.0, 50.0, outlier]);
        let k = if outlier > 1.0 { 5 } else { 4 };
        for seed in 0..4 {
            let model = KMeans::new(k).batch_size(1024).restarts(40).seed(seed).fit(&x).unwrap();
            assert!(sizes(&model, &x).contains(&2), "{:?}", sizes(&model, &x));
            assert!(model.inertia() < 1.01 * 100_000.0 / 6.0);
        }
    }
}

#[test]
fn rows_too_rare_for_the_batches_still_have_their_centre_at_their_mean() {
    let mut x = squares(400_000, 1, 0.0, 0);
    x.col_as_slice_mut(1)[..2].copy_from_slice(&[1e4, 1e4 + 400.0]);
    let kmeans = KMeans::new(2).batch_size(1024).init(x.subrows(1, 2));
    assert!((kmeans.fit(&x).unwrap().centers()[(0, 1)] - 10_200.0).abs() < 1e-6);
}

#[test]
fn a_limit_is_a_result_and_no_tolerance_ends_at_a_fixed_point() {
    let (x, kmeans) = (squares(30_000, 4, 0.7, 1), KMeans::new(4).batch_size(512).tol(0.0));
    for limit in [2, 7] {
        let ending = kmeans.clone().max_iter(limit).fit(&x).unwrap().ending();
        assert_eq!((ending.iterations, ending.converged), (limit, false));
    }
    let model = kmeans.fit(&x).unwrap();
    let again = KMeans::new(4).init(model.centers()).fit(&x).unwrap();
    assert!((model.centers() - again.centers()).norm_max() < 1e-12);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_inertia_is_exact_and_near_that_of_plain_kmeans(
        k in 1..=8usize,
        gap in prop::sample::select(vec![1.5, 1e6]),
        offset in prop::sample::select(vec![0.0, 1e9]),
        batch in prop::sample::select(vec![1, 64, 4096]),
        seed: u64,
    ) {
        let x = squares(40_000, k, gap, seed) + Mat::full(40_000, 2, offset);
        let model = KMeans::new(k).batch_size(batch).seed(seed).fit(&x).unwrap();
        let labels = model.predict(&x).unwrap();
        let distance = |i: usize| (x.row(i) - model.centers().row(labels[i])).squared_norm_l2();
        prop_assert!(((0..x.nrows()).map(distance).sum::<f64>() / model.inertia() - 1.0).abs() < 1e-10);
        let plain = KMeans::new(k).init(x.subrows(0, k)).fit(&x).unwrap();
        prop_assert!(model.ending().converged && model.inertia() < 1.005 * plain.inertia());
    }
}
