//! Kernels against their formulas, and Mercer's condition.

use mercer_core::testing::strategies::{matrix, matrix_pair, seeded};
use mercer_kernels::faer::Side;
use mercer_kernels::prelude::*;
use mercer_kernels::{FeatureSpace, KernelSums, Result, Term, Weights, gram_factor};
use proptest::prelude::*;

fn naive(kernel: &Kernel, x: &[f64], z: &[f64]) -> f64 {
    let sum = |term: fn(f64, f64) -> f64| x.iter().zip(z).map(|(&x, &z)| term(x, z)).sum::<f64>();
    let gamma = kernel.gamma().unwrap_or(1.0);
    match *kernel {
        Kernel::Linear => sum(|x, z| x * z),
        Kernel::Polynomial { degree, coef0, .. } => {
            (gamma * sum(|x, z| x * z) + coef0).powi(degree as i32)
        }
        Kernel::Rbf { .. } => (-gamma * sum(|x, z| (x - z) * (x - z))).exp(),
        Kernel::Laplacian { .. } => (-gamma * sum(|x, z| (x - z).abs())).exp(),
        Kernel::Custom(_) => cauchy(x, z),
        Kernel::Precomputed => unreachable!("it has no formula"),
    }
}

fn cauchy(x: &[f64], z: &[f64]) -> f64 {
    (1.0 + x.iter().zip(z).map(|(x, z)| (x - z) * (x - z)).sum::<f64>()).recip()
}

fn factor_of(space: &FeatureSpace, rows: Rows<'_>, most: usize) -> Result<Option<Mat<f64>>> {
    let store = |row, column: &mut [f64]| space.store(rows, rows.pick(&[row]), &mut [column]);
    gram_factor(&space.diagonal(rows)?, store, most)
}

fn naive_matrix(kernel: &Kernel, x: &Mat<f64>, z: &Mat<f64>) -> Mat<f64> {
    Mat::from_fn(x.nrows(), z.nrows(), |i, j| {
        naive(kernel, &Rows::from(x).row(i), &Rows::from(z).row(j))
    })
}

fn polynomials() -> impl Strategy<Value = Kernel> {
    (1..5u32, 0.05..1.0, prop_oneof![Just(0.0), 0.1..2.0])
        .prop_map(|(degree, gamma, coef0)| Kernel::polynomial(degree, gamma, coef0))
}

fn kernels() -> impl Strategy<Value = Kernel> {
    prop_oneof![
        Just(Kernel::linear()),
        polynomials(),
        (0.01..2.0).prop_map(Kernel::rbf),
        (0.01..2.0).prop_map(Kernel::laplacian),
        Just(Kernel::custom(cauchy)),
    ]
}

fn close(a: &Mat<f64>, b: &Mat<f64>) -> bool {
    (a - b).norm_max() <= 1e-12 * (1.0 + b.norm_max())
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn kernel_matrices_equal_the_formula(kernel in kernels(), (x, z) in matrix_pair(1..=70, 1..=9)) {
        prop_assert!(close(&kernel.matrix(&x, &z)?, &naive_matrix(&kernel, &x, &z)));
    }

    #[test]
    fn gram_matrices_are_symmetric_and_positive_semi_definite(kernel in kernels(), x in matrix(1..=40, 1..=9)) {
        let gram = kernel.gram(&x)?;
        prop_assert_eq!(gram.as_ref(), gram.transpose());
        let eigenvalues = gram.self_adjoint_eigenvalues(Side::Lower).unwrap();
        prop_assert!(eigenvalues[0] >= -1e-12 * eigenvalues[x.nrows() - 1]);
    }

    #[test]
    fn explicit_features_reproduce_the_kernel(kernel in polynomials(), x in matrix(1..=20, 1..=5)) {
        let features = FeatureMap::new(&kernel, x.ncols())?.transform(&x)?;
        prop_assert_eq!(FeatureMap::dimension(&kernel, x.ncols()), Some(features.ncols() as f64));
        prop_assert!(close(&(&features * features.transpose()), &naive_matrix(&kernel, &x, &x)));
    }

    #[test]
    fn fused_sums_equal_the_matrix_times_the_weights(kernel in kernels(), (x, z) in matrix_pair(1..=130, 1..=7)) {
        let space = FeatureSpace::new(&kernel, (&z).into(), Weights(None))?;
        let weights = Mat::from_fn(z.nrows(), 3, |i, j| ((i * 5 + j) % 4) as f64 - 1.0);
        let cells = (0..3).flat_map(|output| (0..z.nrows()).rev().map(move |row| (row, output)));
        let terms = cells.map(|(row, output)| Term { row, output, weight: weights[(row, output)] });
        let sums = KernelSums::new(&space, (&z).into(), 3, terms.filter(|term| term.weight != 0.0).collect())?;
        prop_assert!(close(&sums.evaluate(&x)?, &(space.matrix((&x).into(), (&z).into())? * weights)));
    }

    #[test]
    fn the_gram_factor_squares_to_the_gram_matrix(kernel in kernels(), x in matrix(1..=40, 1..=4)) {
        let (space, rows) = (FeatureSpace::new(&kernel, (&x).into(), Weights(None))?, Rows::from(&x));
        let (factor, gram) = (factor_of(&space, rows, x.nrows())?.unwrap(), space.matrix(rows, rows)?);
        prop_assert!(close(&(&factor * factor.transpose()), &gram));
        let diagonal = space.diagonal(rows)?;
        prop_assert!((0..x.nrows()).all(|i| (diagonal[i] - gram[(i, i)]).abs() <= 1e-12 * gram[(i, i)]));
    }

    #[test]
    fn rbf_is_accurate_on_tight_groups_far_apart(x in matrix(2..=40, 5..=9), apart in 0..13) {
        let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] + 10f64.powi(apart) * (1 + i % 2) as f64);
        let kernel = Kernel::rbf(0.05);
        prop_assert!((kernel.gram(&x)? - naive_matrix(&kernel, &x, &x)).norm_max() < 1e-11);
    }
}

#[test]
fn an_open_gamma_is_one_over_the_summed_variances() {
    let x = mat![[0.0, 0.0], [2.0, 4.0]];
    let space = FeatureSpace::new(&Kernel::default(), (&x).into(), Weights(None)).unwrap();
    assert_eq!(space.kernel().gamma(), Some(1.0 / (1.0 + 4.0)));
}

#[test]
fn a_low_rank_or_indefinite_gram_matrix_is_recognised() {
    let x = Mat::from_fn(30, 2, |i, j| ((i * 7 + j * 3) as f64).sin());
    let rank = |kernel, most| {
        let space = FeatureSpace::new(&kernel, (&x).into(), Weights(None)).unwrap();
        factor_of(&space, (&x).into(), most).unwrap().map(|factor| factor.ncols())
    };
    assert_eq!(rank(Kernel::polynomial(2, 1.0, 0.0), 30), Some(3));
    assert_eq!(rank(Kernel::polynomial(2, 1.0, 0.0), 2), None);
    assert_eq!(rank(Kernel::polynomial(2, 1.0, -1.0), 30), None);
}

#[test]
fn bad_kernels_are_named() {
    let x = mat![[1e100], [2.0]];
    for (kernel, cause) in [
        (Kernel::rbf(0.0), "gamma"),
        (Kernel::laplacian(f64::NAN), "gamma"),
        (Kernel::polynomial(0, 1.0, 0.0), "degree"),
        (Kernel::polynomial(2, 1.0, f64::INFINITY), "coef0"),
        (Kernel::polynomial(5, 1.0, 0.0), "overflowed"),
        (Kernel::custom(|_, _| f64::NAN), "NaN"),
    ] {
        let message = kernel.gram(&x).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(FeatureMap::new(&Kernel::rbf(1.0), 2).is_err());
    assert!(serde_json::to_string(&Kernel::custom(cauchy)).is_err());
}
