//! k-medoids and the silhouette, under every metric.

use mercer_clustering::prelude::*;
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{labelled, matrix, seeded};
use proptest::prelude::*;

fn metrics() -> impl Strategy<Value = Metric> {
    prop::sample::select(vec![Metric::SquaredEuclidean, Metric::Euclidean, Metric::Manhattan])
}

fn dissimilarities(x: &Mat<f64>, metric: Metric) -> Mat<f64> {
    Mat::from_fn(x.nrows(), x.nrows(), |i, j| match (x.row(i) - x.row(j), metric) {
        (gap, Metric::Euclidean) => gap.norm_l2(),
        (gap, Metric::Manhattan) => gap.norm_l1(),
        (gap, _) => gap.squared_norm_l2(),
    })
}

#[test]
fn conforms() {
    let three = || KMedoids::new(3).restarts(1);
    conformance::clusterer(
        three(),
        &[KMedoids::new(0), KMedoids::new(61), three().metric(Metric::Precomputed)],
    );
    conformance::clusterer(three().metric(Metric::Manhattan), &[]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_single_swap_improves_the_medoids(x in matrix(8..=150, 1..=4), k in 1..=5usize, metric in metrics(), given: bool, seed: u64) {
        let (n, all) = (x.nrows(), dissimilarities(&x, metric));
        let weights: Vec<f64> = (0..n).map(|i| (i % 4) as f64).collect();
        let (data, metric) = if given { (&all, Metric::Precomputed) } else { (&x, metric) };
        let model = KMedoids::new(k).metric(metric).restarts(1).seed(seed).fit_weighted(data, &weights)?;
        let inertia = |medoids: &[usize]| (0..n).map(|i| weights[i] * medoids.iter().map(|&m| all[(i, m)]).fold(f64::MAX, f64::min)).sum::<f64>();
        prop_assert!((inertia(model.medoids()) - model.inertia()).abs() < 1e-9);
        for (place, candidate) in (0..k).flat_map(|place| (0..n).map(move |row| (place, row))).filter(|swap| weights[swap.1] > 0.0) {
            let mut swapped = model.medoids().to_vec();
            swapped[place] = candidate;
            prop_assert!(inertia(&swapped) >= model.inertia() - 1e-8);
        }
        let assigned: f64 = model.predict(data)?.into_iter().enumerate().map(|(i, cluster)| weights[i] * all[(i, model.medoids()[cluster])]).sum();
        prop_assert!((assigned - model.inertia()).abs() < 1e-9);
    }

    #[test]
    fn silhouettes_equal_their_definition((x, labels) in labelled(4..=120, 1..=4, 4), metric in metrics()) {
        let all = dissimilarities(&x, metric);
        let mean_from = |i: usize, cluster| {
            let others: Vec<f64> = (0..labels.len()).filter(|&j| j != i && labels[j] == cluster).map(|j| all[(i, j)]).collect();
            others.iter().sum::<f64>() / others.len() as f64
        };
        for found in [silhouettes(&x, &labels, metric)?, silhouettes(&all, &labels, Metric::Precomputed)?] {
            for (i, score) in found.into_iter().enumerate() {
                let (a, b) = (mean_from(i, labels[i]), (0..4).filter(|&c| c != labels[i]).map(|c| mean_from(i, c)).fold(f64::MAX, f64::min));
                let expected = if a.is_nan() { 0.0 } else { (b - a) / a.max(b) };
                prop_assert!((score - expected).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn what_is_no_dissimilarity_or_no_partition_is_refused() {
    let given = KMedoids::new(1).metric(Metric::Precomputed);
    assert!(
        given.fit(&mat![[0.0, -1.0], [-1.0, 0.0]]).is_err()
            && given.fit(&mat![[1.0, 0.2], [0.2, 1.0]]).is_err()
    );
    assert!(silhouette_score(&mat![[0.0], [1.0]], &[0, 0], Metric::Euclidean).is_err());
}
