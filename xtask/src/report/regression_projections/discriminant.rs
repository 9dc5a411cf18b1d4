use mercer_dimred::prelude::*;
use mercer_linalg_utils::dense::{column, times};

use super::geometry::{numbers_along, projection, unit};
use super::two_classes::TwoClasses;
use crate::report::prelude::*;

const CLASSES: [&str; 2] = ["label 0", "label 1"];

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let data = TwoClasses::read(inputs)?;
    let (x, labels, w) = (&data.x, &data.labels, unit(&data.best()));
    let z = times(x.as_ref(), &w);
    sheet.exact("class_means", rows(&data.means));
    sheet.exact("scatter_within_between", [rows(&data.within), rows(&data.between)]);
    sheet.exact("direction", &w);
    sheet.exact("criterion", data.criterion(&w));
    sheet.exact("projections", &z);
    sheet.show("points", rows(x));
    sheet.show("labels", labels);
    sheet.show("unscaled", data.best());
    sheet.show("classes", data.projected(&w));

    let own_scatter = |class| {
        let members: Vec<usize> = (0..z.len()).filter(|&i| labels[i] == class).collect();
        let own = Mat::from_fn(members.len(), 2, |i, j| x[(members[i], j)]);
        Ok(rows(&ClassScatter::of(&own, &vec![class; members.len()])?.within))
    };
    sheet.show("scatters", (0..2).map(own_scatter).collect::<Result<Vec<_>>>()?);

    let library = rows(&FisherLda::new().fit(x, labels)?.directions().to_owned());
    sheet.show("library_gap", gap(&unit(&library[0]), &w));
    let pca = Pca::new(1).fit(x)?;
    sheet.show("pca_criterion", data.criterion(&rows(&pca.components().to_owned())[0]));

    let dots = |x: &Mat<f64>, radius| {
        by_class(x, labels, &CLASSES).into_iter().map(move |dots| dots.radius(radius))
    };
    let plane = Plot::plane("x₁", "x₂").with(Series::window(&grid_around(x, [0.18; 4])));
    let (feet, drops) = projection(x, pca.mean(), &w);
    let before = plane.clone().title("The data").with_all(dots(x, 3.6)).with(row_numbers(x));
    let after = plane.title("Projected").with_all(drops).with_all(dots(x, 3.6));
    sheet.figure("projection", Figure::panels(2, [before, after.with_all(dots(&feet, 2.5))]));
    let on_line = faer::concat![[column(&z), Mat::<f64>::zeros(z.len(), 1)]];
    let line = Plot::number_lines("projection z", &["LDA"]).with_all(dots(&on_line, 3.6));
    sheet.figure("number-line", line.with(numbers_along(&z, 0.0)));
    Ok(())
}
