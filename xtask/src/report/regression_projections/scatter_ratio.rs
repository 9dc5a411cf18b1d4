use super::geometry::heading;
use super::two_classes::TwoClasses;
use crate::report::prelude::*;

const ANGLES: [f64; 4] = [0.0, 45.0, 90.0, 135.0];

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let data = TwoClasses::read(inputs)?;
    let (mut defined, mut with_variances) = (Vec::new(), Vec::new());
    for degrees in ANGLES {
        let [a, b] = data.projected(&heading(degrees));
        let distance = (mean(&a) - mean(&b)).powi(2);
        defined.push(distance / (scatter(&a) + scatter(&b)));
        let variances = scatter(&a) / a.len() as f64 + scatter(&b) / b.len() as f64;
        with_variances.push(distance / variances);
    }
    let from_matrices = ANGLES.map(|degrees| data.criterion(&heading(degrees)));
    sheet.show("angles", ANGLES);
    sheet.show("gap", gap(&defined, &from_matrices));
    sheet.show("table", [&defined[..], &from_matrices, &with_variances]);
    sheet.show("sizes", data.projected(&heading(0.0)).map(|class| class.len()));
    Ok(())
}

fn mean(z: &[f64]) -> f64 {
    z.iter().sum::<f64>() / z.len() as f64
}

fn scatter(z: &[f64]) -> f64 {
    let center = mean(z);
    z.iter().map(|z| (z - center).powi(2)).sum()
}
