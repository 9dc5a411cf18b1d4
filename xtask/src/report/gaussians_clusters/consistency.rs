use super::four_statistics::{MU, draw, formulas};
use crate::report::prelude::*;

const NAMES: [&str; 4] = ["constant", "first point", "sample mean", "product"];
const SIZES: [usize; 6] = [2, 5, 15, 50, 150, 500];
const REPLICATES: usize = 2000;
const MARGIN: f64 = 0.5;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (mut errors, mut misses): ([Vec<_>; 4], [Vec<_>; 4]) = Default::default();
    for n in SIZES {
        for (i, values) in draw(inputs.experiment(10 + n, REPLICATES), MU, n)?.iter().enumerate() {
            errors[i].push(Accuracy::of(values, MU)?.mse);
            misses[i].push(Share::of(values.iter().map(|v| (v - MU).abs() > MARGIN))?.estimate());
        }
    }
    sheet.show("misses", &misses);
    sheet.show("sizes", SIZES);
    sheet.show("margin", MARGIN);
    sheet.show("replicates", REPLICATES);

    let (sizes, across) = (SIZES.map(|n| n as f64), Axis::log("sample size N"));
    let mut left = Plot::new(across.clone(), Axis::log("mean squared error"));
    let mut right = Plot::new(across, format!("chance of missing μ by over {MARGIN}").as_str());
    for (i, name) in NAMES.into_iter().enumerate() {
        let exact = Series::line(SIZES.map(|n| (n as f64, formulas(MU, n)[i][2])));
        left = left.with(exact.class(i)).with(with_errors(sizes, &errors[i]).class(i));
        right = right.with_all(curve_with_errors(&sizes, &misses[i], i, name));
    }
    sheet.figure("more-data", Figure::panels(2, [left, right]));
    Ok(())
}
