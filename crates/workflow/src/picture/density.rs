use mercer_core::Result;
use mercer_document::{Axis, Color, Plot, Series};

use super::marks::{along, around, bins, paired};
use super::scene::Scene;
use super::view::{View, field};
use crate::Question;

/// The shares of the rows that the contours leave outside.
const OUTSIDE: [f64; 3] = [0.05, 0.25, 0.5];

/// A curve over a histogram, contours around the rows, or wide rows by how dense their places are.
pub(super) fn draw(scene: &Scene<'_>, logs: &[f64]) -> Result<Vec<Plot>> {
    if scene.names.len() == 1 {
        return Ok(vec![curve(scene)?]);
    }
    let mut sorted = logs.to_vec();
    sorted.sort_by(f64::total_cmp);
    let levels = OUTSIDE.map(|share| sorted[(share * sorted.len() as f64) as usize]);
    let view = View::new(scene, (&[], &[]), &[], true)?;
    if let Some(field) = field(scene, Question::Prediction, 0.15)? {
        let contours = Series::contours(&field, &levels).thin();
        let plot = view.plot.with_all(levels.map(|level| Series::above(&field, level)));
        let plot = plot.with(contours.label("contours around 50%, 75% and 95% of the rows"));
        return Ok(vec![plot.with(Series::cloud(view.points, logs.len()))]);
    }
    let names = ["densest 50% of the rows", "next 25%", "next 20%", "sparsest 5%"];
    let band = |log: &f64| levels.iter().filter(|level| log < level).count();
    let bands: Vec<_> = logs.iter().map(band).collect();
    Ok(vec![view.with_rows(Vec::new(), &bands, &names.map(String::from))])
}

/// The rows alone, when they lie in a flat and so have no density.
pub(super) fn draw_flat(scene: &Scene<'_>) -> Result<Vec<Plot>> {
    let (groups, names) = (vec![0; scene.rows.len()], ["rows".to_owned()]);
    let view = View::new(scene, (&groups, &names), &[], true)?;
    let plot = view.with_rows(Vec::new(), &groups, &names);
    Ok(vec![plot.title("The covariance is singular, so there is no density")])
}

fn curve(scene: &Scene<'_>) -> Result<Plot> {
    let x: Vec<_> = (0..scene.rows.len()).map(|i| scene.x().value(i, 0)).collect();
    let (range, bins) = (around(x.iter().copied(), 0.0), bins(x.len()));
    let bin = (range.end - range.start) / f64::from(bins);
    let places = along(around(x.iter().copied(), 0.2));
    let log_volume = scene.pipeline.steps.units().log_volume();
    let logs = scene.columns_at(Question::Prediction, &places)?.concat();
    let shares: Vec<_> = logs.iter().map(|log| (log - log_volume).exp() * bin).collect();
    let rows = Series::weighted_histogram(&x, &scene.weights, range, bins).color(Color::Sky);
    Ok(Plot::new(scene.names[0].as_str(), Axis::linear("share of the rows in a bin"))
        .with(rows.label("rows"))
        .with(Series::line(paired(&places, &shares)).color(Color::Black).label("density")))
}
