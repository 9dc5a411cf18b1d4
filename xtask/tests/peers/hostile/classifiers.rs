use ClassCovariance::{Diagonal, Isotropic, PerClass, Shared};

use super::*;

#[test]
fn classifiers_withstand_hostile_rows() {
    let subjects = [
        subject("logistic", Span, |t| probabilities(t, Logistic::new())),
        subject("penalised logistic", Distances, |t| {
            probabilities(t, Logistic::new().lambda(t.unit * t.unit))
        }),
        subject("the logistic rule", Span, |t| {
            t.classify_two(LogisticRule)?.decision_function(&t.queries)
        }),
        subject("k-NN", Distances, |t| probabilities(t, KnnClassifier::new(5))),
        subject("majority", Span, |t| probabilities(t, Majority)),
        subject("nearest centroid", Volumes, |t| {
            probabilities(t, GaussianClassifier::new(Isotropic))
        }),
        subject("naive Bayes", Columns, |t| probabilities(t, GaussianClassifier::new(Diagonal))),
        subject("LDA", Span, |t| probabilities(t, GaussianClassifier::new(Shared)))
            .refuses(&[Constant], "no column with any variance"),
        subject("QDA", Span, |t| probabilities(t, GaussianClassifier::new(PerClass)))
            .refuses(&[Constant], "no column with any variance"),
        subject("shrunk QDA", Volumes, |t| {
            probabilities(t, GaussianClassifier::new(PerClass).shrinkage(Shrinkage::Fixed(0.2)))
        })
        .refuses(&[Constant], "singular"),
        subject("Ledoit and Wolf's LDA", Columns, |t| {
            probabilities(t, GaussianClassifier::new(Shared).shrinkage(Shrinkage::LedoitWolf))
        })
        .refuses(&[Constant], "no column with any variance"),
        subject("QDA on a summary", Span, |t| {
            let summary = ClassSummary::of(&t.x, &t.classes, t.context())?;
            let model =
                GaussianClassifier::new(PerClass).fit_summary(&summary.clone().merge(summary)?)?;
            model.probabilities(&t.queries).map(cells)
        })
        .refuses(&[Constant], "no column with any variance"),
        subject("the best line", Columns, |t| Ok(vec![t.errors_of_best_line()?])).slow(),
        // One more column changes the random start.
        subject("network", Columns, |t| {
            Ok(vec![t.classify_two(Network::new(2).lambda(0.1))?.ending().objective])
        })
        .altered_by(&[ConstantColumn])
        .slow(),
        subject("SVC", Distances, |t| decisions(t, Svc::new(Kernel::default()))).slow(),
        subject("linear SVC", Distances, |t| {
            decisions(t, Svc::new(Kernel::linear()).c(2.0 / t.unit / t.unit))
        })
        .refuses(&[HugeForParameters], LOWER_C),
        subject("quadratic SVC", Products, |t| decisions(t, Svc::new(quadratic(t))))
            .refuses(&[Huge, HugeForParameters], "overflowed")
            .slow(),
        subject("ν-SVC", Distances, |t| decisions(t, Svc::new(rbf(t)).nu(0.8)))
            .refuses(&[Constant, TinyForParameters], "no margin")
            .slow(),
        subject("hard-margin SVC", Distances, |t| {
            let mut blobs = t.fit(KMeans::new(3))?.predict(&t.x)?;
            blobs = blobs.iter().map(|&blob| usize::from(blob == blobs[0])).collect();
            let model = t.fit_to(Svc::new(Kernel::linear()).hard_margin().tol(TOL), &blobs[..])?;
            model.pairwise_decisions(&t.queries).map(cells)
        })
        .refuses(&[Constant], "distinct rows"),
        // Landmarks are drawn from the rows.
        subject("SVC on landmarks", Distances, |t| decisions(t, Svc::new(rbf(t)).landmarks(8)))
            .altered_by(&[Duplicated])
            .slow(),
        subject("one-class", Distances, |t| {
            t.fit(OneClass::new(Kernel::default()).nu(0.3).tol(TOL))?.decision_function(&t.queries)
        })
        .slow(),
        // Folds are dealt in the order of the rows' values, which turning the rows changes.
        subject("sigmoid calibration", Columns, |t| {
            probabilities(
                t,
                Calibrated::new(
                    Standardize.then(Logistic::new().lambda(1.0)),
                    Calibration::Sigmoid,
                ),
            )
        })
        .slow(),
        subject("isotonic calibration", Columns, |t| {
            probabilities(
                t,
                Calibrated::new(
                    Standardize.then(Logistic::new().lambda(1.0)),
                    Calibration::Isotonic,
                ),
            )
        })
        .slow(),
    ];
    withstand(&[Change::OF_ROWS, Change::OF_UNITS].concat(), &subjects);
}

fn probabilities(t: &Trial, estimator: impl Fit<[usize], Model: Probabilities>) -> Answer {
    t.classify(estimator)?.probabilities(&t.queries).map(cells)
}

fn decisions(t: &Trial, machine: Svc) -> Answer {
    t.classify(machine.tol(TOL))?.pairwise_decisions(&t.queries).map(cells)
}
