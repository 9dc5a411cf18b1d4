use mercer_clustering::prelude::*;
use mercer_clustering::stream;
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{matrix, seeded};
use proptest::prelude::*;

use crate::never_rises;

const KINDS: [Covariance; 4] =
    [Covariance::Full, Covariance::Shared, Covariance::Diagonal, Covariance::Spherical];

fn known() -> GaussianMixtureModel {
    let covariances = [mat![[1.0, 0.6], [0.6, 1.0]], mat![[0.5, 0.0], [0.0, 3.0]]];
    GaussianMixtureModel::from_parameters(
        &[1.0, 3.0],
        mat![[0.0, 0.0], [4.0, 0.0]].as_ref(),
        &covariances,
    )
    .unwrap()
}

#[test]
fn conforms() {
    for kind in KINDS {
        let three = || GaussianMixture::new(3).covariance(kind).restarts(2);
        conformance::clusterer(
            three(),
            &[GaussianMixture::new(0), three().tol(-1.0), three().init(&mat![[1.0]])],
        );
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn em_never_lowers_the_likelihood(x in matrix(10..=60, 1..=4), k in 1..=4usize, kind in 0..4usize, tied: bool, seed: u64) {
        let (x, trace) = (Mat::from_fn(x.nrows(), x.ncols(), |i, j| if tied { x[(i / 2, j / 2)] } else { x[(i, j)] }), Trace::default());
        let mixture = GaussianMixture::new(k).covariance(KINDS[kind]).restarts(1).seed(seed);
        let model = mixture.fit_with((&x).into(), &(), Context::default().observer(&trace))?;
        prop_assert!(never_rises(trace, 1e-7));

        let rebuilt = GaussianMixtureModel::from_parameters(model.weights(), model.means(), &model.covariances())?;
        prop_assert!((rebuilt.log_density(&x)?.iter().sum::<f64>() - model.log_likelihood().unwrap()).abs() < 1e-6);
        // Each step leaves the mixture with the rows' own mean.
        prop_assert!((model.mean()[0] - x.col(0).sum() / x.nrows() as f64).abs() < 1e-12);
    }

    #[test]
    fn weights_equal_repeated_rows(x in matrix(40..=60, 2..=2), kind in 0..4usize) {
        let mixture = GaussianMixture::new(2).covariance(KINDS[kind]).init(x.subrows(1, 2)).max_iter(10).tol(0.0);
        let (weights, repeats): (Vec<f64>, Vec<_>) = (0..x.nrows()).map(|i| ((i % 3) as f64, vec![i; i % 3])).unzip();
        let (weighted, repeated) = (mixture.fit_weighted(&x, &weights)?, mixture.fit(Rows::from(&x).pick(&repeats.concat()))?);
        prop_assert!((weighted.bic().unwrap() - repeated.bic().unwrap()).abs() < 1e-8);
    }
}

#[test]
fn samples_have_the_exact_moments_and_give_back_the_parameters() {
    let truth = known();
    assert_eq!(truth.mean(), [3.0, 0.0]);
    assert!((truth.covariance() - mat![[3.625, 0.15], [0.15, 2.5]]).norm_max() < 1e-14);
    let at_zero = 0.25 / 0.8 + 0.75 / 1.5f64.sqrt() * (-16.0f64).exp();
    assert!(
        (truth.log_density(&mat![[0.0, 0.0]]).unwrap()[0] - (at_zero / std::f64::consts::TAU).ln())
            .abs()
            < 1e-14
    );

    let (x, _) = truth.sample(20_000, &mut stream(0, 0)).unwrap();
    let fits = [1, 2, 3].map(|k| GaussianMixture::new(k).restarts(1).tol(1e-5).fit(&x).unwrap());
    assert!((fits[0].covariance() - truth.covariance()).norm_max() < 0.1);
    assert!(
        (fits[1].means() - truth.means()).norm_max() < 0.06
            && (fits[1].weights()[0] - 0.25).abs() < 0.02
    );
    assert!(fits[1].bic() < fits[0].bic() && fits[1].bic() < fits[2].bic());
    assert!(
        (fits[1].bic().unwrap() + 2.0 * fits[1].log_likelihood().unwrap() - 11.0 * 2e4f64.ln())
            .abs()
            < 1e-8
    );
}

#[test]
fn the_floor_stops_a_collapse_but_spares_tight_clusters_far_apart() {
    let x = Mat::from_fn(30, 1, |i, _| [5.0, 1e9 + (i / 3) as f64, -1e9 + (i / 3) as f64][i % 3]);
    let variances: Vec<f64> = GaussianMixture::new(3)
        .fit(&x)
        .unwrap()
        .covariances()
        .iter()
        .map(|matrix| matrix[(0, 0)])
        .collect();
    assert!(
        (variances[0] - 8.25).abs() < 1e-9 && (variances[1] - 5.5e-6).abs() < 1e-12,
        "{variances:?}"
    );
}

#[test]
fn a_tight_component_beside_a_broad_one_keeps_its_variance() {
    let x = Mat::from_fn(20, 1, |i, _| [1e-4 * (i / 2) as f64, 1e3 + 10.0 * (i / 2) as f64][i % 2]);
    let tight = GaussianMixture::new(2).fit(&x).unwrap().covariances()[0][(0, 0)];
    assert!((tight - 8.25e-8).abs() < 1e-16, "{tight}");
}
