use mercer_core::testing::conformance;
use mercer_estimators::prelude::*;

#[test]
fn conforms() {
    conformance::probabilistic(Majority, &[]);
}

#[test]
fn the_heaviest_class_wins_and_a_tie_goes_to_the_first() {
    let (x, y) = (Mat::<f64>::zeros(3, 1), ["b", "a", "b"]);
    let winner = |weights| Majority.fit_weighted(&x, &y, weights).unwrap().predict(&x).unwrap()[0];
    assert_eq!(
        [&[1.0, 1.0, 1.0], &[1.0, 2.0, 1.0], &[1.0, 3.0, 1.0]].map(|w| winner(w)),
        ["b", "a", "a"]
    );
}
