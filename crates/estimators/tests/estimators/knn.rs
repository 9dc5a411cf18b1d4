use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{seeded, with_targets};
use mercer_estimators::prelude::*;
use proptest::prelude::*;

use crate::{assert_close, uniform};

#[test]
fn conforms() {
    conformance::probabilistic(
        KnnClassifier::new(5),
        &[KnnClassifier::new(0), KnnClassifier::new(61)],
    );
    conformance::regressor(KnnRegressor::new(4), &[KnnRegressor::new(0)]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn all_the_rows_give_the_weighted_mean_and_one_gives_the_row((x, y) in with_targets(4..=40, 1..=4)) {
        prop_assert_eq!(&KnnRegressor::new(1).fit(&x, &y)?.predict(&x)?, &y);
        let (k, n) = (y.len() / 4, y.len() / 4 * 4);
        let quarters = KnnRegressor::new(k).fit_weighted(x.subrows(0, n), &y[..n], &vec![0.25; n])?;
        assert_close(&quarters.predict(&x)?, &vec![y[..n].iter().sum::<f64>() / n as f64; y.len()], 1e-10);
    }
}

#[test]
fn ties_go_to_the_earlier_row_and_the_first_class() {
    let (x, y) = (mat![[2.0], [-2.0], [1.0], [2.0]], ["c", "a", "b", "a"]);
    let at_zero = |k| KnnClassifier::new(k).fit(&x, &y).unwrap().predict(&mat![[0.0]]).unwrap()[0];
    assert_eq!([1, 2, 3, 4].map(at_zero), ["b", "b", "a", "a"]);
}

/// Where each of `m` classes has the same chance but for the likeliest, Cover and Hart's upper bound is met.
#[test]
fn the_error_of_one_neighbour_approaches_its_upper_bound() {
    let (n, bayes) = (40_000, 0.2);
    for m in [2, 5] {
        let draw = |seed| {
            let u = uniform(n, 2, seed);
            let label = |i| {
                (usize::from(u[(i, 0)] > 0.0)
                    + (((u[(i, 1)] + 1.0) / 2.0 - (1.0 - bayes)) / bayes * (m - 1) as f64)
                        .ceil()
                        .max(0.0) as usize)
                    % m
            };
            (u.subcols(0, 1).to_owned(), (0..n).map(label).collect::<Vec<_>>())
        };
        let ((x, y), (fresh, truth)) = (draw(1), draw(2));
        let predicted = KnnClassifier::new(1).fit(&x, &y).unwrap().predict(&fresh).unwrap();
        let error = 1.0 - mercer_estimators::metrics::accuracy(&truth, &predicted).unwrap();
        assert!(
            (error - bayes * (2.0 - m as f64 * bayes / (m - 1) as f64)).abs() < 0.012,
            "{error}"
        );
    }
}
