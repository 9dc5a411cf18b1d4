use std::f64::consts::SQRT_2;

use mercer_linalg_utils::squared_distances;

use super::lloyd::Run;
use super::rings::{CLUSTERS, ITERATIONS, Rings};
use crate::report::prelude::*;

/// φ(x) = (x₁², x₂², √2 x₁x₂).
pub(super) fn phi(x: &Mat<f64>) -> Mat<f64> {
    Mat::from_fn(x.nrows(), 3, |i, j| {
        let (a, b) = (x[(i, 0)], x[(i, 1)]);
        [a * a, b * b, SQRT_2 * a * b][j]
    })
}

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let rings = Rings::read(inputs)?;
    let features = phi(&rings.x);
    let run = Run::from(&features, &mat![[0.0, 0.0, 0.0], [1.0, 1.0, 0.0]])?;
    let tenth = run.after(ITERATIONS);
    sheet.exact("centers_after_10", rows(&tenth.centers));
    sheet.exact("agreement", rings.agreement(&tenth.labels));
    sheet.exact("objective_after_10", tenth.objective);
    sheet.exact("last_move", run.0.len());
    sheet.show("radii", rings.radii());
    sheet.show("n", rings.x.nrows());
    sheet.show("iterations", ITERATIONS);

    let used = &run.after(ITERATIONS - 1).centers;
    let nearer = field(&rings.grid(), |z| Ok(second_is_nearer(squared_distances(&phi(z), used)?)))?;
    let lifted = Plot::plane("φ₁ = x₁²", "φ₂ = x₂²")
        .with_all(by_class(&features, &tenth.labels, &CLUSTERS).into_iter().map(|s| s.radius(2.3)))
        .with(stars(&tenth.centers));
    let plots = [
        rings.plot(&tenth.labels, two_regions(&nearer)).title("In the plane"),
        lifted.title("In feature space, seen along φ₃"),
    ];
    sheet.figure("feature-space", Figure::panels(2, plots));
    Ok(())
}
