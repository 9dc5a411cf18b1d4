use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{labelled, seeded};
use mercer_estimators::prelude::*;
use proptest::collection::vec;
use proptest::{prop_assert, prop_assert_eq, proptest};

use crate::{FirstAgainstRest, assert_close};

#[test]
fn conforms() {
    conformance::classifier(FirstAgainstRest(LogisticRule), &[]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn it_is_the_logistic_fit_or_else_makes_no_error((x, y) in labelled(2..=14, 1..=4, 2)) {
        let rule = LogisticRule.fit(&x, &y)?;
        match Logistic::new().fit(&x, &y) {
            Ok(model) => assert_close(&rule.decision_function(&x)?, model.decision_function(&x)?.col_as_slice(0), 1e-12),
            Err(_) => prop_assert_eq!(rule.predict(&x)?, y),
        }
    }

    #[test]
    fn under_quasi_separation_the_rows_on_the_hyperplane_are_fitted_by_themselves(
        off in vec((0.01..3.0f64, -3.0..3.0f64, proptest::bool::ANY), 1..8), unit in -9..9,
    ) {
        let (along, on) = (mat![[0.0], [1.0], [2.0], [3.0], [4.0]], [false, true, false, true, true]);
        let x = Mat::from_fn(5 + off.len(), 2, |i, j| {
            let (across, along) = match i.checked_sub(5).map(|k| off[k]) {
                Some((distance, along, side)) => (if side { distance } else { -distance }, along),
                None => (0.0, along[(i, 0)]),
            };
            [(across + 0.5 * along) * 10f64.powi(unit), along][j]
        });
        let y = Vec::from_iter(on.into_iter().chain(off.iter().map(|row| row.2)));
        let scores = LogisticRule.fit(&x, &y)?.decision_function(&x)?;
        prop_assert!((5..y.len()).all(|i| (scores[i] > 0.0) == y[i]));
        let alone = Logistic::new().fit(&along, &on)?.decision_function(&along)?;
        assert_close(&scores[..5], alone.col_as_slice(0), 0.01);
    }
}
