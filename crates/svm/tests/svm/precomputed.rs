use mercer_core::testing::strategies::seeded;
use mercer_svm::Result;
use mercer_svm::prelude::*;
use proptest::prelude::*;

use crate::reference::{curved, signs};

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_precomputed_kernel_gives_the_machines_of_its_formula(n in 30..700usize, d in 2..5usize, c in -1..5, seed: u64) {
        let ((x, y), queries, kernel) = (curved(n, d, seed), curved(9, d, !seed).0, Kernel::rbf(0.5));
        let labels: Vec<i32> = y.iter().map(|y| y.clamp(-1.0, 1.0).round() as i32).collect();
        let weights: Vec<f64> = (0..n).map(|i| (i % 4) as f64).collect();
        let answers = |kernel: Kernel, x: &Mat<f64>, queries: &Mat<f64>| -> Result<Vec<f64>> {
            let svc = Svc::new(kernel.clone()).c(10f64.powi(c)).tol(1e-8).fit_weighted(x, &labels, &weights)?;
            let svr = Svr::new(kernel.clone()).tol(1e-8).fit_weighted(x, &y, &weights)?;
            let one_class = OneClass::new(kernel).tol(1e-8).fit_weighted(x, &weights)?;
            let classes = svc.decision_function(queries)?;
            let classes = classes.col_iter().flat_map(|column| column.iter().copied());
            Ok(classes.chain(svr.predict(queries)?).chain(one_class.decision_function(queries)?).collect())
        };
        let given = answers(Kernel::Precomputed, &kernel.gram(&x)?, &kernel.matrix(&queries, &x)?)?;
        let computed = answers(kernel, &x, &queries)?;
        prop_assert_eq!(given.len(), computed.len());
        prop_assert!(given.iter().zip(computed).all(|(a, b)| (a - b).abs() < 1e-4 * (1.0 + b.abs())));
    }
}

#[test]
fn a_matrix_that_is_no_kernel_is_refused_by_its_fault() {
    let (x, y) = curved(100, 2, 1);
    let (gram, svc) = (Kernel::default().gram(&x).unwrap(), Svc::new(Kernel::Precomputed));
    let mut lopsided = gram.clone();
    lopsided[(3, 80)] += 0.01;
    let distances = Mat::from_fn(100, 100, |i, j| 1.0 - gram[(i, j)]);
    for (svc, matrix, fault) in [
        (&svc, &x, "square, but this has 100 rows and 2 columns"),
        (&svc, &lopsided, "symmetric, but entry (80, 3)"),
        (&svc, &distances, "not distances"),
        (&svc.clone().landmarks(10), &gram, "landmarks"),
    ] {
        let error = svc.fit(matrix, &signs(&y)).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    let model = svc.fit(&gram, &signs(&y)).unwrap();
    assert!(matches!(model.predict(&x), Err(Error::Width { expected: 100, found: 2, .. })));
}
