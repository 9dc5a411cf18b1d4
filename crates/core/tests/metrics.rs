//! The metrics against their definitions.

use mercer_core::metrics::{
    Average, ConfusionMatrix, Roc, accuracy, log_loss, mae, r_squared, rmse,
};
use mercer_core::prelude::*;
use mercer_core::testing::strategies::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn auc_is_the_chance_that_a_positive_outscores_a_negative(mut rows in vec((any::<bool>(), 0..8), 2..60)) {
        (rows[0].0, rows[1].0) = (true, false);
        let (truth, scores): (Vec<bool>, Vec<f64>) = rows.iter().map(|&(label, score)| (label, f64::from(score))).unzip();
        let of = |class| rows.iter().filter(move |row| row.0 == class).map(|row| row.1);
        let wins: Vec<f64> = of(true).flat_map(|a| of(false).map(move |b| f64::from(i32::signum(a - b) + 1) / 2.0)).collect();
        prop_assert!((Roc::new(&truth, &true, &scores)?.auc() - wins.iter().sum::<f64>() / wins.len() as f64).abs() < 1e-12);
    }

    #[test]
    fn f1_is_the_harmonic_mean_and_weighted_recall_is_accuracy(pairs in vec((0..4, 0..4), 1..50)) {
        let (truth, predicted): (Vec<i32>, Vec<i32>) = pairs.into_iter().unzip();
        let table = ConfusionMatrix::new(&truth, &predicted)?;
        for class in table.classes() {
            if let (Some(precision), Some(recall)) = (table.precision(class), table.true_positive_rate(class)) {
                prop_assert!((table.f1(class).unwrap() - 2.0 / (precision.recip() + recall.recip())).abs() < 1e-12);
            }
        }
        let recall = table.average(Average::Weighted, ConfusionMatrix::true_positive_rate).unwrap();
        prop_assert!((recall - accuracy(&truth, &predicted)?).abs() < 1e-12 && (recall - table.accuracy()).abs() < 1e-12);
    }
}

#[test]
fn rows_are_the_truth_and_a_ratio_with_no_cases_is_left_out() {
    let table =
        ConfusionMatrix::from_counts(&['a', 'b'], mat![[3.0, 0.0], [1.0, 0.0]].as_ref()).unwrap();
    assert_eq!(Ok(&table), ConfusionMatrix::new(&['a', 'a', 'b', 'a'], &['a'; 4]).as_ref());
    assert_eq!([table.true_positive_rate(&'a'), table.precision(&'a')], [Some(1.0), Some(0.75)]);
    assert_eq!([table.precision(&'b'), table.f1(&'b'), table.f1(&'z')], [None, Some(0.0), None]);
    assert_eq!(table.average(Average::Macro, ConfusionMatrix::precision), Some(0.75));
    assert_eq!(table.average(Average::Macro, ConfusionMatrix::f1), Some(3.0 / 7.0));
}

#[test]
fn regression_metrics_have_their_textbook_values() {
    let (truth, predicted) = ([1.0, 2.0, 6.0], [2.0, 2.0, 3.0]);
    assert!((rmse(&truth, &predicted).unwrap() - (10.0f64 / 3.0).sqrt()).abs() < 1e-15);
    assert_eq!(mae(&truth, &predicted), Ok(4.0 / 3.0));
    assert!((r_squared(&truth, &predicted).unwrap().unwrap() - 4.0 / 14.0).abs() < 1e-15);
    assert_eq!(r_squared(&[0.1; 3], &predicted), Ok(None));
}

#[test]
fn log_loss_is_not_clipped() {
    let probabilities = mat![[0.5, 0.5], [1.0, 0.0]];
    assert_eq!(log_loss(&[1, 0], &[0, 1], probabilities.as_ref()), Ok(2f64.ln() / 2.0));
    assert_eq!(log_loss(&[1, 1], &[0, 1], probabilities.as_ref()), Ok(f64::INFINITY));
}

#[test]
fn bad_input_is_refused() {
    assert!(
        rmse(&[], &[]).is_err()
            && mae(&[1.0], &[1.0, 2.0]).is_err()
            && rmse(&[1.0], &[f64::NAN]).is_err()
    );
    assert!(Roc::new(&[1, 1], &1, &[0.2, 0.3]).is_err());
    assert!(log_loss(&[2], &[0, 1], mat![[0.5, 0.5]].as_ref()).is_err());
    assert!(log_loss(&[0], &[0, 1], mat![[0.5, 0.7]].as_ref()).is_err());
    assert!(ConfusionMatrix::from_counts(&[0, 0], Mat::ones(2, 2).as_ref()).is_err());
}
