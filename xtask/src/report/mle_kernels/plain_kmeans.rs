use mercer_kernels::Kernel;
use mercer_linalg_utils::squared_distances;

use super::lloyd::Run;
use super::machines::Machine;
use super::rings::{ITERATIONS, Rings};
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let rings = Rings::read(inputs)?;
    let start = mat![[0.0, 0.0], [1.0, 0.0]];
    let run = Run::from(&rings.x, &start)?;
    let (tenth, last) = (run.after(ITERATIONS), run.last());
    let size = |cluster| tenth.labels.iter().filter(|&&label| label == cluster).count();
    sheet.exact("centers_after_10", rows(&tenth.centers));
    sheet.exact("objective_after_10", tenth.objective);
    sheet.exact("sizes_and_agreement", [size(0), size(1), rings.agreement(&tenth.labels)]);
    sheet.exact("last_move", run.0.len());
    sheet.exact("final_objective_and_agreement", (last.objective, rings.agreement(&last.labels)));
    sheet.show("separable", Machine::hard(Kernel::linear(), &rings.x, &rings.ring)?.is_some());
    sheet.show("n", rings.x.nrows());
    sheet.show("iterations", ITERATIONS);

    let used = &run.after(ITERATIONS - 1).centers;
    let nearer = field(&rings.grid(), |z| Ok(second_is_nearer(squared_distances(z, used)?)))?;
    let track = |k: usize| {
        let centers = [&start].into_iter().chain((1..=ITERATIONS).map(|t| &run.after(t).centers));
        let path = Series::path(centers.map(|centers| points(centers)[k]));
        path.color(Color::Black).thin().radius(1.4).label("path of a centre")
    };
    let result = rings.plot(&tenth.labels, two_regions(&nearer));
    let result = result.with_all([track(0), track(1), stars(&tenth.centers)]);
    let plots = [
        rings.plot(&rings.random_label, []).title("The random labelling"),
        result.title(format!("k-means after {ITERATIONS} iterations")),
    ];
    sheet.figure("rings", Figure::panels(2, plots));
    Ok(())
}
