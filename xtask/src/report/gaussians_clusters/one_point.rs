use mercer_estimators::Ols;
use mercer_kernels::KernelRegression;

use crate::report::prelude::*;

const POINT: (f64, f64) = (2.0, 3.0);
const QUERIES: [f64; 4] = [-1000.0, 0.0, 2.0, 5.0];

pub(super) fn work(_: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (x, y) = (mat![[POINT.0]], [POINT.1]);
    let smoother = KernelRegression::nadaraya_watson().bandwidth(1.0).fit(&x, &y)?;
    sheet.exact("one_point", smoother.predict(&Mat::from_fn(4, 1, |i, _| QUERIES[i]))?);
    let line = Ols::new().fit(&x, &y)?;
    sheet.show("ols", [line.coefficients()[0], line.intercept()]);
    sheet.show("aliased", !line.aliased().is_empty());
    sheet.show("queries", QUERIES);
    sheet.show("point", POINT);

    let across = Mat::from_fn(61, 1, |i, _| i as f64 / 10.0 - 1.0);
    let curve = Series::line(across.col(0).iter().copied().zip(smoother.predict(&across)?));
    let through = |slope: f64| {
        let line = Series::line([-1.0, 5.0].map(|x| (x, POINT.1 + slope * (x - POINT.0))));
        line.class(1).thin().dashed().label("some least-squares lines")
    };
    let plot = Plot::new("x", "y")
        .with_all([-1.0, -0.4, 0.4, 1.0].map(through))
        .with(curve.class(0).label("smoother"))
        .with(Series::markers([POINT]).color(Color::Black).radius(4.0).label("data"));
    sheet.figure("one-point", plot);
    Ok(())
}
