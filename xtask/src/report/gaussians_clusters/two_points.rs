use mercer_estimators::Ols;
use mercer_kernels::KernelRegression;
use mercer_linalg_utils::dense::column;

use crate::report::prelude::*;

const X: [f64; 2] = [0.0, 2.0];
const Y: [f64; 2] = [1.0, 3.0];
const H: f64 = 1.0;
const QUERIES: [f64; 5] = [-1.0, 0.0, 1.0, 2.0, 3.0];
const TRIALS: usize = 500;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let smooth = |h: f64, y: [f64; 2], at: &[f64]| {
        KernelRegression::nadaraya_watson().bandwidth(h).fit(column(&X), &y)?.predict(column(at))
    };
    // The weight of the first point is the smoother of the targets 1 and 0.
    let alpha = |h, at: &[f64]| smooth(h, [1.0, 0.0], at);
    sheet.exact("alpha_and_smoother", [alpha(H, &QUERIES)?, smooth(H, Y, &QUERIES)?]);
    let line = Ols::new().fit(column(&X), &Y)?;
    sheet.exact("least_squares", line.predict(column(&QUERIES))?);
    sheet.show(
        "formula",
        QUERIES.map(|x| logistic((X[0] - X[1]) * (x - (X[0] + X[1]) / 2.0) / (H * H))),
    );
    sheet.show("setting", json!({ "x": X, "y": Y, "h": H, "queries": QUERIES, "trials": TRIALS }));

    let gaps = inputs.experiment(0, TRIALS).run(|rng| {
        let (x, y) = (Normal::STANDARD.sample(2, 3, rng)?, Normal::STANDARD.sample(2, 2, rng)?);
        let (query, h) = (Normal::STANDARD.sample(1, 3, rng)?, rng.random_range(0.3..3.0));
        let g =
            KernelRegression::nadaraya_watson().bandwidth(h).fit_several(&x, &y)?.values(&query)?;
        let offset = query.row(0) - (x.row(0) + x.row(1)) / 2.0;
        let alpha = logistic((x.row(0) - x.row(1)) * offset.transpose() / (h * h));
        Ok((g.row(0) - y.row(0) * alpha - y.row(1) * (1.0 - alpha)).norm_max())
    })?;
    sheet.show("gap", column(&gaps).norm_max());

    let across = Vec::from_iter((-40..=80).map(|i| f64::from(i) / 20.0));
    let curve = |values: Vec<f64>| Series::line(across.iter().copied().zip(values));
    let (mut left, mut right) = (Plot::new("x", "weight α(x)"), Plot::new("x", "prediction g(x)"));
    for (class, h) in [0.3 * H, H, 2.5 * H].into_iter().enumerate() {
        left = left.with(curve(alpha(h, &across)?).class(class).label(format!("h = {h}")));
        right = right.with(curve(smooth(h, Y, &across)?).class(class));
    }
    let straight = curve(line.predict(column(&across))?).color(Color::Black).thin().dashed();
    let data = Series::markers(X.into_iter().zip(Y)).color(Color::Black).radius(4.0).label("data");
    let right = right.with(straight.label("least squares")).with(data);
    sheet.figure("two-points", Figure::panels(2, [left, right]));
    Ok(())
}

fn logistic(t: f64) -> f64 {
    1.0 / (1.0 + (-t).exp())
}
