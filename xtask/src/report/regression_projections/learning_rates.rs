use mercer_document::Grid;

use super::bowl::quadratic;
use super::descent::{ending, landscape, path, values};
use super::geometry::shifted;
use crate::report::prelude::*;

const START: [f64; 2] = [0.0, 0.0];
const RATE: f64 = 0.4;
const STEPS: usize = 20;

pub(super) fn work(_: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let bowl = quadratic()?;
    let (best, curvatures) = (bowl.minimizer()?, bowl.curvatures()?);
    let (limit, fastest) = (bowl.largest_stable_step()?, 2.0 / (curvatures[0] + curvatures[1]));
    let run = path(&bowl, &START, RATE, STEPS)?;
    let errors = shifted(&run, &best);
    sheet.exact("iterates", &rows(&run)[1..=3]);
    sheet.exact("largest_stable_rate", limit);
    sheet.show("rate", RATE);
    sheet.show("fastest", fastest);
    sheet.show("run", rows(&run));
    sheet.show("values", values(&bowl, &run));
    sheet.show("distances", errors.row_iter().map(|error| error.norm_l2()).collect::<Vec<_>>());
    let predicted =
        |k| [0, 1].map(|j| errors[(0, j)] * (1.0 - RATE * bowl.hessian()[(j, j)]).powi(k));
    let gaps = rows(&errors).into_iter().zip(0..).map(|(error, k)| gap(&error, &predicted(k)));
    sheet.show("gap", gaps.fold(0.0, f64::max));

    let contours = landscape(&bowl, &Grid::new(-4.4..0.4, -2.4..1.4), &START, -3..=0)?;
    let (mut table, mut plots) = (Vec::new(), Vec::new());
    for rate in [0.1, RATE, fastest, 0.9 * limit, limit, 1.05 * limit] {
        let steps = points(&path(&bowl, &START, rate, 12)?);
        let factor = curvatures.iter().map(|c| (1.0 - rate * c).abs()).fold(0.0, f64::max);
        table.push(json!({ "rate": rate, "factor": factor, "end": ending(&bowl, &START, rate) }));
        let plot = Plot::plane("x₁", "x₂").title(format!("α = {rate:.2}"));
        let (color, label) =
            if rate < limit { (Color::Blue, "stable") } else { (Color::Red, "unstable") };
        let run = Series::path(steps).color(color).label(label).thin().radius(2.2);
        plots.push(plot.with_all(contours.clone()).with(run));
    }
    sheet.show("table", table);
    sheet.show("at_limit", rows(&path(&bowl, &START, limit, 4)?));
    sheet.figure("six-rates", Figure::panels(3, plots));
    Ok(())
}
