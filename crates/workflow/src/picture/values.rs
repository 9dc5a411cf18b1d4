use mercer_core::Result;
use mercer_core::faer::Mat;
use mercer_document::{Color, Plot, Series};

use super::marks::{along, around, by_group, extent, numbered, paired};
use super::scene::Scene;
use crate::Question;
use crate::facts::rows;
use crate::models::Portrait;

const MOST_TARGETS: usize = 12;

/// Curves over one feature; over more, the targets and the residuals against the predictions.
pub(super) fn draw(scene: &Scene<'_>, predicted: &Mat<f64>) -> Result<Vec<Plot>> {
    let (predicted, targets) = (rows(predicted.transpose()), &scene.data.targets);
    let x: Vec<_> = (0..scene.rows.len()).map(|i| scene.x().value(i, 0)).collect();
    let places = along(around(x.iter().copied(), 0.03));
    let on_line = |question| match scene.names.len() {
        1 => scene.columns_at(question, &places),
        _ => Ok(Vec::new()),
    };
    let curves = on_line(Question::Prediction)?;
    // A fit with no rows to spare has no intervals, and is drawn without.
    let intervals = on_line(Question::Interval(0.95)).unwrap_or_default();
    let curve = |j: usize| Series::line(paired(&places, &curves[j]));

    let mut plots = Vec::new();
    for (j, target) in targets.iter().enumerate().take(MOST_TARGETS) {
        let (name, y) = (target.name(), target.numbers(&scene.rows)?);
        let over_x = Plot::new(scene.names[0].as_str(), name);
        if scene.portrait() == Portrait::NearestLines {
            let (lines, names) = (nearest(&predicted, &y), numbered("line", predicted.len()));
            let own: Vec<_> = lines.iter().enumerate().map(|(i, &j)| predicted[j][i]).collect();
            let (plot, across) = match curves.len() {
                0 => (against(name, &own), &own),
                count => (over_x.with_all((0..count).map(|j| curve(j).class(j))), &x),
            };
            plots.push(plot.with_all(by_group(&paired(across, &y), &lines, &names)));
        } else if curves.is_empty() {
            plots.extend(residuals(name, &y, &predicted[j]));
        } else {
            let band = intervals.chunks(3).nth(j).map(|columns| {
                let ends = (0..places.len()).map(|i| (places[i], columns[1][i], columns[2][i]));
                Series::band(ends).color(Color::Orange).label("95% interval for a new value")
            });
            let rows = Series::cloud(paired(&x, &y), y.len()).label("rows");
            plots.push(
                over_x.with_all(band).with(rows).with(curve(j).color(Color::Red).label("fit")),
            );
        }
    }
    Ok(plots)
}

/// The true values, and then the errors, against the predictions.
pub(crate) fn residuals(target: &str, truth: &[f64], predicted: &[f64]) -> [Plot; 2] {
    let errors: Vec<_> = truth.iter().zip(predicted).map(|(y, fit)| y - fit).collect();
    let cloud = |values: &[f64]| Series::cloud(paired(predicted, values), values.len());
    let flat = Plot::new(format!("predicted {target}"), "true value less prediction");
    [
        against(target, predicted).with(cloud(truth)),
        flat.with(Series::horizontal(0.0).color(Color::Black)).with(cloud(&errors)),
    ]
}

/// Axes for true values against predictions, with the line on which they agree.
fn against(target: &str, predicted: &[f64]) -> Plot {
    let range = extent(predicted.iter().copied());
    let diagonal = Series::line([range.start, range.end].map(|end| (end, end)));
    Plot::new(format!("predicted {target}"), target)
        .with(diagonal.color(Color::Black).thin().label("no error"))
}

/// For each row, the line that fits it best.
fn nearest(lines: &[Vec<f64>], y: &[f64]) -> Vec<usize> {
    let best = |(i, y): (usize, &f64)| {
        let error = |&line: &usize| (lines[line][i] - y).abs();
        (0..lines.len()).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(0)
    };
    y.iter().enumerate().map(best).collect()
}
