use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{labelled, matrix, seeded};

use mercer_dimred::faer::{RowRef, Side};
use mercer_dimred::prelude::*;
use proptest::prelude::*;

fn criterion(scatter: &ClassScatter, w: RowRef<'_, f64>) -> f64 {
    (w * &scatter.between * w.transpose()) / (w * &scatter.within * w.transpose())
}

fn problems() -> impl Strategy<Value = (Mat<f64>, Vec<usize>)> {
    (2..7usize).prop_flat_map(|k| labelled(20..=60, 4..=4, k))
}

#[test]
fn conforms() {
    conformance::transformer(
        FisherLda::new(),
        &[FisherLda::new().components(0), FisherLda::new().components(3)],
    );
    conformance::transformer(
        Standardize.then(Pca::all()).then(FisherLda::new().shrinkage(Shrinkage::LedoitWolf)),
        &[],
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_criterion_is_the_ratio_of_the_projections_scatters((x, y) in problems(), w in matrix(1..=1, 4..=4)) {
        let z = &x * w.row(0).transpose();
        let mean = |class: Option<usize>| {
            let members: Vec<f64> = (0..y.len()).filter(|&i| class.is_none_or(|class| y[i] == class)).map(|i| z[i]).collect();
            members.iter().sum::<f64>() / members.len() as f64
        };
        let between: f64 = y.iter().map(|&class| (mean(Some(class)) - mean(None)).powi(2)).sum();
        let within: f64 = (0..y.len()).map(|i| (z[i] - mean(Some(y[i]))).powi(2)).sum();
        prop_assert!((criterion(&ClassScatter::of(&x, &y)?, w.row(0)) - between / within).abs() < 1e-12);
    }

    #[test]
    fn both_scatters_are_symmetric_and_positive_semi_definite((x, y) in labelled(3..=20, 1..=8, 3)) {
        let ClassScatter { within, between, .. } = ClassScatter::of(&x, &y)?;
        for scatter in [within, between] {
            prop_assert!((&scatter - scatter.transpose()).norm_max() < 1e-13);
            prop_assert!(scatter.self_adjoint_eigenvalues(Side::Lower).unwrap()[0] > -1e-12);
        }
    }

    #[test]
    fn the_directions_are_eigenvectors_and_none_beats_the_first((x, y) in problems(), nudges in matrix(8..=8, 4..=4)) {
        let (model, scatter) = (FisherLda::new().fit(&x, &y)?, ClassScatter::of(&x, &y)?);
        let (w, count) = (model.directions(), model.criteria().len());
        for (row, &value) in w.row_iter().zip(model.criteria()) {
            prop_assert!((&scatter.between * row.transpose() - &scatter.within * row.transpose() * value).norm_max() < 1e-10);
        }
        let pooled = w * &scatter.within * w.transpose() / y.len() as f64;
        prop_assert!((pooled - Mat::<f64>::identity(count, count)).norm_max() < 1e-11);
        for (power, nudge) in nudges.row_iter().enumerate() {
            prop_assert!(criterion(&scatter, (w.row(0) + nudge * 0.2f64.powi(power as i32)).as_ref()) <= model.criteria()[0] + 1e-13);
        }
    }

    #[test]
    fn units_origins_and_redundant_columns_change_no_score((x, y) in problems(), unit in -100..100i32, origin in 0..20) {
        let x = Mat::from_fn(x.nrows(), 4, |i, j| (x[(i, j)] * 1024.0).round() / 1024.0);
        let value = |i, j| match j { 4 => 0.1, 5 => x[(i, 0)] - x[(i, 3)], _ => x[(i, j)] };
        let moved = Mat::from_fn(x.nrows(), 6, |i, j| (value(i, j) + 2f64.powi(origin)) * 2f64.powi(unit * (j as i32 - 2)));
        let [plain, other] = [&x, &moved].map(|x| FisherLda::new().fit(x, &y).unwrap().transform(x).unwrap());
        prop_assert!((plain - other).norm_max() < 1e-8);
    }
}

#[test]
fn a_column_that_only_tells_the_classes_apart_is_named() {
    let x = Mat::from_fn(12, 2, |i, j| [(i * i % 7) as f64, (i % 2) as f64][j]);
    let y: Vec<usize> = (0..12).map(|i| i % 2).collect();
    assert_eq!(FisherLda::new().fit(&x, &y).unwrap_err(), Error::SingularWithin { column: 1 });
}
