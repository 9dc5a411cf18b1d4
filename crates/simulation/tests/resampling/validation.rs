use mercer_dimred::prelude::*;
use mercer_estimators::prelude::*;
use mercer_simulation::prelude::*;

use super::{message, mse, noisy_line, normals};

#[test]
fn leave_one_out_matches_the_leverage_formula() {
    let (x, y) = noisy_line(25, 3, 1);
    let model = Ols::new().fit(&x, &y).unwrap();
    let (fitted, leverage) = (model.predict(&x).unwrap(), model.leverage(&x).unwrap());
    let scores = cross_validate(&Ols::new(), &x, &y, LeaveOneOut, metrics::mae).unwrap();
    for (row, error) in scores.values.iter().enumerate() {
        assert!((error - (y[row] - fitted[row]).abs() / (1.0 - leverage[row])).abs() < 1e-12);
    }
}

#[test]
fn no_step_of_a_pipeline_sees_the_test_rows() {
    let (mut x, y) = noisy_line(30, 4, 2);
    let splits = KFold::new(3).splits(30).unwrap();
    let pipeline = Standardize.then(Pca::new(2)).then(Ridge::new(5.0));
    let probe = Mat::<f64>::ones(1, 4);
    let learnt = |x: &Mat<f64>| {
        splits.refit(&pipeline, x, &y, |model| model.predict(&probe)).unwrap().values
    };
    let before = learnt(&x);
    splits.get(0).test.iter().for_each(|&row| x[(row, 1)] += 100.0);
    let after = learnt(&x);
    assert!(before[0] == after[0] && before[1] != after[1]);
}

#[test]
fn the_standard_error_does_not_vanish_with_repeats() {
    let (x, y) = noisy_line(40, 1, 3);
    let scores = cross_validate(&Ols::new(), &x, &y, KFold::new(5).repeated(20), mse).unwrap();
    let ratio = scores.standard_error().unwrap() / scores.sd().unwrap();
    assert!((ratio * ratio - (1.0 / 100.0 + 1.0 / 4.0)).abs() < 1e-12);
    let forward = cross_validate(&Ols::new(), &x, &y, ForwardInTime::new(3), mse).unwrap();
    let ratio = forward.standard_error().unwrap() / forward.sd().unwrap();
    assert!((ratio * ratio - (1.0 / 3.0 + 30.0 / 60.0)).abs() < 1e-12);
    assert_eq!(cross_validate(&Ols::new(), &x, &y, TrainTest::new(0.3), mse).unwrap().sd(), None);
}

#[test]
fn failed_folds_are_counted_and_cannot_win() {
    // Leaving out the one row of its class leaves one class.
    let (x, y) = (mat![[0.0], [1.0], [2.0], [3.0]], [0, 0, 1, 0]);
    let failure = message(cross_validate(
        &Logistic::new().lambda(1.0),
        &x,
        &y,
        LeaveOneOut,
        metrics::accuracy,
    ));
    assert!(
        failure.starts_with("1 of 4 refits failed; in the first, number 2: every row"),
        "{failure}"
    );

    let fit = |&level: &f64, rows: &[usize]| {
        if level < 1.0 && rows[0] == 1 { Err(Error::OneClass) } else { Ok(level) }
    };
    let validation = Validation::from_fns(4, fit, |&level, _| Ok(level));
    let search =
        validation.search(&[0.0, f64::NAN, 3.0, 2.0, 2.0], LeaveOneOut, Best::Least).unwrap();
    assert_eq!(search.best, 3);
    assert!(matches!(
        search.scores[..2],
        [Err(Error::Refits { failed: 1, .. }), Err(Error::Refits { failed: 4, .. })]
    ));
    assert_eq!(validation.search(&[2.0, 3.0], LeaveOneOut, Best::Greatest).unwrap().best, 1);
    assert!(message(validation.search(&[0.0], LeaveOneOut, Best::Least)).contains("1 of 4"));
}

#[test]
fn a_bad_cell_is_named_by_its_own_row() {
    let (mut x, y) = noisy_line(20, 2, 0);
    x[(17, 1)] = f64::NAN;
    assert!(
        message(cross_validate(&Ols::new(), &x, &y, KFold::new(2), mse))
            .starts_with("row 17, column 1")
    );
}

#[test]
fn nesting_removes_the_flattery_of_choosing() {
    // Each candidate guesses at random, so its true accuracy is one half.
    let (mut chosen, mut nested) = (vec![], vec![]);
    for seed in 0..60 {
        let guesses = Normal::STANDARD.sample(40, 30, &mut stream(seed, 0)).unwrap();
        let score = |&column: &usize, rows: &[usize]| {
            Ok(Share::of(rows.iter().map(|&row| guesses[(row, column)] > 0.0))?.estimate().value)
        };
        let (validation, all) =
            (Validation::from_fns(40, |&column, _| Ok(column), score), Vec::from_iter(0..30));
        let search = validation.search(&all, KFold::new(4), Best::Greatest).unwrap();
        chosen.push(search.scores[search.best].as_ref().unwrap().mean());
        nested.push(
            validation
                .nested(&all, KFold::new(4), KFold::new(3), Best::Greatest)
                .unwrap()
                .scores
                .mean(),
        );
    }
    assert!(Estimate::mean(&chosen).unwrap().value > 0.62);
    assert!(Estimate::mean(&nested).unwrap().interval(3.5).contains(&0.5));
}

#[test]
fn the_learning_curve_of_least_squares_follows_its_formulas() {
    let (x, y) = noisy_line(4000, 4, 4);
    let folds = KFold::new(4).repeated(100);
    let curve = Validation::new(&x, &y, mse)
        .unwrap()
        .learning_curve(&Ols::new(), folds, &[15, 60], 0)
        .unwrap();
    let noise = Ols::new().fit(&x, &y).unwrap().summary().residual_sd.unwrap().powi(2);
    for point in curve.into_iter().map(Result::unwrap) {
        let n = point.rows as f64;
        let within = |scores: &Scores, exact: f64| {
            Estimate::mean(&scores.values).unwrap().interval(4.0).contains(&(noise * exact))
        };
        assert!(within(&point.train, 1.0 - 5.0 / n));
        assert!(within(&point.test, (1.0 + 1.0 / n) * (1.0 + 4.0 / (n - 6.0))));
    }
}

#[test]
fn a_stratified_learning_curve_keeps_a_rare_class_from_the_start() {
    let (x, y) = (noisy_line(200, 1, 5).0, Vec::from_iter((0..200).map(|row| row < 4)));
    let (validation, model) =
        (Validation::new(&x, &y, metrics::accuracy).unwrap(), Logistic::new().lambda(1.0));
    let curve =
        validation.learning_curve(&model, KFold::new(4).stratified(&y), &[1, 2, 150], 0).unwrap();
    assert!(matches!(curve[..], [Err(Error::Refits { failed: 4, .. }), Ok(_), Ok(_)]));
    assert!(message(validation.learning_curve(&model, KFold::new(4), &[151], 0)).contains("150"));
    assert!(message(validation.learning_curve(&model, KFold::new(4), &[], 0)).contains("sizes"));
}

#[test]
fn the_optimism_of_a_mean_is_twice_its_variance() {
    let (x, y) = noisy_line(30, 1, 6);
    let mean =
        Learner(|_: Rows<'_>, y: &[f64]| Estimate::mean(y).map(|mean| move |_: &[f64]| mean.value));
    let found =
        Validation::new(&x, &y, mse).unwrap().optimism(&mean, Bootstrap::new(20_000)).unwrap();
    assert!(found.optimism.interval(4.0).contains(&(2.0 * found.apparent / 30.0)));
    assert!(
        found.optimism.standard_error < 0.1 * found.optimism.value
            && found.corrected() > found.apparent
    );
}

#[test]
fn permutation_p_values_are_uniform_without_an_effect() {
    let rejections = MonteCarlo::new(2000).share(|rng| {
        let slope = |y: &[f64]| Ok((0..).zip(y).map(|(i, y)| f64::from(i) * y).sum());
        let y = normals(12, rng);
        Ok(PermutationTest::new(19).seed(rng.random()).run(&y, Best::Greatest, slope)?.p_value
            <= 0.1)
    });
    assert!(rejections.unwrap().interval(3.5).contains(&0.1));
}

#[test]
fn ties_and_failures_never_make_a_permutation_test_significant() {
    let (test, y) = (PermutationTest::new(50), normals(30, &mut stream(0, 0)));
    let total = |y: &[f64]| Ok(y.iter().map(|y| y * y).sum());
    assert_eq!(test.run(&y, Best::Least, total).unwrap().p_value, 1.0);
    let only_as_given = |order: &[f64]| if order == y { Ok(0.0) } else { Err(Error::OneClass) };
    let found = test.run(&y, Best::Least, only_as_given).unwrap();
    assert_eq!((found.p_value, found.shuffled.failures.len()), (1.0, 50));
}

#[test]
fn a_difference_of_means_has_one_p_value_in_any_units() {
    let p_value = |origin: f64, unit: f64| {
        let y = [2, 1, 2, 1, 3, 1, 1, 0, 1, 2].map(|count| origin + unit * f64::from(count));
        let gap =
            |y: &[f64]| Ok(y[..5].iter().sum::<f64>() / 5.0 - y[5..].iter().sum::<f64>() / 5.0);
        PermutationTest::new(2000).run(&y, Best::Greatest, gap).unwrap().p_value
    };
    for origin in [36.6, 1000.1, 101_325.7] {
        assert_eq!(p_value(origin, 0.1), p_value(0.0, 5.0), "{origin}");
    }
}

#[test]
fn a_bad_target_is_named_by_its_own_row() {
    let (x, mut y) = noisy_line(12, 2, 7);
    y[11] = f64::NAN;
    // The first meets it in training, and the second in testing.
    let splitters: [&dyn Splitter; 2] = [&LeaveOneOut, &ForwardInTime::new(2)];
    for splitter in splitters {
        let message = message(cross_validate(&Ols::new(), &x, &y, splitter, mse));
        assert!(message.contains("row 11 is NaN"), "{message}");
    }
    let refits = Bootstrap::new(20).refit_pairs(&Ols::new(), &x, &y, |_| Ok(())).unwrap();
    assert!(message(refits.complete()).contains("row 11 is NaN"));
}
