use super::*;

pub(super) const CASES: &[Case] = &[
    ("ols", DIRECT, ols),
    ("ols_without_intercept", DIRECT, |p| {
        let model = p.regress(Ols::new().intercept(false))?;
        Ok([vec![model.coefficients().to_vec()], measures_of_fit(&model)].concat())
    }),
    ("gradient_descent", TEN_DIGITS, |p| {
        let (error, start) = (Quadratic::least_squares(&p.x, &p.targets)?, vec![0.0; p.x.ncols()]);
        Ok(vec![GradientDescent::line_search().minimize(&error, &start)?.point])
    }),
    ("ridge", DIRECT, |p| line(&*p.regress(Ridge::new(5.0))?)),
    ("ridge_by_leave_one_out", DIRECT, |p| {
        let model = p.regress(Ridge::best_of(&[0.01, 1.0, 100.0]))?;
        let error = Vec::from_iter(model.leave_one_out_error());
        Ok(vec![vec![model.lambda()], error, model.coefficients().to_vec()])
    }),
    ("lasso", SEVEN_DIGITS, |p| line(&*p.regress(Lasso::new(30.0))?)),
    ("elastic_net", SEVEN_DIGITS, |p| line(&*p.regress(Lasso::new(30.0).l1_ratio(0.5))?)),
    ("knn_regressor", DIRECT, |p| values(p, KnnRegressor::new(5))),
    ("kernel_ridge", TEN_DIGITS, |p| values(p, KernelRidge::new(Kernel::rbf(0.3), 0.5))),
    ("nadaraya_watson", DIRECT, |p| values(p, KernelRegression::nadaraya_watson().bandwidth(1.2))),
    ("local_linear", DIRECT, |p| values(p, KernelRegression::local_linear().bandwidth(1.2))),
    ("svr", SEVEN_DIGITS, |p| {
        values(p, Svr::new(Kernel::rbf(0.3)).c(2.0).epsilon(0.2).tol(SVM_TOL))
    }),
    ("linear_svr", SEVEN_DIGITS, |p| values(p, Svr::new(Kernel::linear()).tol(SVM_TOL))),
];

fn values(p: &Problem, estimator: impl Fit<[f64], Model: Predict<Output = f64>>) -> Answer {
    Ok(vec![p.regress(estimator)?.predict(&p.queries)?])
}

fn line(model: &LinearModel) -> Answer {
    Ok(vec![model.coefficients().to_vec(), vec![model.intercept()]])
}

fn measures_of_fit(model: &OlsModel) -> Vec<Vec<f64>> {
    let summary = model.summary();
    [summary.r_squared, summary.adjusted_r_squared, summary.f_statistic].map(Vec::from_iter).into()
}

fn ols(p: &Problem) -> Answer {
    let model = p.regress(Ols::new())?;
    let summary = model.summary();
    let coefficients = Vec::from_iter(summary.intercept.into_iter().chain(summary.coefficients));
    let intervals = [
        model.confidence_intervals(&p.queries, 0.95)?,
        model.prediction_intervals(&p.queries, 0.95)?,
    ];
    let ends = intervals.map(|each| each.iter().flat_map(|it| [it.lower, it.upper]).collect());
    Ok([tests_of(&coefficients), measures_of_fit(&model), ends.into()].concat())
}
