use super::polynomials::*;
use super::smoother::mean_square;
use crate::report::prelude::*;

/// The polynomial of least risk: the fit to the true function on the test grid.
pub(super) fn best(degree: u32) -> Result<Model> {
    Ok(polynomial(degree).fit(&test_grid(), &process().truth(&test_grid()))?)
}

pub(super) fn work(_: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (test, truth) = (test_grid(), process().truth(&test_grid()));
    let (mut risks, mut distances) = (vec![], vec![]);
    for degree in DEGREES {
        let predicted = best(degree)?.predict(&test)?;
        risks.push(mean_square(&predicted, &truth)? + SIGMA * SIGMA);
        distances.push(gap(&predicted, &truth));
    }
    sheet.exact("best_line", coefficients(&best(1)?));
    sheet.exact("minimum_risk", risks);
    sheet.show("distances", distances);
    let moment = |power| test.col(0).iter().map(|x| x.powi(power)).sum::<f64>() / 20.0;
    sheet.show("moments", [moment(2), moment(4)]);

    let line =
        Series::line(curve(&test, &best(1)?.predict(&test)?)).class(0).label("the best line");
    let points = Series::markers(curve(&test, &truth)).class(1).label("the best of degree 3 or 8");
    sheet.figure("least-risk", Plot::new("x", "y").with(true_curve()).with(line).with(points));
    Ok(())
}
