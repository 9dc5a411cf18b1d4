//! The metrics against their definitions.

use mercer_core::metrics::*;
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
    fn weights_equal_repeated_rows_in_any_unit(
        mut rows in vec((0..2usize, 1..8, 0..4usize), 2..40),
        unit in prop::sample::select(vec![1.0, 1e-300, 1e150]),
    ) {
        (rows[0], rows[1]) = ((0, 3, 1), (1, 5, 2));
        let weights = Vec::from_iter(rows.iter().map(|row| unit * row.2 as f64));
        let repeated = Vec::from_iter(rows.iter().flat_map(|&row| vec![row; row.2]));
        let columns = |rows: &[(usize, i32, usize)]| {
            let (truth, p): (Vec<f64>, Vec<f64>) = rows.iter().map(|row| (row.0 as f64, f64::from(row.1) / 8.0)).unzip();
            let both = Mat::from_fn(p.len(), 2, |i, class| [1.0 - p[i], p[i]][class]);
            (truth, Vec::from_iter(p.iter().map(|p| p.round())), p, both)
        };
        let ((y, guess, p, both), (all_y, all_guess, all_p, all_both)) = (columns(&rows), columns(&repeated));
        for (weighted, plain) in [
            (rmse_weighted(&y, &p, &weights)?, rmse(&all_y, &all_p)?),
            (mae_weighted(&y, &p, &weights)?, mae(&all_y, &all_p)?),
            (r_squared_weighted(&y, &p, &weights)?.unwrap(), r_squared(&all_y, &all_p)?.unwrap()),
            (accuracy_weighted(&y, &guess, &weights)?, accuracy(&all_y, &all_guess)?),
            (ConfusionMatrix::new_weighted(&y, &guess, &weights)?.accuracy(), accuracy(&all_y, &all_guess)?),
            (Roc::new_weighted(&y, &1.0, &p, &weights)?.auc(), Roc::new(&all_y, &1.0, &all_p)?.auc()),
            (log_loss_weighted(&y, &[0.0, 1.0], both.as_ref(), &weights)?, log_loss(&all_y, &[0.0, 1.0], all_both.as_ref())?),
        ] {
            prop_assert!((weighted - plain).abs() < 1e-12, "{} and {}", weighted, plain);
        }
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
fn a_row_of_no_weight_has_no_say() {
    let (weights, certain) = ([0.0, 1.0, 3.0], mat![[0.0, 1.0], [1.0, 0.0], [1.0, 0.0]]);
    assert_eq!(r_squared_weighted(&[7.0, 0.1, 0.1], &[0.0; 3], &weights), Ok(None));
    assert_eq!(log_loss_weighted(&[0; 3], &[0, 1], certain.as_ref(), &weights), Ok(0.0));
    assert!(Roc::new_weighted(&[1, 0, 0], &1, &[0.1, 0.2, 0.3], &weights).is_err());
}

#[test]
fn bad_input_is_refused() {
    for weights in [&[1.0][..], &[0.0, 0.0], &[1.0, -1.0], &[1.0, f64::NAN]] {
        assert!(rmse_weighted(&[1.0, 2.0], &[1.0, 2.0], weights).is_err());
    }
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
