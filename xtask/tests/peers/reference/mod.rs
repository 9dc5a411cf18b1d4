//! Mercer's answers equal those in `fixtures/reference`, which `xtask/reference/make.py` got from
//! other libraries. Each case has the name of its Python function.

mod classifiers;
mod clusterings;
mod regressions;
mod scores;
mod transforms;

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::prelude::*;

// A tolerance is the worse solver's accuracy, times 100 for the conditioning of these problems. It is
// a share of the largest value in a part of an answer.

/// Formulas, factorisations and Newton's method, which are good for 12 digits.
const DIRECT: f64 = 1e-10;
/// Iterations that stop once an equation holds to 10 digits.
const TEN_DIGITS: f64 = 1e-8;
/// The lasso's conditions hold to 7 digits. LIBSVM rounds kernel values to as many, and an objective
/// that is settled to 14 digits settles its parameters to as many.
const SEVEN_DIGITS: f64 = 1e-5;
/// The network stops at 10⁻⁶ of its objective, and scikit-learn's calibration at a gradient of 10⁻⁶.
const SIX_DIGITS: f64 = 1e-4;

/// The tolerance that both sides give their support vector machines.
const SVM_TOL: f64 = 1e-9;

type Answer = Result<Vec<Vec<f64>>>;

/// A name, a tolerance, and Mercer's answer.
type Case = (&'static str, f64, fn(&Problem) -> Answer);

#[derive(Deserialize)]
struct Reference {
    problem: Problem,
    answers: BTreeMap<String, Vec<Vec<f64>>>,
}

fn cases() -> Vec<Case> {
    [regressions::CASES, classifiers::CASES, transforms::CASES, clusterings::CASES, scores::CASES]
        .concat()
}

/// Compares every answer in a file, and gives their number.
fn compare(file: &str) -> usize {
    let path = format!("{}/../fixtures/reference/{file}", env!("CARGO_MANIFEST_DIR"));
    let Reference { problem, answers } =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let (cases, mut faults) = (cases(), Vec::new());
    for (name, expected) in &answers {
        let (_, tolerance, solve) = cases.iter().find(|case| case.0 == name).expect(name);
        let found = solve(&problem).expect(name);
        assert_eq!(found.len(), expected.len(), "the parts of {name}");
        for (part, (found, expected)) in found.iter().zip(expected).enumerate() {
            let size = expected.iter().fold(0.0, |size, value| value.abs().max(size));
            let gap = difference(found, expected);
            if gap > tolerance * size {
                faults.push(format!("{name}, part {part}: off by {gap:.1e} in {size:.1e}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    answers.len()
}

#[test]
fn answers_equal_the_peers() {
    assert_eq!(compare("plain.json"), cases().len(), "a case has no reference");
}

#[test]
fn weighted_answers_equal_the_peers_on_repeated_rows() {
    assert_ne!(compare("weighted.json"), 0);
}

fn singly(values: impl IntoIterator<Item = f64>) -> Vec<Vec<f64>> {
    values.into_iter().map(|value| vec![value]).collect()
}

/// The estimates, their standard errors and their p-values.
fn tests_of(coefficients: &[Coefficient]) -> Vec<Vec<f64>> {
    let parts: [fn(&Coefficient) -> Option<f64>; 3] =
        [|it| Some(it.estimate), |it| it.standard_error, Coefficient::p_value];
    parts.iter().map(|part| coefficients.iter().filter_map(part).collect()).collect()
}
