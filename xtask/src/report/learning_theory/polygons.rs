use mercer_document::Grid;
use mercer_estimators::prelude::*;
use mercer_linalg_utils::dense::stack;
use mercer_simulation::capacity::{Labellings, hyperplanes_after, regular_polygon, shatters};

use super::square::picture;
use crate::report::prelude::*;

const VERTICES: [usize; 4] = [3, 4, 5, 6];

pub(super) fn work(_: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (mut counts, mut largest): ([Vec<usize>; 2], [[usize; 2]; 2]) = Default::default();
    for (class, degree) in [1, 2].into_iter().enumerate() {
        let features = PolynomialFeatures::new(degree).for_width(2)?;
        for n in VERTICES {
            let polygon = regular_polygon(n)?;
            let labellings = Labellings::of(hyperplanes_after(&features), &polygon)?;
            counts[class].push(labellings.count());
            if labellings.is_shattered() {
                let with_center = stack(&[polygon.as_ref(), Mat::zeros(1, 2).as_ref()]);
                largest[0][class] = n;
                largest[1][class] =
                    n + usize::from(shatters(hyperplanes_after(&features), &with_center)?);
            }
        }
    }
    sheet.exact("polygon_labellings", counts);
    sheet.exact("largest_shattered", largest);
    sheet.show("vertices", VERTICES);
    sheet.figure("lines", Figure::panels(3, [patterns(3, 1)?, patterns(4, 1)?].concat()));
    sheet.figure("pentagon", Figure::panels(4, patterns(5, 2)?));
    sheet.figure("hexagon", Figure::panels(4, patterns(6, 2)?));
    Ok(())
}

/// A picture of each labelling of a polygon, but for turns, mirror images and swapped labels.
fn patterns(n: usize, degree: u32) -> Result<Vec<Plot>> {
    let (x, grid) = (regular_polygon(n)?, Grid::new(-1.4..1.4, -1.4..1.4));
    let features = PolynomialFeatures::new(degree).for_width(2)?;
    let labellings = Labellings::of(hyperplanes_after(&features), &x)?;
    let (mut seen, mut plots) = (Vec::new(), Vec::new());
    for labels in labellings.all() {
        if seen.contains(&labels) {
            continue;
        }
        for (turn, step) in (0..n).flat_map(|turn| [(turn, 1), (turn, n - 1)]) {
            let image =
                |swap| Vec::from_iter((0..n).map(|i| labels[(turn + step * i) % n] != swap));
            seen.extend([false, true].map(image));
        }
        let model = LogisticRule.fit(&features.transform(&x)?, &labels)?;
        let scores = field(&grid, |x| Ok(model.decision_function(&features.transform(x)?)?))?;
        let possible = labellings.contains(&labels);
        let plot = picture(&x, &labels, &grid, possible.then_some(scores));
        plots.push(plot.title(if possible { "separable" } else { "impossible" }));
    }
    Ok(plots)
}
