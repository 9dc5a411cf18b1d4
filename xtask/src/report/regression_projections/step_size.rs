use mercer_document::Grid;
use mercer_estimators::prelude::*;

use super::descent::{ending, landscape, path, styled, values};
use super::line_data::{LineData, RATE, START};
use crate::report::prelude::*;

/// Rates as shares of the limit, and how many steps of each to draw.
const RUNS: [(f64, usize); 3] = [(0.1, 3000), (0.9, 3000), (1.1, 12)];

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
    let contours = landscape(&data.loss, &window, &START, -5..=2)?;
    let mut losses = Plot::new(Axis::log("step"), Axis::log("loss above its least value"));
    let mut plots = Vec::new();
    for (class, (share, steps)) in RUNS.into_iter().enumerate() {
        let run = path(&data.loss, &START, share * limits[0], steps)?;
        let (title, trail) = (format!("α = {share} × limit"), points(&run));
        let marked = (0..=steps).filter(|k| *k <= 6 || k % 500 == 0).map(|k| trail[k]);
        let drawn = if share < 1.0 { &trail[..] } else { &trail[..=6] };
        let marks = [Series::markers(marked), Series::line(drawn.to_vec())];
        let plot = Plot::new("bias", "slope").title(&title).with_all(contours.clone());
        plots.push(plot.with_all(marks.map(|series| styled(series, share < 1.0))));

        let excess = values(&data.loss, &run).into_iter().map(|loss| loss - least);
        let curve = (0..).map(f64::from).zip(excess).skip(1).take_while(|(_, loss)| *loss > 1e-9);
        losses = losses.with(Series::line(curve).class(class).label(title));
    }
    sheet.figure("paths", Figure::panels(3, plots));
    sheet.figure("losses", losses);
    Ok(())
}

/// Holds the start and the minimum, with room for the slope to swing.
fn window([bias, slope]: &[f64; 2]) -> Grid {
    let (across, swing) = ((START[0] - bias).abs().max(0.5), (START[1] - slope).abs().max(0.1));
    let (left, right) = (bias.min(START[0]) - 0.25 * across, bias.max(START[0]) + 0.25 * across);
    Grid::new(left..right, slope - 3.3 * swing..slope + 3.3 * swing)
}
