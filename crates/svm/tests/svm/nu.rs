//! The machines with a `ν`.

use mercer_core::testing::conformance;
use mercer_core::testing::strategies::seeded;
use mercer_core::{Context, Fit, Rows};
use mercer_svm::Result;
use mercer_svm::prelude::*;
use proptest::prelude::*;

use crate::reference::{Dual, curved, decisions, signs};

fn clear_of_the_origin(n: usize, d: usize, seed: u64) -> Mat<f64> {
    let x = curved(n, d, seed).0;
    Mat::from_fn(n, d, |i, j| x[(i, j)] + 3.0)
}

fn kernels() -> impl Strategy<Value = Kernel> {
    prop_oneof![
        Just(Kernel::linear()),
        Just(Kernel::polynomial(2, 0.2, 1.0)),
        (0.05..2.0).prop_map(Kernel::rbf),
        (0.05..2.0).prop_map(Kernel::laplacian),
    ]
}

/// `depths` are how far inside the margin the rows lie.
fn assert_nu_bounds(nu: f64, machine: &Machine, depths: &[f64], weights: &[f64]) {
    let total: f64 = weights.iter().sum();
    let inside = depths.iter().zip(weights).filter(|&(&depth, _)| depth > 1e-3);
    let errors = inside.map(|(_, weight)| weight).sum::<f64>() / total;
    let support = machine.support().iter().map(|&row| weights[row]).sum::<f64>() / total;
    assert!(errors <= nu + 1e-9 && nu <= support + 1e-9, "{errors} ≤ {nu} ≤ {support}");
}

/// A `ν` from near the share of overlapping rows up to the greatest that is feasible.
fn feasible_nu(y: &[f64], weights: &[f64], share: f64) -> f64 {
    let later: f64 =
        y.iter().zip(weights).filter(|&(&y, _)| y > 0.0).map(|(_, weight)| weight).sum();
    let later = later / weights.iter().sum::<f64>();
    2.0 * later.min(1.0 - later) * share.min(1.0)
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn nu_bounds_the_shares_of_outliers_and_support_vectors(kernel in kernels(), nu in 0.01..1.1f64, n in 1..900usize, d in 1..6usize, seed: u64) {
        let (x, nu) = (clear_of_the_origin(n, d, seed), nu.min(1.0));
        let weights: Vec<f64> = (0..n).map(|i| [1.0, 0.3, 2.5][i % 3]).collect();
        let model = OneClass::new(kernel).nu(nu).fit_weighted(&x, &weights)?;
        let depths: Vec<f64> = model.decision_function(&x)?.iter().map(|f| -f).collect();
        assert_nu_bounds(nu, model.machine(), &depths, &weights);
    }

    /// Repeated rows and narrow kernels put many rows on the boundary.
    #[test]
    fn at_most_the_share_nu_is_called_outliers(
        kernel in kernels(), nu in 0.001..0.6f64, n in prop_oneof![20..900usize, 4000..5000usize], d in 1..6usize,
        discrete: bool, landmarks: bool, seed: u64,
    ) {
        let x = clear_of_the_origin(n, d, seed);
        let x = Mat::from_fn(n, d, |i, j| if discrete { 2.0 + f64::from(x[(i, j)] > 3.0) } else { x[(i, j)] });
        let machine = OneClass::new(kernel).nu(nu);
        let model = if landmarks && discrete { machine.landmarks(100) } else { machine }.fit(&x)?;
        let outliers = model.predict(&x)?.into_iter().filter(|&side| side < 0).count();
        prop_assert!(outliers as f64 <= nu * n as f64, "{outliers} outliers");
    }

    #[test]
    fn nu_bounds_the_shares_of_margin_errors_and_support_vectors(kernel in kernels(), share in 0.75..1.05, n in 60..900usize, d in 1..6usize, seed: u64) {
        let (x, y) = curved(n, d, seed);
        let (y, weights) = (signs(&y), Vec::from_iter((0..n).map(|i| [1.0, 0.3, 2.5][i % 3])));
        let nu = feasible_nu(&y, &weights, share);
        let model = Svc::new(kernel).nu(nu).fit_weighted(&x, &y, &weights)?;
        let depths: Vec<f64> = decisions(&model, &x).iter().zip(&y).map(|(f, y)| 1.0 - y * f).collect();
        assert_nu_bounds(nu, &model.machines()[0], &depths, &weights);
    }

    #[test]
    fn a_nu_classifier_is_the_classifier_of_some_c(kernel in kernels(), share in 0.75..1.05, n in 60..900usize, d in 1..6usize, seed: u64) {
        let (x, y) = curved(n, d, seed);
        let y = signs(&y);
        let nu = feasible_nu(&y, &vec![1.0; n], share);
        let model = Svc::new(kernel).nu(nu).fit(&x, &y)?;
        let alphas = model.machines()[0].alphas();
        let c = alphas.iter().copied().fold(0.0, f64::max);
        prop_assert!((alphas.iter().sum::<f64>() / (c * n as f64) - nu).abs() < 1e-9);
        Dual::classifier(&y, c).assert_kkt(&model.machines()[0], &decisions(&model, &x), 1e-3);
    }

    #[test]
    fn one_class_matches_a_qp_solver(kernel in kernels(), nu in 0.05..0.95, n in 2..30usize, d in 1..5usize, seed: u64) {
        let (x, dual) = (clear_of_the_origin(n, d, seed), Dual::one_class(n, nu));
        let optimum = dual.optimum(&kernel.gram(&x)?).unwrap();
        let model = OneClass::new(kernel).nu(nu).tol(1e-8).fit(&x)?;
        prop_assert!((model.machine().ending().objective - optimum).abs() < 1e-6 * (1.0 + optimum));
        dual.assert_kkt(model.machine(), &model.decision_function(&x)?, 1e-7);
    }

    #[test]
    fn tiny_or_huge_weights_move_no_boundary(power in -30..30, seed: u64) {
        let ((x, y), unit) = (curved(100, 2, seed), 10f64.powi(power));
        let (one_class, svc) = (OneClass::new(Kernel::rbf(1.0)).tol(1e-6), Svc::new(Kernel::rbf(1.0)).nu(0.6).tol(1e-6));
        let both = |unit: f64| {
            let outliers = one_class.fit_weighted(&x, &[unit; 100]).unwrap().decision_function(&x).unwrap();
            let classes = decisions(&svc.fit_weighted(&x, &signs(&y), &[unit; 100]).unwrap(), &x);
            Vec::from_iter(outliers.iter().map(|f| f / unit).chain(classes))
        };
        prop_assert!(both(1.0).iter().zip(both(unit)).all(|(a, b)| (a - b).abs() < 1e-4));
    }
}

/// The one-class machine, answering with its decision values: on the boundary, their sign is rounding.
struct Decisions(OneClass);

#[derive(serde::Serialize, serde::Deserialize)]
struct DecisionsModel(OneClassModel);

impl Fit for Decisions {
    type Model = DecisionsModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<DecisionsModel> {
        self.0.fit_with(x, &(), context).map(DecisionsModel)
    }
}

impl Predict for DecisionsModel {
    type Output = f64;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        self.0.decision_function(x)
    }
}

#[test]
fn one_class_conforms() {
    let machine = || OneClass::new(Kernel::default()).tol(1e-8);
    let invalid =
        [machine().nu(0.0), machine().nu(1.1), machine().nu(f64::NAN), machine().landmarks(0)];
    conformance::density(Decisions(machine()), &invalid.map(Decisions));
}

#[test]
fn the_nu_classifier_conforms() {
    let svc = |nu| Svc::new(Kernel::default()).nu(nu);
    conformance::classifier(svc(0.5), &[svc(0.0), svc(1.1), svc(f64::NAN)]);
}

#[test]
fn an_infeasible_nu_is_refused_with_the_greatest_that_is_feasible() {
    let x = curved(20, 2, 1).0;
    let y: Vec<usize> = (0..20).map(|i| usize::from(i >= 12) + usize::from(i >= 17)).collect();
    let svc = |nu| Svc::new(Kernel::default()).nu(nu);
    assert!(svc(0.41).fit(&x, &y).unwrap_err().to_string().contains("at most 0.4,"));
    assert!(svc(0.4).fit(&x, &y).is_ok());
    assert!(svc(0.9).class_weights(ClassWeights::Balanced).fit(&x, &y).is_ok());
}

#[test]
fn a_nu_that_leaves_no_margin_is_refused() {
    for n in [200, 5000] {
        let (x, y) = curved(n, 1, 2);
        for kernel in [Kernel::linear(), Kernel::default()] {
            let error = Svc::new(kernel).nu(0.02).fit(&x, &signs(&y)).unwrap_err();
            assert!(error.to_string().contains("no margin"), "{n} rows: {error}");
        }
        let error = OneClass::new(Kernel::linear()).fit(&x).unwrap_err();
        assert!(error.to_string().contains("no margin"), "{n} rows: {error}");
    }
}

#[test]
fn a_long_tail_hides_no_margin_of_one_class() {
    for n in [300, 5000] {
        let x = curved(n, 2, 3).0;
        let x = Mat::from_fn(n, 2, |i, j| (x[(i, j)] + 3.0) * if i == n - 1 { 1e8 } else { 1.0 });
        let model = OneClass::new(Kernel::linear()).nu(0.1).fit(&x).unwrap();
        let decisions = model.decision_function(&x).unwrap();
        Dual::one_class(n, 0.1).assert_kkt(model.machine(), &decisions, 1e-3);
    }
}

#[test]
fn too_few_landmarks_for_one_class_are_named_as_the_cause() {
    let machine = OneClass::new(Kernel::rbf(100.0)).nu(0.1).landmarks(3);
    let error = machine.fit(&curved(300, 3, 4).0).unwrap_err().to_string();
    assert!(error.contains("far from every landmark"), "{error}");
}
