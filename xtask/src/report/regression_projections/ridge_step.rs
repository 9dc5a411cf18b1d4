use mercer_estimators::prelude::*;
use mercer_linalg_utils::dense::column;

use super::descent::path;
use super::line_data::{LineData, START};
use crate::report::prelude::*;

const ALPHA: f64 = 1e-4;
const LAMBDA: f64 = 2.0;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let LineData { x, y, loss, .. } = LineData::read(inputs)?;
    let residuals = |w: &[f64]| &x * column(w) - column(&y);
    let update = |w: &[f64]| {
        let next =
            column(w) * (1.0 - 2.0 * ALPHA * LAMBDA) - x.transpose() * residuals(w) * (2.0 * ALPHA);
        next.col_as_slice(0).to_vec()
    };
    let library = rows(&path(&loss.with_ridge(LAMBDA)?, &START, ALPHA, 1)?).remove(1);

    // A central difference of a quadratic is exact, however wide it is.
    let f = |w: &[f64]| residuals(w).squared_norm_l2() + LAMBDA * column(w).squared_norm_l2();
    let [a, b] = START;
    let rises = [f(&[a + 0.5, b]) - f(&[a - 0.5, b]), f(&[a, b + 0.5]) - f(&[a, b - 0.5])];
    let differenced = [a - ALPHA * rises[0], b - ALPHA * rises[1]];

    let ridge = Ridge::new(LAMBDA).intercept(false).fit(&x, &y)?;
    sheet.exact("ridge_step", &library);
    sheet.exact("ridge_solution", ridge.coefficients());
    sheet.show("formula", update(&START));
    sheet.show("differenced", differenced);
    sheet.show("gap", gap(&update(&START), &library).max(gap(&update(&START), &differenced)));
    sheet.show("drift", gap(&update(ridge.coefficients()), ridge.coefficients()));
    sheet.show("given", json!({ "start": START, "alpha": ALPHA, "lambda": LAMBDA }));
    Ok(())
}
