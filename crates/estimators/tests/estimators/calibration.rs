//! Calibration against known probabilities, and against classifiers that overfit.

use mercer_core::random;
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{labelled, seeded};
use mercer_estimators::prelude::*;
use proptest::prelude::*;
use rand::RngExt;

use crate::{FirstAgainstRest, assert_close, uniform};

const BOTH: [Calibration; 2] = [Calibration::Sigmoid, Calibration::Isotonic];

/// A penalty that leaves the classifier far too unsure of itself.
fn timid(calibration: Calibration) -> Calibrated<Logistic> {
    Calibrated::new(Logistic::new().lambda(1e5), calibration)
}

/// Learns nothing: its decision value is the first column.
struct FirstColumn;

impl<L> Fit<[L]> for FirstColumn {
    type Model = Memory;

    fn fit_with(&self, _: Rows<'_>, _: &[L], _: Context<'_>) -> Result<Memory, Error> {
        Ok(Memory { rows: Vec::new(), scale: 1.0 })
    }
}

/// Is sure of the rows that it has seen, and knows nothing of the others.
struct Rote;

impl Fit<[bool]> for Rote {
    type Model = Memory;

    fn fit_with(&self, x: Rows<'_>, y: &[bool], _: Context<'_>) -> Result<Memory, Error> {
        let rows = (0..x.len()).map(|i| (x.value(i, 0), if y[i] { 1.0 } else { -1.0 }));
        Ok(Memory { rows: rows.collect(), scale: 0.0 })
    }
}

struct Memory {
    rows: Vec<(f64, f64)>,
    scale: f64,
}

impl Predict for Memory {
    type Output = f64;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>, Error> {
        let x = x.into();
        let recall =
            |v: f64| self.rows.iter().find(|row| row.0 == v).map_or(self.scale * v, |row| row.1);
        Ok((0..x.len()).map(|i| recall(x.value(i, 0))).collect())
    }
}

impl Decisions for Memory {
    fn pairwise_decisions<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>, Error> {
        self.predict(x).map(|values| Mat::from_fn(values.len(), 1, |i, _| values[i]))
    }
}

/// Another classifier, with decision values of the wrong scale and origin.
struct Skewed<E>(E);

impl Fit<[usize]> for Skewed<Logistic> {
    type Model = Skewed<LogisticModel<usize>>;

    fn fit_with(
        &self,
        x: Rows<'_>,
        y: &[usize],
        context: Context<'_>,
    ) -> Result<Self::Model, Error> {
        self.0.fit_with(x, y, context).map(Skewed)
    }
}

impl<M: Predict> Predict for Skewed<M> {
    type Output = M::Output;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<M::Output>, Error> {
        self.0.predict(x)
    }
}

impl<M: Decisions> Decisions for Skewed<M> {
    fn pairwise_decisions<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>, Error> {
        let values = self.0.pairwise_decisions(x)?;
        Ok(&values * 10.0 + Mat::full(values.nrows(), values.ncols(), 5.0))
    }
}

fn of_later(model: &impl Probabilities, x: &Mat<f64>) -> Vec<f64> {
    model.probabilities(x).unwrap().col_as_slice(1).to_vec()
}

fn platt_targets(y: &[usize]) -> Vec<f64> {
    let count = |class| y.iter().filter(|&&label| label == class).count() as f64;
    let targets = [1.0 / (count(0) + 2.0), (count(1) + 1.0) / (count(1) + 2.0)];
    y.iter().map(|&label| targets[label]).collect()
}

#[test]
fn conforms() {
    for calibration in BOTH {
        let of = |lambda| Calibrated::new(Logistic::new().lambda(lambda), calibration);
        conformance::probabilistic(of(1.0), &[of(-1.0), of(1.0).folds(1)]);
        conformance::probabilistic(FirstAgainstRest(of(1.0)), &[]);
    }
}

#[test]
fn recovers_the_true_probabilities_of_three_classes() {
    let (x, mut rng) = (uniform(20_000, 2, 1), random::stream(2, 0));
    let odds = Mat::from_fn(x.nrows(), 3, |i, c| [0.0, 3.0 * x[(i, 0)], 3.0 * x[(i, 1)]][c].exp());
    let truth = Mat::from_fn(x.nrows(), 3, |i, c| odds[(i, c)] / odds.row(i).sum());
    let y = Vec::from_iter(truth.row_iter().map(|p| {
        let draw: f64 = rng.random();
        usize::from(draw > p[0]) + usize::from(draw > p[0] + p[1])
    }));
    let error = |found: Mat<f64>| (found - &truth).norm_l2() / (3.0 * x.nrows() as f64).sqrt();
    for calibration in BOTH {
        let model = Calibrated::new(Skewed(Logistic::new()), calibration).fit(&x, &y).unwrap();
        assert!(error(model.probabilities(&x).unwrap()) < 0.02);
    }
}

#[test]
fn many_classes_that_are_plainly_apart_leave_as_little_doubt_as_two() {
    let (classes, each) = (20, 15);
    let y = Vec::from_iter((0..classes * each).map(|i| i % classes));
    let noise = uniform(y.len(), classes, 4);
    let x = Mat::from_fn(y.len(), classes, |i, j| f64::from(y[i] == j) + 0.01 * noise[(i, j)]);
    for calibration in BOTH {
        let model = Calibrated::new(Logistic::new().lambda(1.0), calibration).fit(&x, &y).unwrap();
        let found = model.probabilities(&x).unwrap();
        let mean = (0..y.len()).map(|i| found[(i, y[i])]).sum::<f64>() / y.len() as f64;
        assert!((mean - 16.0 / 17.0).abs() < 0.03, "{mean}");
    }
}

#[test]
fn between_classes_that_are_apart_the_isotonic_curve_is_straight_in_the_log_odds() {
    let x = Mat::from_fn(200, 1, |i, _| if i < 100 { -(i as f64) } else { i as f64 - 99.0 });
    let y = Vec::from_iter((0..200).map(|i| i >= 100));
    let model = Calibrated::new(FirstColumn, Calibration::Isotonic).fit(&x, &y).unwrap();
    let gap = Mat::from_fn(21, 1, |i, _| i as f64 / 20.0);
    for (at, p) in gap.col(0).iter().zip(of_later(&model, &gap)) {
        let expected = (2.0 * at - 1.0) * 101f64.ln();
        assert!(((p / (1.0 - p)).ln() - expected).abs() < 0.125, "{p} at {at}");
    }
}

#[test]
fn every_fold_keeps_the_weight_of_each_class() {
    struct SevenAndThirteen;

    impl Fit<[bool]> for SevenAndThirteen {
        type Model = Memory;

        fn fit_with(&self, x: Rows<'_>, y: &[bool], context: Context<'_>) -> Result<Memory, Error> {
            let sample = mercer_core::Sample::new(x, context)?;
            let mut totals = [0.0; 2];
            (0..y.len()).for_each(|i| totals[usize::from(y[i])] += sample.weights().of(i));
            assert!((totals[0] - 7.0).hypot(totals[1] - 13.0) < 1e-12, "{totals:?}");
            FirstColumn.fit_with(x, y, context)
        }
    }

    let (x, y) = (uniform(20, 1, 5), Vec::from_iter((0..20).map(|i| i >= 7)));
    Calibrated::new(SevenAndThirteen, Calibration::Sigmoid).fit(&x, &y).unwrap();
}

#[test]
fn a_classifier_that_memorises_earns_no_confidence_even_from_copies_or_weights() {
    let (x, y) = (uniform(200, 1, 3), Vec::from_iter((0..200).map(|i| i % 2 == 0)));
    let copies = Vec::from_iter((0..1000).map(|i| i % 200));
    for calibration in BOTH {
        let rote = Calibrated::new(Rote, calibration);
        for model in [
            rote.fit(&x, &y),
            rote.fit_weighted(&x, &y, &[1000.0; 200]),
            rote.fit(Rows::from(&x).pick(&copies), &y.repeat(5)),
        ] {
            assert_close(&of_later(&model.unwrap(), &x), &[0.5; 200], 1e-9);
        }
    }
}

#[test]
fn a_table_of_counts_gives_its_own_shares() {
    let (x, y) = (mat![[0.0], [0.0], [1.0], [1.0]], [0, 1, 0, 1]);
    for calibration in BOTH {
        let model = timid(calibration).fit_weighted(&x, &y, &[900.0, 100.0, 100.0, 900.0]);
        assert_close(&of_later(&model.unwrap(), &x), &[0.1, 0.1, 0.9, 0.9], 2e-3);
    }
}

#[test]
fn weights_that_add_up_to_one_are_as_much_evidence_as_their_rows() {
    let x = uniform(100, 1, 4);
    let y = Vec::from_iter((0..100).map(|i| x[(i, 0)] > 0.0));
    for calibration in BOTH {
        let first = Calibrated::new(FirstColumn, calibration);
        let light = first.fit_weighted(&x, &y, &[0.01; 100]).unwrap();
        assert_close(&of_later(&light, &x), &of_later(&first.fit(&x, &y).unwrap(), &x), 1e-9);
    }
}

#[test]
fn a_class_needs_two_rows_and_is_named_if_it_has_one() {
    let (x, mut y) = (uniform(40, 2, 5), ["fern", "reed"].repeat(20));
    y[7] = "moss";
    let error = timid(Calibration::Sigmoid).fit(&x, &y).unwrap_err();
    assert!(error.to_string().starts_with("class \"moss\" has a single row"), "{error}");
    y[8] = "moss";
    for (calibration, folds) in BOTH.into_iter().zip([2, usize::MAX]) {
        let model = timid(calibration).folds(folds).fit(&x, &y).unwrap();
        assert_eq!(model.classes(), ["fern", "moss", "reed"]);
    }
}

#[test]
fn a_pipeline_is_calibrated_whole() {
    let x = uniform(300, 1, 6);
    let y = Vec::from_iter((0..300).map(|i| x[(i, 0)].abs() > 0.5));
    let quadratic = PolynomialFeatures::new(2).then(Logistic::new().lambda(10.0));
    let model = Calibrated::new(quadratic, Calibration::Sigmoid).fit(&x, &y).unwrap();
    assert_eq!(model.predict(&mat![[-0.9], [0.0], [0.9]]).unwrap(), [true, false, true]);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_label_is_the_most_probable_class_and_none_is_impossible((x, y) in labelled(50..=90, 1..=3, 4)) {
        let far = uniform(50, x.ncols(), 7) * 1e4;
        for (calibration, queries) in BOTH.into_iter().flat_map(|it| [(it, &x), (it, &far)]) {
            let model = Calibrated::new(Logistic::new().lambda(0.1), calibration).fit(&x, &y).unwrap();
            let probabilities = model.probabilities(queries).unwrap();
            for (row, label) in probabilities.row_iter().zip(model.predict(queries).unwrap()) {
                prop_assert!(row.iter().all(|&p| p > 0.0 && p <= row[label]));
                prop_assert!((row.sum() - 1.0).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn the_isotonic_curve_meets_the_max_min_formula((x, y) in labelled(20..=40, 1..=1, 2)) {
        let (targets, mut order) = (platt_targets(&y), Vec::from_iter(0..y.len()));
        order.sort_by(|&a, &b| x[(a, 0)].total_cmp(&x[(b, 0)]));
        let mean = |rows: &[usize]| rows.iter().map(|&i| targets[i]).sum::<f64>() / rows.len() as f64;
        let found = of_later(&Calibrated::new(FirstColumn, Calibration::Isotonic).fit(&x, &y).unwrap(), &x);
        for (i, &row) in order.iter().enumerate() {
            let least = |from| (i..y.len()).map(|to| mean(&order[from..=to])).fold(1.0, f64::min);
            prop_assert!((found[row] - (0..=i).map(least).fold(0.0, f64::max)).abs() < 1e-12);
        }
    }

    #[test]
    fn the_sigmoid_has_the_least_log_loss_of_those_that_never_fall((x, y) in labelled(20..=80, 1..=1, 2)) {
        let found = of_later(&Calibrated::new(FirstColumn, Calibration::Sigmoid).fit(&x, &y).unwrap(), &x);
        let residuals = Vec::from_iter(platt_targets(&y).iter().zip(&found).map(|(t, p)| t - p));
        let pulls = crate::residual_products(&x, &residuals);
        let level = found.iter().all(|&p| p == found[0]);
        prop_assert!(pulls[1].abs() < 1e-8 && pulls[0] < 1e-8 && (level || pulls[0] > -1e-8));
        let order = |a: usize, b: usize| (x[(a, 0)] - x[(b, 0)]) * (found[a] - found[b]);
        prop_assert!(order(0, 1) >= 0.0);
    }
}
