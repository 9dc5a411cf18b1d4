use super::*;

#[test]
fn regressions_withstand_hostile_rows_and_targets() {
    let subjects = [
        subject("least squares", Span, |t| values(t, Ols::new())),
        subject("least squares' intervals", Span, |t| {
            let intervals = t.regress(Ols::new())?.prediction_intervals(&t.queries, 0.9)?;
            Ok(in_clean_units(t, intervals.iter().flat_map(|it| [it.lower, it.upper])))
        }),
        subject("least squares on a summary", Span, |t| {
            let summary = DataSummary::with_target(&t.x, &t.targets, t.context())?;
            let model = Ols::new().fit_summary(&summary.clone().merge(summary)?)?;
            Ok(in_clean_units(t, model.predict(&t.queries)?))
        }),
        subject("ridge", Distances, |t| values(t, Ridge::new(3.0 * t.unit * t.unit))),
        // A weighted row is left out whole, and a copy alone.
        subject("ridge by leave-one-out", Distances, |t| {
            values(t, Ridge::best_of(&[0.1, 300.0].map(|lambda| lambda * t.unit * t.unit)))
        })
        .altered_by(&[Duplicated]),
        subject("lasso", Differences, |t| values(t, Lasso::new(5.0 * t.unit * t.target_unit))),
        subject("elastic net", Differences, |t| {
            // Its two penalties have different units, so the targets take the columns'.
            let targets = over(in_clean_units(t, t.targets.clone()), t.unit.recip());
            let model = t.fit_to(Lasso::new(5.0 * t.unit * t.unit).l1_ratio(0.5), &targets[..])?;
            Ok(over(model.predict(&t.queries)?, t.unit))
        }),
        subject("k-NN", Distances, |t| values(t, KnnRegressor::new(5))),
        subject("kernel ridge", Distances, |t| values(t, KernelRidge::new(Kernel::default(), 0.5)))
            .slow(),
        subject("kernel ridge by leave-one-out", Distances, |t| {
            values(t, KernelRidge::best_of(Kernel::default(), &[1e-3, 0.1, 10.0]))
        })
        .slow(),
        subject("Laplacian kernel ridge", Differences, |t| {
            values(t, KernelRidge::new(Kernel::laplacian(0.3 / t.unit), 0.5))
        })
        .slow(),
        // Landmarks are drawn from the rows.
        subject("kernel ridge on landmarks", Distances, |t| {
            values(t, KernelRidge::new(rbf(t), 0.5).landmarks(8))
        })
        .altered_by(&[Duplicated]),
        subject("Nadaraya–Watson", Distances, |t| {
            values(t, KernelRegression::nadaraya_watson().bandwidth(t.unit))
        }),
        subject("Nadaraya–Watson by leave-one-out", Volumes, |t| {
            values(t, KernelRegression::nadaraya_watson())
        })
        .refuses(&[Constant], "all the rows are the same")
        .slow(),
        subject("local linear", Shapes, |t| {
            values(t, KernelRegression::local_linear().bandwidth(2.0 * t.unit))
        }),
        subject("SVR", Distances, |t| values(t, svr(t, Kernel::default(), 1.0))).slow(),
        subject("linear SVR", Distances, |t| {
            values(t, svr(t, Kernel::linear(), 2.0 / t.unit / t.unit))
        })
        .refuses(&[HugeForParameters], LOWER_C),
        subject("k-lines", Span, |t| {
            let model = t.regress(KLines::new(2).init_labels(&t.last_class()))?;
            Ok(vec![model.ending().objective / t.target_unit / t.target_unit])
        }),
        // Copies fall in several folds, and resampling takes no weights.
        subject("cross-validation", Span, |t| {
            let scores =
                cross_validate(&Ols::new(), &t.x, &t.targets, KFold::new(4), metrics::rmse)?;
            Ok(over(scores.standard_error().into_iter().chain([scores.mean()]), t.target_unit))
        })
        .altered_by(&[Duplicated]),
        subject("the bootstrap", Span, |t| {
            let mean = |rows: &[usize]| {
                Ok(rows.iter().map(|&i| t.targets[i]).sum::<f64>() / rows.len() as f64)
            };
            let interval = Bootstrap::new(200).bca(t.targets.len(), 0.8, mean)?;
            Ok(in_clean_units(t, [*interval.start(), *interval.end()]))
        })
        .altered_by(&[Duplicated])
        .slow(),
    ];
    withstand(&[Change::OF_ROWS, Change::OF_UNITS, Change::OF_TARGETS].concat(), &subjects);
}

fn in_clean_units(t: &Trial, targets: impl IntoIterator<Item = f64>) -> Vec<f64> {
    over(targets.into_iter().map(|value| value - t.target_origin), t.target_unit)
}

fn values(t: &Trial, estimator: impl Fit<[f64], Model: Predict<Output = f64>>) -> Answer {
    Ok(in_clean_units(t, t.regress(estimator)?.predict(&t.queries)?))
}

fn svr(t: &Trial, kernel: Kernel, c: f64) -> Svr {
    Svr::new(kernel).c(c * t.target_unit).epsilon(0.1 * t.target_unit).tol(TOL)
}
