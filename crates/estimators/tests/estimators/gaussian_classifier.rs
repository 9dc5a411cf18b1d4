use ClassCovariance::{Diagonal, Isotropic, PerClass, Shared};
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{labelled, matrix, seeded};
use mercer_estimators::prelude::*;
use proptest::prelude::*;

use crate::gaussian::log_densities;
use crate::{assert_close, uniform};

const KINDS: [ClassCovariance; 4] = [Isotropic, Diagonal, Shared, PerClass];

/// Rows whose classes take turns, so that each has enough.
fn problems() -> impl Strategy<Value = (Mat<f64>, Vec<usize>, usize)> {
    (matrix(45..=80, 3..=3), 2..5usize)
        .prop_map(|(x, k)| (x.clone(), (0..x.nrows()).map(|i| i % (k + 1) % k).collect(), k))
}

#[test]
fn conforms() {
    for kind in KINDS {
        let classifier = || GaussianClassifier::new(kind);
        let invalid = [
            classifier().shrinkage(Shrinkage::Fixed(1.5)),
            classifier().priors(Priors::Given(vec![1.0])),
            classifier().priors(Priors::Given(vec![1.0, 0.0, 1.0])),
        ];
        conformance::probabilistic(classifier(), &invalid);
        conformance::probabilistic(classifier().shrinkage(Shrinkage::LedoitWolf), &[]);
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_isotropic_equal_prior_classifier_is_nearest_centroid((x, y) in labelled(4..=40, 1..=5, 4), apart in 0..12) {
        let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] + 10f64.powi(apart) * (y[i] / 2) as f64);
        let model = GaussianClassifier::new(Isotropic).priors(Priors::Equal).fit(&x, &y)?;
        let distance = |i, c: usize| (x.row(i) - model.means().row(c)).norm_l2();
        for (i, class) in model.predict(&x)?.into_iter().enumerate() {
            prop_assert!((0..4).all(|other| distance(i, class) <= distance(i, other) + 1e-15 * 10f64.powi(apart)));
        }
    }

    #[test]
    fn posteriors_are_bayes_rule((x, y, k) in problems(), kind in 0..4usize, shrinkage in prop_oneof![Just(0.0), 0.0..1.0f64]) {
        let member = |c| y.iter().map(|&class| f64::from(class == c)).collect::<Vec<_>>();
        let fits: Vec<_> = (0..k).map(|c| Gaussian::new().fit_weighted(&x, &member(c)).unwrap()).collect();
        let priors: Vec<f64> = (0..k).map(|c| member(c).iter().sum::<f64>() / y.len() as f64).collect();
        let pooled = (0..k).fold(Mat::zeros(3, 3), |sum, c| sum + fits[c].covariance() * priors[c]);
        let sphere = |m: &Mat<f64>| Mat::<f64>::identity(3, 3) * (m.diagonal().column_vector().sum() / 3.0);
        let covariance = |c: usize| {
            let own = fits[c].covariance();
            let plain = [sphere(&pooled), Mat::from_fn(3, 3, |i, j| f64::from(i == j) * own[(i, j)]), pooled.clone(), own.to_owned()][kind].clone();
            &plain * (1.0 - shrinkage) + sphere(&plain) * shrinkage
        };
        let logs: Vec<_> = (0..k).map(|c| log_densities(&x, fits[c].mean(), covariance(c).as_ref())).collect();
        let expected = Mat::from_fn(y.len(), k, |i, c| priors[c] * logs[c][i].exp() / (0..k).map(|c| priors[c] * logs[c][i].exp()).sum::<f64>());

        let model = GaussianClassifier::new(KINDS[kind]).shrinkage(Shrinkage::Fixed(shrinkage)).fit(&x, &y)?;
        let known = GaussianClassifierModel::from_parameters(model.classes(), &priors, model.means(), &(0..k).map(covariance).collect::<Vec<_>>())?;
        prop_assert!((model.probabilities(&x)? - &expected).norm_max() < 1e-11 && (known.probabilities(&x)? - &expected).norm_max() < 1e-11);
        prop_assert_eq!(model.linear_discriminants().is_some(), kind % 2 == 0);
        if let Some((w, constants)) = model.linear_discriminants() {
            let odds = (w.row(1) - w.row(0)) * x.row(0).transpose() + constants[1] - constants[0];
            prop_assert!((odds - (expected[(0, 1)] / expected[(0, 0)]).ln()).abs() < 1e-10);
        }
    }

    #[test]
    fn units_origins_and_redundant_columns_change_no_posterior((x, y, _) in problems(), unit in -100..100i32, origin in 0..20) {
        let x = Mat::from_fn(x.nrows(), 3, |i, j| (x[(i, j)] * 1024.0).round() / 1024.0);
        let value = |i, j| match j { 3 => 0.1, 4 => x[(i, 0)] - x[(i, 2)], _ => x[(i, j)] };
        let moved = Mat::from_fn(x.nrows(), 5, |i, j| (value(i, j) + 2f64.powi(origin)) * 2f64.powi(unit * (j as i32 - 2)));
        let (plain, steadied) = (Shrinkage::default(), Shrinkage::LedoitWolf);
        for (kind, shrinkage, width) in [(Diagonal, plain, 4), (Shared, plain, 5), (PerClass, plain, 5), (Shared, steadied, 4), (PerClass, steadied, 4)] {
            let classifier = GaussianClassifier::new(kind).shrinkage(shrinkage);
            let [a, b] = [x.as_ref(), moved.subcols(0, width)].map(|x| classifier.fit(x, &y).unwrap().probabilities(x).unwrap());
            prop_assert!((a - b).norm_max() < 1e-8, "{:?}", kind);
        }
    }
}

#[test]
fn ledoit_wolf_shrinks_the_correlations_by_its_formula() {
    let (n, d, noise) = (30, 4, uniform(30, 5, 9));
    let (x, y) = (
        Mat::from_fn(n, d, |i, j| (noise[(i, j)] + noise[(i, 4)]) * (j + 1) as f64),
        (0..n).map(|i| i % 2).collect::<Vec<_>>(),
    );
    let model =
        GaussianClassifier::new(Shared).shrinkage(Shrinkage::LedoitWolf).fit(&x, &y).unwrap();
    let residuals = Mat::from_fn(n, d, |i, j| x[(i, j)] - model.means()[(y[i], j)]);
    let spreads: Vec<f64> =
        residuals.col_iter().map(|column| column.norm_l2() / (n as f64).sqrt()).collect();
    let z = Mat::from_fn(n, d, |i, j| residuals[(i, j)] / spreads[j]);
    let (s, identity) = (z.transpose() * &z / n as f64, Mat::<f64>::identity(d, d));
    let variance =
        z.row_iter().map(|row| (row.transpose() * row - &s).squared_norm_l2()).sum::<f64>()
            / (n * n) as f64;
    let share = variance / (&s - &identity).squared_norm_l2();
    let shrunk = Mat::from_fn(d, d, |i, j| {
        s[(i, j)] * spreads[i] * spreads[j] * if i == j { 1.0 } else { 1.0 - share }
    });
    let whitening = model.whitening().unwrap();
    assert!(
        (0.01..0.99).contains(&share)
            && (&whitening * shrunk * whitening.transpose() - identity).norm_max() < 1e-12
    );
}

#[test]
fn a_class_on_a_line_is_named_unless_shrinkage_mends_it() {
    let (cloud, y) = (uniform(20, 2, 1), (0..20).map(|i| i % 2).collect::<Vec<_>>());
    let x =
        Mat::from_fn(
            20,
            2,
            |i, j| if y[i] == 1 { cloud[(i, 0)] * (j + 1) as f64 } else { cloud[(i, j)] },
        );
    let qda = GaussianClassifier::new(PerClass);
    assert_eq!(qda.fit(&x, &y).unwrap_err(), Error::SingularClass { class: 1, column: 1 });
    let far = qda
        .shrinkage(Shrinkage::Fixed(0.1))
        .fit(&x, &y)
        .unwrap()
        .probabilities(&mat![[1e9, -1e9]])
        .unwrap();
    assert_close(&[far[(0, 0)], far[(0, 1)]], &[1.0, 0.0], 0.0);
}
