use faer::linalg::solvers::{DenseSolveCore, Solve};
use mercer_estimators::prelude::*;
use mercer_linalg_utils::dense::{column, right_singular, row, stack};

use super::descent::{star, values};
use super::line_data::LineData;
use crate::report::prelude::*;

const LAMBDA: f64 = 2.0;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let data = LineData::read(inputs)?;
    let (x, y, d) = (&data.x, &data.y, mat![[2.0, 1.0], [1.0, 3.0]]);
    let library = solution(&data, &d, LAMBDA)?;

    let a = x.transpose() * x + d.transpose() * &d * LAMBDA;
    let formula = a.partial_piv_lu().solve(x.transpose() * column(y));
    let inverse = d.partial_piv_lu().inverse();
    let plain = Ridge::new(LAMBDA).intercept(false).fit(&(x * &inverse), y)?;
    let mapped_back = &inverse * column(plain.coefficients());
    let more_rows = stack(&[x.as_ref(), (&d * LAMBDA.sqrt()).as_ref()]);
    let padded = Ols::new().intercept(false).fit(&more_rows, &[y, &[0.0; 2][..]].concat())?;
    let routes = [formula.col_as_slice(0), mapped_back.col_as_slice(0), padded.coefficients()];

    let identity = Mat::identity(2, 2);
    let spectrum = right_singular(d.as_ref())?;
    sheet.exact("weighted_ridge", &library);
    sheet.show("routes", routes);
    sheet.show("gaps", routes.map(|route| gap(route, &library)));
    sheet.show("plain", solution(&data, &identity, LAMBDA)?);
    sheet.show("best", data.best);
    sheet.show("given", json!({ "d": rows(&d), "lambda": LAMBDA }));
    sheet.show("prices", spectrum.values.iter().map(|s| s * s).collect::<Vec<_>>());
    let plots = [picture(&data, &identity)?.title("D = I"), picture(&data, &d)?.title("Weighted")];
    sheet.figure("two-penalties", Figure::panels(2, plots));
    Ok(())
}

fn solution(data: &LineData, d: &Mat<f64>, lambda: f64) -> Result<Vec<f64>> {
    let ridge = Ridge::new(lambda).penalty_matrix(d).intercept(false);
    Ok(ridge.fit(&data.x, &data.y)?.coefficients().to_vec())
}

/// The contours of the loss and of the penalty that meet at the solution.
fn picture(data: &LineData, d: &Mat<f64>) -> Result<Plot> {
    let w = solution(data, d, LAMBDA)?;
    let radius = column(&solution(data, &Mat::identity(2, 2), LAMBDA)?).norm_l2();
    let corners = mat![[-radius, -radius], [radius, radius], [data.best[0], data.best[1]]];
    let grid = grid_around(&corners, [0.08; 4]);
    let penalty = |w: &Mat<f64>| (w * d.transpose()).row_iter().map(|v| v.norm_l2()).collect();
    let (size, budget) = (field(&grid, |w| Ok(penalty(w)))?, (row(&w) * d.transpose()).norm_l2());
    let loss = field(&grid, |w| Ok(values(&data.loss, w)))?;
    let lambdas = (-30..=60).map(|tenths| 10f64.powf(f64::from(tenths) / 10.0));
    let trail = lambdas.map(|lambda| solution(data, d, lambda).map(|w| (w[0], w[1])));
    let trail = Series::line(trail.collect::<Result<Vec<_>>>()?);
    Ok(Plot::plane("bias", "slope").with_all([
        Series::below(&size, budget).class(1).label("no greater penalty"),
        Series::contours(&size, &[budget]).class(1).thin(),
        Series::contours(&loss, &[data.loss.value(&w)]).class(0).thin().label("equal loss"),
        trail.class(2).thin().dashed().label("solutions for all λ"),
        star(&data.best).label("least squares"),
        Series::markers([(w[0], w[1])]).color(Color::Red).radius(3.4).label("solution"),
    ]))
}
