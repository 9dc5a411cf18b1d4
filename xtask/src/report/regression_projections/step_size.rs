use mercer_document::Grid;
use mercer_estimators::prelude::*;

use super::descent::{ending, landscape, path, values};
use super::line_data::{LineData, RATE, START};
use crate::report::prelude::*;

/// Rates as shares of the limit, each with its number of steps and its colour.
const RUNS: [(f64, usize, Color); 3] =
    [(0.2, 3000, Color::Blue), (0.9, 3000, Color::Green), (1.1, 5, Color::Red)];

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let data = LineData::read(inputs)?;
    let (mut limits, mut readings) = (Vec::new(), Vec::new());
    for (name, factor) in data.scalings() {
        let loss = data.loss.scaled(factor)?;
        limits.push(loss.largest_stable_step()?);
        let end = ending(&loss, &START, RATE);
        readings.push(json!({ "name": name, "curvatures": loss.curvatures()?, "end": end }));
    }
    sheet.exact("largest_stable_rate", &limits);
    sheet.exact("least_squares", data.best);
    sheet.show("readings", readings);
    sheet.show("rate", RATE);
    let near_limit =
        [0.99, 1.01].map(|share| (share, ending(&data.loss, &START, share * limits[0])));
    sheet.show("near_limit", near_limit);

    let (window, least) = (window(&data.best), data.loss.value(&data.best));
    let contours = landscape(&data.loss, &window, &START, -4..=1)?;
    let mut losses = Plot::new(Axis::log("step"), Axis::log("loss above its least value"));
    let mut plots = Vec::new();
    for (share, steps, color) in RUNS {
        let run = path(&data.loss, &START, share * limits[0], steps)?;
        let (title, trail) = (format!("α = {share} × limit"), points(&run));
        let marked = (0..=steps).filter(|k| *k <= 5 || k % 500 == 0).map(|k| trail[k]);
        let numbered = if share < 1.0 { 1 } else { steps };
        plots.push(Plot::new("bias", "slope").title(&title).with_all(contours.clone()).with_all([
            Series::markers(marked).color(color).radius(2.4),
            Series::line(trail.clone()).color(color).thin(),
            Series::notes((0..=numbered).map(|k| (trail[k], k.to_string()))),
        ]));

        let excess = values(&data.loss, &run).into_iter().map(|loss| loss - least);
        let curve = (0..).map(f64::from).zip(excess).skip(1).take_while(|(_, loss)| *loss > 1e-9);
        losses = losses.with(Series::line(curve).color(color).label(title));
    }
    plots.push(losses.title("The loss along each run"));
    sheet.figure("paths", Figure::panels(2, plots));
    Ok(())
}

/// Holds the start and the minimum, with room for the slope to swing.
fn window([bias, slope]: &[f64; 2]) -> Grid {
    let (across, swing) = ((START[0] - bias).abs().max(0.5), (START[1] - slope).abs().max(0.1));
    let (left, right) = (bias.min(START[0]) - 0.25 * across, bias.max(START[0]) + 0.25 * across);
    Grid::new(left..right, slope - 2.7 * swing..slope + 2.7 * swing)
}
