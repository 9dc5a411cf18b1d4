//! k-means against the textbook iteration.

use mercer_clustering::prelude::*;
use mercer_core::RecordedStep;
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{labelled, matrix, seeded};
use proptest::prelude::*;

fn steps(kmeans: &KMeans, x: &Mat<f64>) -> Vec<RecordedStep> {
    let trace = Trace::default();
    kmeans.fit_with(x.into(), &(), Context::default().observer(&trace)).unwrap();
    trace.into_steps()
}

fn nearest(x: &Mat<f64>, centers: MatRef<'_, f64>) -> Vec<usize> {
    let distance = |i, c| (x.row(i) - centers.row(c)).squared_norm_l2();
    (0..x.nrows())
        .map(|i| {
            (0..centers.nrows()).min_by(|&a, &b| distance(i, a).total_cmp(&distance(i, b))).unwrap()
        })
        .collect()
}

fn means(x: &Mat<f64>, labels: &[usize], k: usize) -> Mat<f64> {
    let members = |c| (0..x.nrows()).filter(move |&i| labels[i] == c);
    Mat::from_fn(k, x.ncols(), |c, j| {
        members(c).map(|i| x[(i, j)]).sum::<f64>() / members(c).count() as f64
    })
}

#[test]
fn conforms() {
    let three = || KMeans::new(3);
    let misshapen = [Mat::<f64>::zeros(2, 4), Mat::zeros(3, 5), Mat::full(3, 4, f64::NAN)];
    let mut invalid = vec![
        KMeans::new(0),
        KMeans::new(61),
        three().restarts(0),
        three().max_iter(0),
        three().tol(-1.0),
    ];
    invalid.extend(misshapen.iter().map(|centers| three().init(centers)));
    conformance::clusterer(three(), &invalid);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn inertia_never_rises(x in matrix(10..=300, 1..=6), k in 1..=8usize, seed: u64) {
        let steps = steps(&KMeans::new(k).restarts(1).seed(seed), &x);
        prop_assert!(steps.windows(2).all(|pair| pair[1].objective <= pair[0].objective * (1.0 + 1e-12)));
    }

    #[test]
    fn bounds_and_running_sums_change_no_step(x in matrix(100..=600, 1..=6), k in 1..=9usize) {
        let mut centers = x.subrows(0, k).to_owned();
        for step in steps(&KMeans::new(k).init(&centers), &x) {
            let labels = nearest(&x, centers.as_ref());
            prop_assume!((0..k).all(|cluster| labels.contains(&cluster)));
            prop_assert_eq!(&step.labels, &labels);
            centers = means(&x, &labels, k);
            prop_assert!((step.parameters.unwrap() - &centers).norm_max() < 1e-12);
        }
    }

    #[test]
    fn the_result_is_a_fixed_point(x in matrix(10..=200, 1..=5), k in 1..=6usize) {
        let model = KMeans::new(k).fit(&x)?;
        let labels = model.predict(&x)?;
        prop_assert!((means(&x, &labels, k) - model.centers()).norm_max() < 1e-13);
        let inertia: f64 = (0..x.nrows()).map(|i| (x.row(i) - model.centers().row(labels[i])).squared_norm_l2()).sum();
        prop_assert!((model.inertia() - inertia).abs() < 1e-10);
        prop_assert!(model.inertia() <= KMeans::new(k).restarts(1).fit(&x)?.inertia());
    }

    #[test]
    fn no_cluster_is_empty_from_any_start(x in matrix(8..=40, 2..=2), k in 2..=8usize, limit in 1..4usize, far in 0..20) {
        let model = KMeans::new(k).init(&Mat::full(k, 2, 10f64.powi(far))).max_iter(limit).fit(&x)?;
        let labels = model.predict(&x)?;
        prop_assert!((0..k).all(|cluster| labels.contains(&cluster)));
    }

    #[test]
    fn weights_equal_repeated_rows((x, copies) in labelled(20..=80, 1..=3, 4), k in 2..=6usize) {
        let kmeans = KMeans::new(k).init(x.subrows(0, k));
        let weights: Vec<f64> = copies.iter().map(|&count| count as f64).collect();
        let repeats: Vec<usize> = (0..x.nrows()).flat_map(|i| vec![i; copies[i]]).collect();
        let (weighted, repeated) = (kmeans.fit_weighted(&x, &weights)?, kmeans.fit(Rows::from(&x).pick(&repeats))?);
        prop_assert!((weighted.centers() - repeated.centers()).norm_max() < 1e-12);
        prop_assert!((weighted.inertia() - repeated.inertia()).abs() < 1e-10);
    }

    #[test]
    fn units_and_origin_change_no_cluster(x in matrix(10..=100, 1..=4), power in -450..450, offset in 0..30) {
        // Multiples of 1/1024 shift and scale exactly.
        let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| (x[(i, j)] * 1024.0).round() / 1024.0);
        let moved = Mat::from_fn(x.nrows(), x.ncols(), |i, j| (x[(i, j)] + 2f64.powi(offset)) * 2f64.powi(power));
        let [a, b] = [&x, &moved].map(|x| KMeans::new(3).restarts(1).fit(x).unwrap().predict(x).unwrap());
        prop_assert_eq!(a, b);
    }
}

#[test]
fn a_huge_weight_passing_through_leaves_no_trace() {
    let x = Mat::from_fn(40, 1, |i, _| if i < 39 { i as f64 } else { 24.5 });
    let weights: Vec<f64> = (0..40).map(|i| if i < 39 { 1.0 } else { 1e30 }).collect();
    let model = KMeans::new(3).init(&mat![[0.0], [1.0], [2.0]]).fit_weighted(&x, &weights).unwrap();
    let labels = model.predict(&x).unwrap();
    assert!((model.centers()[(0, 0)] - means(&x, &labels, 3)[(0, 0)]).abs() < 1e-12);
    assert_eq!(model.centers()[(labels[39], 0)], 24.5);
}

#[test]
fn limits_end_a_run_and_say_so() {
    let x = Mat::from_fn(1000, 1, |i, _| i as f64);
    let kmeans = KMeans::new(4).init(x.subrows(0, 4));
    let ending = |kmeans: KMeans| kmeans.fit(&x).unwrap().ending();
    let (full, capped, loose) =
        (ending(kmeans.clone()), ending(kmeans.clone().max_iter(3)), ending(kmeans.tol(1e-3)));
    assert_eq!((capped.iterations, capped.converged), (3, false));
    assert!(full.converged && loose.converged && loose.iterations < full.iterations);
}

#[test]
fn too_few_distinct_rows_are_counted() {
    let error = KMeans::new(3).fit(&mat![[0.0], [-0.0], [1.0], [1.0]]).unwrap_err();
    assert_eq!(error, Error::TooFewDistinctRows { distinct: 2, k: 3 });
    assert_eq!(KMeans::new(2).fit(&mat![[0.0], [1e-200]]).unwrap_err(), Error::Underflow);
}
