use ClassCovariance::{Diagonal, Isotropic, PerClass, Shared};

use super::*;

pub(super) const CASES: &[Case] = &[
    // The normal tail behind the p-values is good for 10 digits.
    ("logistic", TEN_DIGITS, |p| {
        let model = p.classify_two(Logistic::new())?;
        let tests = tests_of(&model.inference().expect("there is no penalty")[0]);
        Ok([tests, singly([model.ending().objective])].concat())
    }),
    ("logistic_rule", DIRECT, |p| Ok(vec![p.classify_two(LogisticRule)?.coefficients().to_vec()])),
    ("softmax", DIRECT, |p| probabilities(p, Logistic::new())),
    ("penalised_softmax", DIRECT, |p| probabilities(p, Logistic::new().lambda(2.0))),
    ("sigmoid_calibration", SIX_DIGITS, |p| {
        Ok(vec![cells(calibrated(p, Calibration::Sigmoid)?.probabilities(&p.queries)?)])
    }),
    ("isotonic_calibration", DIRECT, |p| {
        let mut levels = column(&calibrated(p, Calibration::Isotonic)?.probabilities(&p.x)?, 1);
        levels.sort_by(f64::total_cmp);
        levels.dedup_by(|a, b| (*a - *b).abs() < DIRECT);
        Ok(vec![levels])
    }),
    ("knn_classifier", DIRECT, |p| probabilities(p, KnnClassifier::new(7))),
    ("majority", DIRECT, |p| probabilities(p, Majority)),
    ("nearest_centroid", DIRECT, |p| {
        let model = p.classify(GaussianClassifier::new(Isotropic).priors(Priors::Equal))?;
        Ok(vec![numbers(model.predict(&p.queries)?)])
    }),
    ("naive_bayes", DIRECT, |p| probabilities(p, GaussianClassifier::new(Diagonal))),
    ("lda", DIRECT, |p| probabilities(p, GaussianClassifier::new(Shared))),
    ("shrunk_lda", DIRECT, |p| {
        probabilities(p, GaussianClassifier::new(Shared).shrinkage(Shrinkage::Fixed(0.3)))
    }),
    ("qda", DIRECT, |p| probabilities(p, GaussianClassifier::new(PerClass))),
    ("ledoit_wolf_qda", DIRECT, |p| {
        probabilities(p, GaussianClassifier::new(PerClass).shrinkage(Shrinkage::LedoitWolf))
    }),
    ("svc", SEVEN_DIGITS, |p| decisions(p, Svc::new(Kernel::rbf(0.3)).c(2.0))),
    ("linear_svc", SEVEN_DIGITS, |p| decisions(p, Svc::new(Kernel::linear()))),
    ("polynomial_svc", SEVEN_DIGITS, |p| decisions(p, Svc::new(Kernel::polynomial(2, 0.1, 1.0)))),
    ("balanced_svc", SEVEN_DIGITS, |p| {
        decisions(p, Svc::new(Kernel::rbf(0.3)).class_weights(ClassWeights::Balanced))
    }),
    ("nu_svc", SEVEN_DIGITS, |p| decisions(p, Svc::new(Kernel::rbf(0.3)).nu(0.6))),
    ("one_class", SEVEN_DIGITS, |p| {
        let model = p.fit(OneClass::new(Kernel::rbf(0.3)).nu(0.3).tol(SVM_TOL))?;
        Ok(vec![model.decision_function(&p.queries)?])
    }),
    ("best_line", DIRECT, |p| Ok(singly([p.errors_of_best_line()?]))),
    ("network", SIX_DIGITS, |p| {
        let mut least = f64::INFINITY;
        for seed in 0..10 {
            let model = p.classify_two(Network::new(2).lambda(0.05).seed(seed))?;
            least = least.min(model.ending().objective);
        }
        Ok(singly([least]))
    }),
];

fn probabilities(p: &Problem, estimator: impl Fit<[usize], Model: Probabilities>) -> Answer {
    Ok(vec![cells(p.classify(estimator)?.probabilities(&p.queries)?)])
}

fn decisions(p: &Problem, machine: Svc) -> Answer {
    Ok(vec![cells(p.classify(machine.tol(SVM_TOL))?.pairwise_decisions(&p.queries)?)])
}

/// A classifier that is never refitted, so that the folds do not matter.
struct Frozen(LogisticModel<usize>);

impl Fit<[usize]> for Frozen {
    type Model = LogisticModel<usize>;

    fn fit_with(&self, _: Rows<'_>, _: &[usize], _: Context<'_>) -> Result<Self::Model> {
        Ok(self.0.clone())
    }
}

fn calibrated(p: &Problem, calibration: Calibration) -> Result<impl Probabilities> {
    let frozen = Frozen(p.classify_two(Logistic::new().lambda(2.0))?);
    p.classify_two(Calibrated::new(frozen, calibration))
}
