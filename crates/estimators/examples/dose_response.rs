//! A dose's effect, by least squares, and the chance of a side effect, by logistic regression.

use mercer_estimators::prelude::*;

fn main() -> Result<(), Error> {
    let dose = Mat::from_fn(10, 1, |row, _| (row + 1) as f64);
    let effect = [1.9, 3.9, 5.0, 6.5, 7.4, 8.6, 8.9, 9.7, 9.8, 10.1];
    let nausea = [false, false, false, true, false, false, true, false, true, true];

    // The effect levels off, so the line gets a square term.
    let curve = PolynomialFeatures::new(2).then(Ols::new()).fit(&dose, &effect)?;
    println!("{}\n", curve.last.summary().named(&curve.first.names(&["dose"])?));

    let risk = Logistic::new().fit(&dose, &nausea)?;
    let new = mat![[2.5], [5.5], [8.5]];
    let ranges = curve.last.prediction_intervals(&curve.first.transform(&new)?, 0.95)?;
    let chances = risk.probabilities(&new)?;
    for (row, Interval { lower, upper }) in ranges.into_iter().enumerate() {
        let (dose, percent) = (new[(row, 0)], 100.0 * chances[(row, 1)]);
        println!("dose {dose}: effect {lower:.1} to {upper:.1}, chance of nausea {percent:.0}%");
    }
    Ok(())
}
