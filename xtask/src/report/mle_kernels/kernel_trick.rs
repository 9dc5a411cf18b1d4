use mercer_kernels::FeatureMap;
use mercer_linalg_utils::squared_distances;

use super::rings::{Rings, kernels, means};
use super::squared_features::phi;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let rings = Rings::read(inputs)?;
    let (x, labels) = (&rings.x, &rings.initial_cluster);
    let [_, h2, squared_dot] = kernels();

    let by_kernel = rings.score(&h2, labels)?.distances(x)?;
    let features = FeatureMap::new(&h2, 2)?.transform(x)?;
    let by_features = squared_distances(&features, &means(&features, labels))?;
    sheet.exact("h2_distances_first_point", &rows(&by_kernel)[0]);
    sheet.show("by_features", &rows(&by_features)[0]);
    sheet.show("largest_gap", (by_kernel - by_features).norm_max());
    sheet.show("first_point", &rows(x)[0]);

    let products = phi(x) * phi(x).transpose();
    sheet.show("gap_to_squared_dot", (&products - squared_dot.gram(x)?).norm_max());
    sheet.show("gap_to_h2", (&products - h2.gram(x)?).norm_max());
    Ok(())
}
