//! Kernel k-means against k-means on the explicit features, and the adjusted Rand index.

use mercer_clustering::prelude::*;
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{labelled, matrix, seeded};
use mercer_kernels::FeatureMap;
use proptest::prelude::*;

#[test]
fn conforms() {
    let three = || KernelKMeans::new(3, Kernel::default());
    let invalid = [
        KernelKMeans::new(0, Kernel::default()),
        KernelKMeans::new(3, Kernel::rbf(-1.0)),
        KernelKMeans::new(3, Kernel::polynomial(2, 1.0, -1.0)),
        three().init_labels(&[0, 1, 2]),
        three().init_labels(&[3; 60]),
    ];
    conformance::clusterer(three().restarts(3), &invalid);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn kernel_kmeans_equals_kmeans_on_the_explicit_features(
        (x, start) in labelled(10..=150, 1..=3, 4),
        degree in 1..=3u32,
        coef0 in 0.0..2.0,
        limit in 1..30usize,
    ) {
        let kernel = Kernel::polynomial(degree, 0.5, coef0);
        let features = FeatureMap::new(&kernel, x.ncols())?.transform(&x)?;
        let members = |c| (0..x.nrows()).filter(|&i| start[i] == c).collect::<Vec<_>>();
        let mean = |c, j| members(c).iter().map(|&i| features[(i, j)]).sum::<f64>() / members(c).len() as f64;
        let (kmeans, trace) = (KMeans::new(4).init(&Mat::from_fn(4, features.ncols(), mean)), Trace::default());
        kmeans.max_iter(limit).fit_with((&features).into(), &(), Context::default().observer(&trace))?;
        let explicit = trace.into_steps().pop().unwrap();

        let implicit = KernelKMeans::new(4, kernel).init_labels(&start).max_iter(limit).fit(&x)?;
        prop_assert_eq!(implicit.labels(), explicit.labels);
        prop_assert!((implicit.inertia() - explicit.objective).abs() <= 1e-9 * (1.0 + explicit.objective));
        let centers = explicit.parameters.unwrap();
        let distances = Mat::from_fn(x.nrows(), 4, |i, c| (features.row(i) - centers.row(c)).squared_norm_l2());
        prop_assert!((implicit.distances(&x)? - &distances).norm_max() <= 1e-10 * distances.norm_max());
    }

    #[test]
    fn inertia_never_rises_and_predict_repeats_the_labels(x in matrix(10..=150, 1..=6), k in 1..=6usize, seed: u64) {
        let (kmeans, trace) = (KernelKMeans::new(k, Kernel::laplacian(None)).restarts(1).seed(seed), Trace::default());
        let model = kmeans.fit_with((&x).into(), &(), Context::default().observer(&trace))?;
        prop_assert!(trace.into_steps().windows(2).all(|pair| pair[1].objective <= pair[0].objective + 1e-11));
        prop_assert_eq!(model.predict(&x)?, model.labels());
        prop_assert!((0..k).all(|cluster| model.labels().contains(&cluster)));
        let scored = KernelKMeansModel::from_labels(Kernel::laplacian(None), &x, model.labels())?;
        prop_assert!((scored.inertia() - model.inertia()).abs() < 1e-10);
    }

    #[test]
    fn a_linear_kernel_matches_plain_kmeans_at_any_offset(x in matrix(10..=80, 1..=3), seed: u64, offset in 0..10) {
        let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] + 10f64.powi(offset));
        let kernel = KernelKMeans::new(3, Kernel::linear()).seed(seed).restarts(1).fit(&x)?;
        prop_assert_eq!(kernel.labels(), KMeans::new(3).seed(seed).restarts(1).fit(&x)?.predict(&x)?);
    }

    #[test]
    fn the_adjusted_rand_index_equals_its_count_of_pairs((_, a) in labelled(30..=30, 1..=1, 3), (_, b) in labelled(30..=30, 1..=1, 5)) {
        let pairs = || (0..30).flat_map(|i| (0..i).map(move |j| (i, j)));
        let count = |same: &dyn Fn(usize, usize) -> bool| pairs().filter(|&(i, j)| same(i, j)).count() as f64;
        let (in_a, in_b) = (count(&|i, j| a[i] == a[j]), count(&|i, j| b[i] == b[j]));
        let (in_both, chance) = (count(&|i, j| a[i] == a[j] && b[i] == b[j]), in_a * in_b / 435.0);
        let expected = (in_both - chance) / ((in_a + in_b) / 2.0 - chance);
        prop_assert!((adjusted_rand_index(&a, &b)? - expected).abs() < 1e-12);
    }
}

#[test]
fn a_start_with_one_cluster_is_refilled() {
    let x = mat![[0.0], [0.1], [5.0], [5.1], [9.0]];
    let model = KernelKMeans::new(3, Kernel::rbf(0.1)).init_labels(&[1; 5]).fit(&x).unwrap();
    assert_eq!(adjusted_rand_index(model.labels(), &[0, 0, 1, 1, 2]), Ok(1.0));
}

#[test]
fn tight_clusters_far_apart_keep_their_digits() {
    let groups: Vec<usize> = (0..24).map(|i| i % 4).collect();
    let x = Mat::from_fn(24, 1, |i, _| [0.0, 100.0, 1e10, 1e10 + 100.0][i % 4] + (i / 4) as f64);
    let model = KernelKMeans::new(4, Kernel::linear()).fit(&x).unwrap();
    assert_eq!((adjusted_rand_index(model.labels(), &groups), model.inertia()), (Ok(1.0), 70.0));

    let stamps = Mat::from_fn(24, 1, |i, _| 1.7e12 + 900.0 * groups[i] as f64 + i as f64);
    let kmeans = KernelKMeans::new(4, Kernel::polynomial(2, None, 0.0));
    for kmeans in [kmeans.clone(), kmeans.init_labels(&groups)] {
        assert_eq!(
            adjusted_rand_index(&kmeans.fit(&stamps).unwrap().predict(&stamps).unwrap(), &groups),
            Ok(1.0)
        );
    }
}

#[test]
fn rows_of_no_weight_still_get_a_label() {
    let x = mat![[0.0], [4.9], [0.1], [5.0]];
    let model =
        KernelKMeans::new(2, Kernel::rbf(0.1)).fit_weighted(&x, &[1.0, 0.0, 1.0, 1.0]).unwrap();
    assert_eq!(adjusted_rand_index(model.labels(), &[0, 1, 0, 1]), Ok(1.0));
}

#[test]
fn rows_that_the_kernel_confuses_are_not_distinct() {
    let kmeans = KernelKMeans::new(3, Kernel::polynomial(2, 1.0, 0.0));
    let x = mat![[-0.3], [0.3], [0.7], [-0.7]];
    for kmeans in [kmeans.clone(), kmeans.init_labels(&[0, 1, 2, 2])] {
        assert_eq!(kmeans.fit(&x).unwrap_err(), Error::Indistinct { k: 3 });
    }
}

#[test]
fn trivial_partitions_agree_with_themselves() {
    assert_eq!(adjusted_rand_index(&[0, 0, 0], &["a"; 3]), Ok(1.0));
    assert_eq!(adjusted_rand_index(&[0, 1, 2], &[2, 1, 0]), Ok(1.0));
    assert!(adjusted_rand_index(&[0, 1], &[0]).is_err());
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn with_every_row_a_landmark_the_approximation_is_exact(
        x in matrix(10..=80, 2..=5), gamma in 0.05..1.0,
    ) {
        let exact = KernelKMeans::new(3, Kernel::rbf(gamma)).restarts(1);
        let (a, b) = (exact.fit(&x)?, exact.landmarks(80).fit(&x)?);
        prop_assert_eq!(a.labels(), b.labels());
        prop_assert!((a.inertia() - b.inertia()).abs() < 1e-8);
        prop_assert!((a.distances(&x)? - b.distances(&x)?).norm_max() < 1e-6);
    }

    #[test]
    fn rows_of_huge_weight_are_their_clusters_means_and_hide_no_inertia(
        x in matrix(20..=40, 1..=6), power in 12..100, on_landmarks: bool,
    ) {
        // The first row and its copy, the last, outweigh all the others.
        let n = x.nrows();
        let x = Mat::from_fn(n, x.ncols(), |i, j| x[(i % (n - 1), j)]);
        let weights = Vec::from_iter((0..n).map(|i| if i % (n - 1) == 0 { 10f64.powi(power) } else { 1.0 }));
        let (kernel, exact) = (Kernel::rbf(0.3), KernelKMeans::new(3, Kernel::rbf(0.3)).restarts(2));
        let model = if on_landmarks { exact.landmarks(n) } else { exact }.fit_weighted(&x, &weights)?;
        let (gram, labels) = (kernel.gram(&x)?, model.labels());
        let share = |i: usize| {
            let others = Vec::from_iter((1..n - 1).filter(|&j| labels[j] == labels[i]));
            let mean = others.iter().map(|&j| gram[(i, j)]).sum::<f64>() / others.len() as f64;
            if labels[i] == labels[0] { 2.0 - 2.0 * gram[(i, 0)] } else { 1.0 - mean }
        };
        let expected: f64 = (1..n - 1).map(share).sum();
        prop_assert!((model.inertia() / expected - 1.0).abs() < 1e-6, "{} and {}", model.inertia(), expected);
    }

    #[test]
    fn on_landmarks_the_inertia_is_the_true_one_about_the_centres(
        x in matrix(30..=80, 2..=5), seed in 0..100u64,
    ) {
        let kernel = Kernel::rbf(0.2);
        let model = KernelKMeans::new(3, kernel.clone()).landmarks(10).seed(seed).fit(&x)?;
        let distances = model.distances(&x)?;
        let inertia: f64 = model.labels().iter().enumerate().map(|(i, &c)| distances[(i, c)]).sum();
        prop_assert_eq!(model.predict(&x)?, model.labels());
        prop_assert!((inertia - model.inertia()).abs() < 1e-8);
        let about_means = KernelKMeansModel::from_labels(kernel, &x, model.labels())?.inertia();
        prop_assert!(about_means < model.inertia());
    }
}

#[test]
fn on_landmarks_it_conforms() {
    let estimator = KernelKMeans::new(3, Kernel::default());
    conformance::clusterer(estimator.clone().landmarks(100), &[estimator.landmarks(0)]);
}
