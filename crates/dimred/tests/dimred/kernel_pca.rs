//! Kernel PCA against PCA on the features themselves.

use mercer_core::random::stream;
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{matrix, seeded};
use mercer_dimred::prelude::*;
use mercer_kernels::{FeatureMap, Nystroem};
use proptest::prelude::*;

fn cloud(n: usize, d: usize) -> Mat<f64> {
    let rng = &mut stream(2, n);
    Mat::from_fn(n, d, |_, j| rng.random_range(-1.0..1.0) * (1.0 + j as f64 / 3.0))
}

/// The largest difference between scores, whatever each column's sign.
fn gap(a: &Mat<f64>, b: &Mat<f64>) -> f64 {
    assert_eq!(a.shape(), b.shape());
    let columns = a.col_iter().zip(b.col_iter());
    columns.map(|(a, b)| (a - b).norm_max().min((a + b).norm_max())).fold(0.0, f64::max)
}

fn same_variances(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-8 * a)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn linear_kernel_pca_equals_pca(
        x in matrix(8..=300, 2..=6), offset in prop_oneof![Just(0.0), Just(1e6)], whiten: bool,
    ) {
        let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] + offset);
        let (pca, new) = (Pca::new(2).whiten(whiten).fit(&x)?, x.as_ref().reverse_cols());
        let exact = KernelPca::new(2, Kernel::linear()).whiten(whiten);
        for estimator in [exact.clone(), exact.landmarks(20)] {
            let model = estimator.fit(&x)?;
            prop_assert!(same_variances(pca.explained_variance(), model.explained_variance()));
            prop_assert!(same_variances(&pca.explained_variance_ratio(), &model.explained_variance_ratio()));
            prop_assert!((pca.transform(new)? - model.transform(new)?).norm_max() < 1e-6);
            let lost = &x - pca.inverse_transform(&pca.transform(&x)?)?;
            for (row, error) in lost.row_iter().zip(model.reconstruction_errors(&x)?) {
                prop_assert!((row.squared_norm_l2() - error).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn with_every_row_a_landmark_the_approximation_is_exact(
        x in matrix(6..=120, 1..=5), gamma in 0.05..0.5,
    ) {
        let exact = KernelPca::new(3, Kernel::rbf(gamma));
        let (a, b) = (exact.fit(&x)?, exact.landmarks(120).fit(&x)?);
        prop_assert!(same_variances(a.explained_variance(), b.explained_variance()));
        prop_assert!(gap(&a.transform(&x)?, &b.transform(&x)?) < 1e-5);
    }
}

#[test]
fn it_is_pca_on_the_features_for_new_rows_too() {
    let (x, new) = (cloud(900, 4), cloud(30, 4));
    let weights: Vec<f64> = (0..900).map(|i| 0.25 + (i % 5) as f64).collect();
    let cubic = Kernel::polynomial(3, 0.5, 1.0);
    let map = FeatureMap::new(&cubic, 4).unwrap();
    let pca = Pca::new(5).fit_weighted(&map.transform(&x).unwrap(), &weights).unwrap();
    let model = KernelPca::new(5, cubic).fit_weighted(&x, &weights).unwrap();
    assert!(same_variances(&pca.explained_variance_ratio(), &model.explained_variance_ratio()));
    let expected = pca.transform(&map.transform(&new).unwrap()).unwrap();
    assert!(gap(&expected, &model.transform(&new).unwrap()) < 1e-6);

    let chain =
        Nystroem::new(Kernel::default(), 200).then(Pca::new(5)).fit_weighted(&x, &weights).unwrap();
    let model =
        KernelPca::new(5, Kernel::default()).landmarks(200).fit_weighted(&x, &weights).unwrap();
    assert!(same_variances(chain.last.explained_variance(), model.explained_variance()));
    assert!(gap(&chain.transform(&new).unwrap(), &model.transform(&new).unwrap()) < 1e-6);
}

#[test]
fn components_beyond_the_rank_are_zeros_and_cannot_be_whitened() {
    let x = cloud(400, 2);
    let exact = KernelPca::new(4, Kernel::linear());
    for estimator in [exact.clone(), exact.landmarks(50)] {
        let model = estimator.fit(&x).unwrap();
        assert_eq!(model.explained_variance()[2..], [0.0, 0.0]);
        assert_eq!(model.transform(&x).unwrap().subcols(2, 2).norm_max(), 0.0);
        assert!(estimator.whiten(true).fit(&x).unwrap_err().to_string().contains("at most 2"));
    }
    let same = Mat::from_fn(400, 2, |_, _| 3.0);
    let model = KernelPca::new(1, Kernel::default()).fit(&same).unwrap();
    assert_eq!(model.explained_variance_ratio(), [0.0]);
}

#[test]
fn variation_that_the_kernel_rounds_away_is_refused() {
    let x = cloud(50, 2);
    let far = Mat::from_fn(50, 2, |i, j| x[(i, j)] + 1e9);
    let exact = KernelPca::new(1, Kernel::polynomial(3, None, 0.0));
    for estimator in [exact.clone(), exact.landmarks(20)] {
        assert!(matches!(estimator.fit(&far), Err(Error::Precision(_))));
    }
}

#[test]
fn rows_of_tiny_weight_do_not_upset_the_signs() {
    let (x, exact) = (cloud(150, 3), KernelPca::new(8, Kernel::default()));
    let weights = [1e-60, 1.0, 1.0].repeat(50);
    let [a, b] = [exact.clone(), exact.landmarks(150)]
        .map(|estimator| estimator.fit_weighted(&x, &weights).unwrap().transform(&x).unwrap());
    assert!((a - b).norm_max() < 1e-6);
}

#[test]
fn weights_that_are_shares_have_no_divisor_however_they_round() {
    let (x, shares) = (cloud(4, 2), [0.25, 0.25, 0.25, 0.25 + 1e-15]);
    let kernel_pca = KernelPca::new(1, Kernel::default()).fit_weighted(&x, &shares);
    for error in [kernel_pca.err(), Pca::new(1).fit_weighted(&x, &shares).err()] {
        assert!(matches!(error, Some(Error::TooFewRows { .. })));
    }
}

#[test]
fn a_negative_constant_is_refused_unless_centring_cancels_it() {
    let (x, of) = (cloud(50, 3), |degree| KernelPca::new(2, Kernel::polynomial(degree, 1.0, -1.0)));
    assert!(of(3).fit(&x).unwrap_err().to_string().contains("coef0"));
    let expected = Pca::new(2).fit(&x).unwrap().explained_variance_ratio();
    for estimator in [of(1), of(1).landmarks(20)] {
        assert!(same_variances(&expected, &estimator.fit(&x).unwrap().explained_variance_ratio()));
    }
}

#[test]
fn it_conforms() {
    let estimator = KernelPca::new(2, Kernel::default());
    let invalid = [
        KernelPca::new(0, Kernel::default()),
        KernelPca::new(61, Kernel::default()),
        estimator.clone().landmarks(1),
    ];
    conformance::transformer(estimator.clone(), &invalid);
    conformance::transformer(estimator.landmarks(100), &[]);
}

#[test]
fn many_components_are_those_of_the_features_and_zeros_beyond_their_rank() {
    // A cubic has 55 features that vary in 5 columns, and 119 in 7.
    for (d, rank) in [(5, 55), (7, 70)] {
        let (x, cubic) = (cloud(1200, d), Kernel::polynomial(3, 0.5, 1.0));
        let features = FeatureMap::new(&cubic, d).unwrap().transform(&x).unwrap();
        let pca = Pca::new(rank).fit(&features).unwrap();
        let model = KernelPca::new(70, cubic).fit(&x).unwrap();
        let (real, rest) = model.explained_variance().split_at(rank);
        assert!(same_variances(pca.explained_variance(), real));
        assert!(rest.iter().all(|&variance| variance == 0.0));
    }
}
