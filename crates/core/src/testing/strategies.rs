//! Random inputs for property tests.

use std::ops::RangeInclusive;

use faer::Mat;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Settings that try the same `cases` on every run and write no files.
pub fn seeded(cases: u32) -> ProptestConfig {
    let defaults = ProptestConfig::default();
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..defaults }
}

/// Matrices of the given sizes with entries between −3 and 3.
pub fn matrix(
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
) -> impl Strategy<Value = Mat<f64>> {
    (rows, columns).prop_flat_map(|(n, d)| {
        vec(-3.0..3.0, n * d).prop_map(move |values| Mat::from_fn(n, d, |i, j| values[i * d + j]))
    })
}

/// A matrix with a target between −3 and 3 for each row.
pub fn with_targets(
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
) -> impl Strategy<Value = (Mat<f64>, Vec<f64>)> {
    matrix(rows, columns).prop_flat_map(|x| (Just(x.clone()), vec(-3.0..3.0, x.nrows())))
}

/// Two matrices of one width.
pub fn matrix_pair(
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
) -> impl Strategy<Value = (Mat<f64>, Mat<f64>)> {
    columns.prop_flat_map(move |d| (matrix(rows.clone(), d..=d), matrix(rows.clone(), d..=d)))
}

/// A matrix with a label below `classes` for each row. Every label occurs if there are rows enough.
pub fn labelled(
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
    classes: usize,
) -> impl Strategy<Value = (Mat<f64>, Vec<usize>)> {
    matrix(rows, columns).prop_flat_map(move |x| {
        let labels = vec(0..classes, x.nrows()).prop_map(move |mut labels| {
            labels.iter_mut().zip(0..classes).for_each(|(label, class)| *label = class);
            labels
        });
        (Just(x), labels)
    })
}
