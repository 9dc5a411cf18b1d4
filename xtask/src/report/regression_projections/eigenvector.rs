use anyhow::anyhow;
use mercer_dimred::prelude::*;
use mercer_linalg_utils::dense::column;

use super::geometry::{angle, sweep, unit};
use super::two_classes::TwoClasses;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let data = TwoClasses::read(inputs)?;
    let (product, w) = (data.solve(&data.between), unit(&data.best()));
    let spectrum = product.eigenvalues().map_err(|error| anyhow!("no eigenvalues: {error:?}"))?;
    let mut eigenvalues: Vec<f64> = spectrum.iter().map(|value| value.re).collect();
    eigenvalues.sort_by(|a, b| b.total_cmp(a));
    sheet.show("product", rows(&product));
    sheet.show("residual", (&product * column(&w) - column(&w) * eigenvalues[0]).norm_max());
    sheet.exact("eigenvalues", eigenvalues);
    sheet.show("multiples", [1.0, -3.0].map(|c| (c, data.criterion(&[c * w[0], c * w[1]]))));

    let curve = sweep(|w| data.criterion(w));
    let peak = curve.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    sheet.show("peak", peak);
    sheet.show("angle", angle(&w));

    let mark = |w: &[f64]| Series::markers([(angle(w), data.criterion(w))]).radius(4.0);
    let pca = rows(&Pca::new(1).fit(&data.x)?.components().to_owned()).remove(0);
    let plot = Plot::new("angle of w, in degrees", "J(w)").with_all([
        Series::line(curve),
        mark(&w).class(1).label("leading eigenvector"),
        mark(data.difference.col_as_slice(0)).class(2).label("line between the means"),
        mark(&pca).class(3).label("PCA"),
    ]);
    sheet.figure("criterion", plot);
    Ok(())
}
