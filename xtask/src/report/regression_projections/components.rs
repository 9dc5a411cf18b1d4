use mercer_linalg_utils::dense::symmetric_eigen;

use super::cloud::Cloud;
use super::descent::star;
use super::geometry::segment;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let cloud = Cloud::read(inputs)?;
    let (n, mean, components) = (cloud.x.nrows() as f64, cloud.pca.mean(), cloud.components());
    let scatter = cloud.centered.transpose() * &cloud.centered;
    let unbiased = cloud.pca.explained_variance().to_vec();
    let variances: Vec<f64> = unbiased.iter().map(|variance| variance * (n - 1.0) / n).collect();
    sheet.exact("mean", mean);
    sheet.exact("covariance", rows(&(&scatter / n)));
    sheet.exact("eigenvalues", [&variances, &unbiased]);
    sheet.exact("components", &components);
    sheet.exact("shares", cloud.pca.explained_variance_ratio());
    sheet.show("n", n);

    // Each divisor's matrix, decomposed on its own, against the components that `Pca` found.
    let mut residuals = Vec::new();
    for divisor in [n, n - 1.0] {
        let covariance = &scatter / divisor;
        let values = symmetric_eigen(covariance.as_ref())?.values;
        for (v, value) in cloud.pca.components().row_iter().zip(values) {
            residuals.push((v * &covariance - v * value).norm_max());
        }
    }
    sheet.show("residuals", residuals);

    let axes = ["first component", "second component"].into_iter().enumerate().map(|(j, name)| {
        let reach = 2.0 * variances[j].sqrt();
        segment(mean, &components[j], [-reach, reach]).class(j + 1).label(name)
    });
    let plot = cloud.plot().with_all(axes).with_all(cloud.dots()).with(star(mean).label("mean"));
    sheet.figure("components", plot);
    Ok(())
}
