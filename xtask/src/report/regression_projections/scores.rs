use mercer_linalg_utils::dense::times;
use mercer_linalg_utils::products::dot;

use super::cloud::Cloud;
use super::geometry::{numbers_along, projection};
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let cloud = Cloud::read(inputs)?;
    let (v, mean) = (&cloud.components()[0], cloud.pca.mean());
    let scores = [&cloud.centered, &cloud.x].map(|x| times(x.as_ref(), v));
    let (feet, drops) = projection(&cloud.x, mean, v);
    sheet.exact("scores", &scores);
    sheet.show("points", rows(&cloud.x));
    sheet.show("shift", dot(mean, v));
    sheet.show("variance", dot(&scores[0], &scores[0]) / cloud.x.nrows() as f64);
    sheet.show("error", (&cloud.x - &feet).norm_l2());

    let feet = Series::markers(points(&feet)).class(1).label("projection");
    sheet.figure("projection", cloud.plot().with_all(drops).with(feet).with_all(cloud.dots()));
    let mut lines = Plot::number_lines("score on the first component", &["raw", "centred"]);
    for (z, height) in scores.iter().zip([1.0, 0.0]) {
        let marks = Series::markers(z.iter().map(|&z| (z, height))).radius(3.2);
        lines = lines.with(marks).with(numbers_along(z, height));
    }
    sheet.figure("number-line", lines);
    Ok(())
}
