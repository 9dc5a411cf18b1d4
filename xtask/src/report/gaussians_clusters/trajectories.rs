use mercer_clustering::prelude::*;
use mercer_document::Grid;

use super::mean_shift::{SIGMA, START, iterates, paths};
use crate::report::prelude::*;

const BANDWIDTHS: [f64; 3] = [0.35, 0.8, 2.5];
const POINTS: usize = 45;
const STEPS: usize = 60;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let x = inputs.fixture("five-points.csv")?.matrix(&["x1", "x2"])?;
    let model = MeanShift::new().bandwidth(SIGMA).fit(&x)?;
    let grid = grid_around(&faer::concat![[x], [mat![[START[0], START[1]]]]], [0.3; 4]);
    let worked = Series::path(points(&iterates(model.density(), &START, STEPS)?));
    let plot =
        climbs(&model, &x, &grid, 3.6)?.with(worked.color(Color::Red).label("the worked path"));
    sheet.figure("climb", plot.with(stars(&model.centers().to_owned()).label("mode")));
    sheet.show("modes", model.centers().nrows());

    let groups = mat![[0.0, 0.0], [4.0, 0.5], [1.8, 3.8]];
    let x = Blobs::new(&groups).sd(0.85).sample(POINTS, &mut stream(inputs.seed(), 0))?.x;
    let (grid, mut plots, mut counts) = (grid_around(&x, [0.08; 4]), Vec::new(), Vec::new());
    for sigma in BANDWIDTHS {
        let model = MeanShift::new().bandwidth(sigma).fit(&x)?;
        let modes = stars(&model.centers().to_owned()).radius(3.2).label("mode");
        plots.push(climbs(&model, &x, &grid, 1.8)?.title(format!("σ = {sigma}")).with(modes));
        counts.push(model.centers().nrows());
    }
    sheet.figure("basins", Figure::panels(3, plots));
    sheet.show("counts", counts);
    sheet.show("bandwidths", BANDWIDTHS);
    sheet.show("sizes", [POINTS, groups.nrows()]);
    Ok(())
}

/// The density's contours, and the path from each point in the colour of its mode.
fn climbs(model: &MeanShiftModel, x: &Mat<f64>, grid: &Grid, radius: f64) -> Result<Plot> {
    let log_density = |z: &Mat<f64>| Ok(model.density().predict(z)?);
    let peak = log_density(&model.centers().to_owned())?[0];
    let levels = [0.1, 0.3, 0.5, 0.7, 0.9].map(|share| peak + f64::ln(share));
    let contours = Series::contours(&field(grid, log_density)?, &levels).color(Color::Grey);
    let mut plot = Plot::plane("x₁", "x₂").with(contours.thin().label("density"));
    for (path, mode) in paths(model.density(), x.as_ref(), STEPS)?.iter().zip(model.predict(x)?) {
        let dot = Series::markers([(path[(0, 0)], path[(0, 1)])]).radius(radius);
        let path = Series::line(points(path)).thin();
        plot = plot.with_all([path, dot].map(|series| series.color(Color::nth(mode % 6))));
    }
    Ok(plot)
}
