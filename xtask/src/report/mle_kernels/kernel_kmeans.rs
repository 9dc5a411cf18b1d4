use super::lloyd::Run;
use super::rings::{ITERATIONS, Rings, kernels, means};
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let rings = Rings::read(inputs)?;
    let start = &rings.initial_cluster;
    let [h1, h2, _] = kernels();
    let models = [rings.cluster(&h1, start)?, rings.cluster(&h2, start)?];
    let [linear, quadratic] = models.each_ref().map(|model| model.labels());
    sheet.exact("agreement", [start, linear, quadratic].map(|labels| rings.agreement(labels)));
    sheet.exact("objective", models.each_ref().map(|model| model.inertia()));
    let at_start = [rings.score(&h1, start)?, rings.score(&h2, start)?];
    sheet.exact("starting_objective", at_start.each_ref().map(|model| model.inertia()));
    sheet.show("endings", models.each_ref().map(|model| {
        json!({ "iterations": model.ending().iterations, "converged": model.ending().converged })
    }));

    let plain = Run::from(&rings.x, &means(&rings.x, start))?;
    let same = plain.after(ITERATIONS).labels.iter().zip(linear).filter(|(a, b)| a == b).count();
    sheet.exact("h1_labels_equal_to_kmeans", same);
    sheet.show("start_size", start.iter().sum::<usize>());
    sheet.show("n", start.len());
    sheet.show("iterations", ITERATIONS);

    let mut plots = vec![rings.plot(start, []).title("The start")];
    for (model, title) in models.iter().zip(["h₁ = 1 + x·z", "h₂ = (1 + x·z)²"]) {
        let nearer = field(&rings.grid(), |z| Ok(second_is_nearer(model.distances(z)?)))?;
        plots.push(rings.plot(model.labels(), two_regions(&nearer)).title(title));
    }
    sheet.figure("two-kernels", Figure::panels(3, plots));
    Ok(())
}
