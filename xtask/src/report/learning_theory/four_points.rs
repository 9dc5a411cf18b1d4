use std::collections::BTreeMap;

use mercer_document::Grid;
use mercer_linalg_utils::dense::times;

use super::bilinear::{SETS, features, labellings, random_labellings};
use super::square::picture;
use crate::report::prelude::*;

const MODELS: usize = 3;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let corners = mat![[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
    let reached = labellings(&corners)?;
    let mut classes =
        BTreeMap::from_iter(reached.reached().map(|labels| (class_of(&labels), Vec::new())));
    sheet.exact("labellings_and_classes", [reached.count(), classes.len()]);
    sheet.show(
        "shattered",
        random_labellings(inputs, 4)?.iter().filter(|set| set.is_shattered()).count(),
    );
    sheet.show("sets", SETS);

    let (rng, mut draws) = (&mut stream(inputs.seed(), 0), 0);
    while classes.values().any(|models| models.len() < MODELS) {
        let w = Normal::STANDARD.sample(4, 1, rng)?.col_as_slice(0).to_vec();
        let labels = Vec::from_iter(values(&w, &corners).into_iter().map(|value| value > 0.0));
        classes.entry(class_of(&labels)).or_default().push(w);
        draws += 1;
    }
    sheet.show("draws", draws);

    let (grid, mut plots) = (Grid::new(-1.6..1.6, -1.6..1.6), Vec::new());
    for (number, (labels, models)) in (1..).zip(&classes) {
        let mut plot = picture(&corners, labels, &grid, None).title(format!("class {number}"));
        for (index, w) in models[..MODELS].iter().enumerate() {
            let border = Series::contours(&field(&grid, |x| Ok(values(w, x)))?, &[0.0]);
            plot = plot
                .with(border.color(Color::nth(2 + index)).label(format!("model {}", index + 1)));
        }
        plots.push(plot);
    }
    sheet.figure("classes", Figure::panels(3, plots));
    Ok(())
}

fn values(w: &[f64], x: &Mat<f64>) -> Vec<f64> {
    times(features(x).as_ref(), &w[1..]).into_iter().map(|value| w[0] + value).collect()
}

/// Of a labelling and its opposite, the one that gives the first point 0.
fn class_of(labels: &[bool]) -> Vec<bool> {
    labels.iter().map(|&label| label != labels[0]).collect()
}
