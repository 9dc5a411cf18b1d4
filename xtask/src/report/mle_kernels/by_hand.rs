use mercer_linalg_utils::squared_distances;

use super::lloyd::Run;
use super::rings::CLUSTERS;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let x = inputs.fixture("five-points.csv")?.matrix(&["x1", "x2"])?;
    let start = mat![[5.0, 2.0], [4.0, 5.0]];
    let run = Run::from(&x, &start)?;
    let from_one = |t| run.after(t).labels.iter().map(|label| label + 1).collect::<Vec<_>>();
    sheet.exact("centers_after_1", rows(&run.after(1).centers));
    sheet.exact("centers_after_2", rows(&run.after(2).centers));
    sheet.exact("labels_after_2", from_one(2));

    let (mut working, mut plots) = (Vec::new(), Vec::new());
    let grid = grid_around(&faer::concat![[x], [start]], [0.15; 4]);
    for (t, before) in (1..).zip([&start, &run.after(1).centers, &run.after(2).centers]) {
        let after = run.after(t);
        working.push(json!({
            "distances": rows(&squared_distances(&x, before)?),
            "labels": from_one(t),
            "centers": rows(&after.centers),
            "objective": after.objective,
        }));
        let nearer = field(&grid, |z| Ok(second_is_nearer(squared_distances(z, before)?)))?;
        let plot = Plot::plane("x₁", "x₂").title(format!("Assignment {t}"));
        let dots = by_class(&x, &after.labels, &CLUSTERS).into_iter().map(|dots| dots.radius(3.6));
        plots.push(plot.with_all(two_regions(&nearer)).with_all(dots).with(stars(before)));
    }
    sheet.show("points", rows(&x));
    sheet.show("start", rows(&start));
    sheet.show("working", working);
    sheet.show("last_move", run.0.len());
    sheet.figure("three-assignments", Figure::panels(3, plots));
    Ok(())
}
