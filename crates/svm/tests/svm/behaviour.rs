use mercer_core::testing::conformance;
use mercer_svm::prelude::*;

use crate::reference::{curved, decisions, signs};

#[test]
fn classifier_conforms() {
    let svc = || Svc::new(Kernel::default());
    let weighted = |weights: &[f64]| svc().class_weights(ClassWeights::PerClass(weights.to_vec()));
    let invalid = [
        svc().c(0.0),
        svc().c(f64::NAN),
        svc().tol(0.0),
        Svc::new(Kernel::rbf(-1.0)),
        weighted(&[1.0]),
        weighted(&[1.0, -1.0, 1.0]),
    ];
    conformance::classifier(svc().class_weights(ClassWeights::Balanced), &invalid);
    conformance::classifier(Svc::new(Kernel::linear()), &[]);
    conformance::classifier(Svc::new(Kernel::polynomial(2, None, 1.0)), &[]);
}

#[test]
fn regressor_conforms() {
    let svr = || Svr::new(Kernel::default());
    conformance::regressor(
        svr().tol(1e-9),
        &[svr().c(f64::INFINITY), svr().c(-1.0), svr().epsilon(-0.1)],
    );
    conformance::regressor(Svr::new(Kernel::linear()), &[]);
}

#[test]
fn each_pair_of_classes_has_the_machine_that_it_would_have_alone() {
    let (x, y) = curved(200, 2, 5);
    let labels: Vec<i32> = y.iter().map(|y| y.clamp(-1.5, 1.5).floor() as i32).collect();
    for kernel in [Kernel::rbf(0.7), Kernel::linear()] {
        let svc = Svc::new(kernel).tol(1e-8);
        let model = svc.fit(&x, &labels).unwrap();
        let (together, mut votes) = (model.decision_function(&x).unwrap(), vec![[0; 4]; 200]);
        for (machine, (a, b)) in
            [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].into_iter().enumerate()
        {
            let in_pair =
                labels.iter().map(|label| f64::from([a, b].contains(&((label + 2) as usize))));
            let alone = svc.fit_weighted(&x, &labels, &in_pair.collect::<Vec<_>>()).unwrap();
            assert_eq!(alone.machines()[0].support(), model.machines()[machine].support());
            for (row, decision) in decisions(&alone, &x).into_iter().enumerate() {
                assert!((decision - together[(row, machine)]).abs() < 1e-6);
                votes[row][if decision > 0.0 { b } else { a }] += 1;
            }
        }
        let first_winner = |votes: &[i32; 4]| {
            votes.iter().position(|v| Some(v) == votes.iter().max()).unwrap() as i32 - 2
        };
        assert_eq!(model.predict(&x).unwrap(), votes.iter().map(first_winner).collect::<Vec<_>>());
    }
}

#[test]
fn class_weights_equal_row_weights() {
    let (x, y) = curved(90, 2, 6);
    let labels: Vec<bool> = y.iter().map(|&y| y > 1.0).collect();
    let rare = labels.iter().filter(|&&label| label).count() as f64;
    let (per_class, svc) = ([45.0 / (90.0 - rare), 45.0 / rare], Svc::new(Kernel::rbf(1.0)));
    let weights: Vec<f64> = labels.iter().map(|&label| per_class[usize::from(label)]).collect();
    let expected = decisions(&svc.fit_weighted(&x, &labels, &weights).unwrap(), &x);
    for class_weights in [ClassWeights::Balanced, ClassWeights::PerClass(per_class.to_vec())] {
        assert_eq!(
            decisions(&svc.clone().class_weights(class_weights).fit(&x, &labels).unwrap(), &x),
            expected
        );
    }
}

#[test]
fn a_linear_machine_is_its_weights_and_intercept() {
    let (x, y) = curved(80, 3, 7);
    let x = Mat::from_fn(80, 3, |i, j| x[(i, j)] + 100.0);
    let model = Svc::new(Kernel::linear()).fit(&x, &signs(&y)).unwrap();
    let machine = &model.machines()[0];
    let w = faer::Col::from_iter(machine.weights().unwrap());
    assert!((machine.margin() * w.norm_l2() - 1.0).abs() < 1e-12);
    for (row, decision) in decisions(&model, &x).into_iter().enumerate() {
        assert!((x.row(row) * &w + machine.intercept() - decision).abs() < 1e-9);
    }
}

#[test]
fn a_row_on_the_margin_without_weight_is_no_support_vector() {
    let x = mat![[0.0, 0.0], [0.0, 1.0], [2.0, 0.0]];
    let model = Svc::new(Kernel::linear()).hard_margin().fit(&x, &[0, 0, 1]).unwrap();
    assert_eq!(model.machines()[0].support(), [0, 2]);
    assert!(model.machines()[0].alphas().iter().all(|alpha| (alpha - 0.5).abs() < 1e-6));
}

#[test]
fn copies_of_a_row_on_the_margin_share_its_alpha() {
    let x = mat![[0.0], [0.0], [2.0], [5.0]];
    let model = Svc::new(Kernel::linear()).fit(&x, &[0, 0, 1, 1]).unwrap();
    let machine = &model.machines()[0];
    assert_eq!(machine.support(), [0, 1, 2]);
    assert!(machine.alphas().iter().zip([0.25, 0.25, 0.5]).all(|(a, b)| (a - b).abs() < 1e-6));
}

#[test]
fn targets_inside_the_tube_give_its_middle() {
    let x = mat![[0.0], [1.0], [2.0]];
    for kernel in [Kernel::linear(), Kernel::default()] {
        let model = Svr::new(kernel).epsilon(1.0).fit(&x, &[5.0, 5.0, 6.0]).unwrap();
        assert_eq!(
            (model.machine().support().len(), model.predict(&x).unwrap()),
            (0, vec![5.5; 3])
        );
    }
}

#[test]
fn one_class_or_a_class_for_every_row_is_refused() {
    let (x, y) = curved(1001, 1, 8);
    assert_eq!(Svc::new(Kernel::default()).fit(&x, &[0; 1001]).unwrap_err(), Error::OneClass);
    assert!(Svc::new(Kernel::default()).fit(&x, &y).unwrap_err().to_string().contains("classes"));
}
