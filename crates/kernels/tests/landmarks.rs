//! The Nyström map and kernel ridge regression, against their formulas and each other.

use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{matrix, seeded, with_targets};
use mercer_kernels::faer::linalg::solvers::Solve;
use mercer_kernels::prelude::*;
use mercer_kernels::{FeatureSpace, Gram, Weights, stream};
use proptest::prelude::*;

fn kernels() -> impl Strategy<Value = Kernel> {
    prop_oneof![
        Just(Kernel::linear()),
        (1..4u32, 0.0..2.0).prop_map(|(degree, coef0)| Kernel::polynomial(degree, 0.3, coef0)),
        (0.05..2.0).prop_map(|gamma: f64| Kernel::rbf(gamma)),
        (0.05..2.0).prop_map(|gamma: f64| Kernel::laplacian(gamma)),
    ]
}

fn waves(n: usize, d: usize) -> (Mat<f64>, Vec<f64>) {
    let rng = &mut stream(1, n);
    let x = Mat::<f64>::from_fn(n, d, |_, _| rng.random_range(-2.0..2.0));
    let y = x.row_iter().map(|row| 5.0 + row.sum().sin() + rng.random_range(-0.2..0.2)).collect();
    (x, y)
}

fn gap(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

/// `ȳ + K (K + λI)⁻¹ (y − ȳ)`, for any matrix `K`.
fn naive(gram: &Mat<f64>, y: &[f64], lambda: f64) -> Vec<f64> {
    let (n, mean) = (y.len(), y.iter().sum::<f64>() / y.len() as f64);
    let system = gram + Mat::<f64>::identity(n, n) * lambda;
    let a = system.partial_piv_lu().solve(Mat::from_fn(n, 1, |i, _| y[i] - mean));
    (gram * a).col(0).iter().map(|value| mean + value).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn with_every_row_a_landmark_the_features_give_the_gram_matrix(
        x in matrix(1..=60, 1..=6), kernel in kernels(),
    ) {
        let features = Nystroem::new(kernel.clone(), 60).fit(&x)?.transform(&x)?;
        let gram = kernel.gram(&x)?;
        prop_assert!((&features * features.transpose() - &gram).norm_max() < 1e-8 * gram.norm_max());
    }

    #[test]
    fn features_are_projections_and_exact_against_the_landmarks(
        x in matrix(20..=60, 1..=6), kernel in kernels(), seed in 0..100u64,
    ) {
        let map = Nystroem::new(kernel.clone(), 8).seed(seed).fit(&x)?;
        let (features, gram) = (map.transform(&x)?, kernel.gram(&x)?);
        let products = &features * map.transform(map.landmarks())?.transpose();
        let slack = 1e-8 * gram.norm_max();
        prop_assert!((products - kernel.matrix(&x, map.landmarks())?).norm_max() < slack);
        prop_assert!((0..x.nrows()).all(|i| features.row(i).squared_norm_l2() <= gram[(i, i)] * 1.001));
    }

    #[test]
    fn ridge_solves_its_equations_and_every_row_as_a_landmark_changes_nothing(
        (x, y) in with_targets(1..=60, 1..=6), kernel in kernels(), lambda in 0.01..3.0,
    ) {
        let (ridge, expected) = (KernelRidge::new(kernel.clone(), lambda), naive(&kernel.gram(&x)?, &y, lambda));
        prop_assert!(gap(&ridge.fit(&x, &y)?.predict(&x)?, &expected) < 1e-8);
        prop_assert!(gap(&ridge.landmarks(60).fit(&x, &y)?.predict(&x)?, &expected) < 1e-6);
    }

    #[test]
    fn exact_leave_one_out_equals_refitting(
        (x, y) in with_targets(3..=20, 1..=4), kernel in kernels(),
    ) {
        let (n, lambdas) = (y.len(), [0.1, 1.0, 10.0]);
        let weights: Vec<f64> = (0..n).map(|i| 0.5 + (i % 3) as f64).collect();
        let refitted = lambdas.map(|lambda| {
            let error = |i: usize| {
                let mut others = weights.clone();
                others[i] = 0.0;
                let model = KernelRidge::new(kernel.clone(), lambda).fit_weighted(&x, &y, &others);
                weights[i] * (model.unwrap().predict(&x).unwrap()[i] - y[i]).powi(2)
            };
            (0..n).map(error).sum::<f64>() / weights.iter().sum::<f64>()
        });
        let least = refitted.into_iter().fold(f64::INFINITY, f64::min);
        let exact = KernelRidge::best_of(kernel.clone(), &lambdas);
        for ridge in [exact.clone(), exact.landmarks(n)] {
            let model = ridge.fit_weighted(&x, &y, &weights)?;
            prop_assert!((model.leave_one_out_error().unwrap() / least - 1.0).abs() < 1e-6);
            let chosen = lambdas.iter().position(|&lambda| lambda == model.lambda()).unwrap();
            prop_assert!(refitted[chosen] < least * (1.0 + 1e-6));
        }
    }
}

#[test]
fn ridge_on_landmarks_is_ridge_on_their_features_however_nearly_dependent() {
    // The narrower the data, the nearer the landmarks are to dependent.
    for (d, lambda) in [(1, 1e-6), (2, 1e-3), (3, 1.0), (4, 1.0), (4, 1e-5), (12, 0.1)] {
        let ((x, y), kernel) = (waves(700, d), Kernel::default());
        let features = Nystroem::new(kernel.clone(), 300).fit(&x).unwrap().transform(&x).unwrap();
        let model = KernelRidge::new(kernel, lambda).landmarks(300).fit(&x, &y).unwrap();
        let expected = naive(&(&features * features.transpose()), &y, lambda);
        let gap = gap(&model.predict(&x).unwrap(), &expected);
        assert!(gap < 1e-6, "{gap} in {d} columns");
    }
}

#[test]
fn a_large_exact_fit_meets_its_equations_at_any_penalty() {
    let (x, y) = waves(1700, 5);
    for (lambda, slack) in [(1.0, 1e-9), (1e-3, 1e-8), (1e-7, 1e-6)] {
        let model = KernelRidge::new(Kernel::default(), lambda).fit(&x, &y).unwrap();
        let pulls = model.coefficients().col(0).iter().zip(&y).map(|(a, y)| y - lambda * a);
        let gap = gap(&model.predict(&x).unwrap(), &Vec::from_iter(pulls));
        assert!(gap < slack, "{gap} at {lambda}");
    }
}

#[test]
fn leave_one_out_agrees_between_the_solvers_over_several_blocks() {
    let (x, y) = waves(600, 6);
    let ridge = KernelRidge::best_of(Kernel::default(), &[0.01, 0.1, 1.0]);
    let targets = Mat::from_fn(600, 2, |i, j| if j == 0 { y[i] } else { (i % 7) as f64 });
    let [exact, approximate] =
        [ridge.clone(), ridge.landmarks(600)].map(|ridge| ridge.fit_several(&x, &targets).unwrap());
    assert!(exact[0].lambda() < 1.0 && exact[1].lambda() == 1.0);
    for (a, b) in exact.iter().zip(&approximate) {
        assert!(
            (a.leave_one_out_error().unwrap() / b.leave_one_out_error().unwrap() - 1.0).abs()
                < 1e-7
        );
    }
}

#[test]
fn the_tiniest_weights_act_as_zeros() {
    let ((x, y), ridge) = (waves(60, 3), KernelRidge::best_of(Kernel::default(), &[0.1, 1.0]));
    let [tiny, zero] = [1e-320, 0.0]
        .map(|least| ridge.fit_weighted(&x, &y, &[1.0, least, 2.0].repeat(20)).unwrap());
    assert!(gap(&tiny.predict(&x).unwrap(), &zero.predict(&x).unwrap()) < 1e-10);
    assert!(
        (tiny.leave_one_out_error().unwrap() - zero.leave_one_out_error().unwrap()).abs() < 1e-10
    );
}

#[test]
fn the_gram_matrix_multiplies_whether_kept_or_not() {
    for d in [3, 30] {
        let (x, vectors) = (waves(450, d).0, waves(450, 2).0);
        let space = FeatureSpace::new(&Kernel::default(), (&x).into(), Weights::default()).unwrap();
        let product = Gram::new(&space, (&x).into()).unwrap().times(vectors.as_ref()).unwrap();
        assert!((product - Kernel::default().gram(&x).unwrap() * vectors).norm_max() < 1e-10);
    }
}

#[test]
fn ridge_on_wide_data_solves_its_equations() {
    let (x, y) = waves(300, 80);
    let fitted = KernelRidge::new(Kernel::default(), 0.5).fit(&x, &y).unwrap().predict(&x).unwrap();
    assert!(gap(&fitted, &naive(&Kernel::default().gram(&x).unwrap(), &y, 0.5)) < 1e-9);
}

#[test]
fn what_has_no_answer_is_refused() {
    let (x, y) = (mat![[1.0], [1.0], [2.0]], [0.0, 1.0, 2.0]);
    let message = KernelRidge::new(Kernel::rbf(1.0), 0.0).fit(&x, &y).unwrap_err().to_string();
    assert!(message.contains("singular"), "{message}");
    let model = KernelRidge::best_of(Kernel::rbf(1.0), &[0.0, 1.0]).fit(&x, &y).unwrap();
    assert_eq!(model.lambda(), 1.0);

    let (x, y) = waves(50, 3);
    let far = Mat::from_fn(50, 3, |i, j| x[(i, j)] + 1e9);
    let linear = KernelRidge::new(Kernel::linear(), 1.0);
    for ridge in [linear.clone(), linear.landmarks(20)] {
        assert!(ridge.fit(&far, &y).unwrap_err().to_string().contains("scale them"));
    }
    let indefinite = Kernel::custom(|x, z| 1.0 - (x[0] - z[0]).powi(2));
    assert!(Nystroem::new(indefinite, 20).fit(&x).unwrap_err().to_string().contains("indefinite"));
    let zeros = Mat::<f64>::zeros(4, 2);
    let features = Nystroem::new(Kernel::linear(), 3).fit(&zeros).unwrap().transform(&zeros);
    assert_eq!(features, Ok(Mat::zeros(4, 1)));
}

#[test]
fn the_map_conforms() {
    let invalid = [Nystroem::new(Kernel::default(), 0), Nystroem::new(Kernel::rbf(-1.0), 5)];
    conformance::transformer(Nystroem::new(Kernel::rbf(1.0), 100), &invalid);
}

#[test]
fn ridge_conforms() {
    let ridge = KernelRidge::new(Kernel::default(), 0.5);
    let invalid = [
        KernelRidge::new(Kernel::default(), -1.0),
        KernelRidge::best_of(Kernel::default(), &[]),
        ridge.clone().landmarks(0),
    ];
    conformance::regressor(ridge.clone(), &invalid);
    conformance::regressor(ridge.landmarks(100), &[]);
}

#[test]
fn a_row_with_all_the_weight_has_the_error_of_the_fit_without_it() {
    let (x, y) = (mat![[0.3], [0.0], [1.0], [2.0], [3.0]], [0.7, 0.1, 1.3, 0.2, 2.9]);
    let without = KernelRidge::new(Kernel::rbf(0.5), 0.1).fit(x.subrows(1, 4), &y[1..]).unwrap();
    let expected = (without.predict(&x).unwrap()[0] - y[0]).powi(2);
    for weight in [1e14, 1e18] {
        let ridge = KernelRidge::best_of(Kernel::rbf(0.5), &[0.1, 0.1]);
        let model = ridge.fit_weighted(&x, &y, &[weight, 1.0, 1.0, 1.0, 1.0]).unwrap();
        assert!((model.leave_one_out_error().unwrap() / expected - 1.0).abs() < 1e-9);
    }
}
