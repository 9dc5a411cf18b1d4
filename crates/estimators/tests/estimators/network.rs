use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{labelled, seeded};
use mercer_estimators::prelude::*;
use proptest::{prop_assert, proptest};

use crate::{FirstAgainstRest, assert_close, uniform};

#[test]
fn conforms() {
    let invalid = [
        Network::new(0),
        Network::new(usize::MAX),
        Network::new(2).lambda(-1.0),
        Network::new(2).max_iter(0),
    ];
    conformance::probabilistic(
        FirstAgainstRest(Network::new(2).lambda(0.1)),
        &invalid.map(FirstAgainstRest),
    );
}

fn log_loss(model: &NetworkModel<usize>, x: &Mat<f64>, y: &[usize]) -> f64 {
    let probabilities = model.probabilities(x).unwrap();
    y.iter().enumerate().map(|(row, &class)| -probabilities[(row, class)].ln()).sum()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_objective_never_rises_and_is_the_models_log_loss((x, y) in labelled(2..=70, 1..=3, 2), units in 1..6usize) {
        let (trace, network) = (Trace::default(), Network::new(units).lambda(0.0).max_iter(15));
        let model = network.fit_with((&x).into(), &y[..], Context::default().observer(&trace))?;
        prop_assert!(trace.into_steps().is_sorted_by(|a, b| a.objective >= b.objective));
        assert_close(&[model.ending().objective], &[log_loss(&model, &x, &y)], 1e-9);
    }

    #[test]
    fn at_the_default_ending_the_probabilities_add_up_to_the_class_count((x, y) in labelled(2..=70, 1..=3, 2), units in 1..6usize) {
        let model = Network::new(units).fit(&x, &y)?;
        let excess = model.probabilities(&x)?.col(1).sum() - y.iter().sum::<usize>() as f64;
        prop_assert!(model.ending().converged && excess.abs() < 0.01, "{excess}");
    }

    #[test]
    fn units_and_origins_change_no_probability((x, y) in labelled(5..=40, 1..=3, 2), power in -40..40) {
        let moved = Mat::from_fn(x.nrows(), x.ncols(), |i, j| (x[(i, j)] + 100.0) * 10f64.powi(power));
        let network = Network::new(3).max_iter(5);
        let [a, b] = [&x, &moved].map(|x| network.fit(x, &y).unwrap().decision_function(x).unwrap());
        assert_close(&a, &b, 1e-7);
    }
}

#[test]
fn it_learns_a_disc_that_no_line_can() {
    let inside = |x: &Mat<f64>| Vec::from_iter(x.row_iter().map(|row| row.norm_l2() < 0.8));
    let (train, test) = (uniform(400, 2, 1), uniform(2000, 2, 2));
    let predicted = Network::new(6).fit(&train, &inside(&train)).unwrap().predict(&test).unwrap();
    assert!(mercer_estimators::metrics::accuracy(&inside(&test), &predicted).unwrap() > 0.97);
}

#[test]
fn it_memorises_as_many_coin_tosses_as_it_has_parameters() {
    for seed in 0..5 {
        let (x, y) = (
            uniform(81, 2, seed),
            Vec::from_iter(uniform(81, 1, 9 + seed).col(0).iter().map(|&v| v > 0.0)),
        );
        let model = Network::new(20).lambda(0.0).max_iter(300).fit(&x, &y).unwrap();
        assert!(model.ending().converged && model.predict(&x).unwrap() == y);
    }
}

#[test]
fn one_class_and_three_are_refused() {
    let message = |y: &[u8]| Network::new(2).fit(&uniform(3, 2, 0), y).unwrap_err().to_string();
    assert!(
        message(&[1, 1, 1]).contains("same class") && message(&[1, 2, 3]).contains("at most 2")
    );
}

#[test]
fn a_heavy_penalty_leaves_the_odds_of_the_classes() {
    let (x, y) = (uniform(12, 2, 0), Vec::from_iter((0..12).map(|row| row % 3 == 0)));
    for lambda in [1e6, 1e20, 1e40, 1e100] {
        let odds = Network::new(2).lambda(lambda).fit(&x, &y).unwrap().decision_function(&x);
        assert_close(&odds.unwrap(), &[0.5f64.ln(); 12], 1e-6);
    }
}
