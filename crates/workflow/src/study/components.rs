//! The principal components of the standardised features.

use mercer_core::{Context, Error, Fit, Result, Transform};
use mercer_dimred::Pca;
use mercer_document::notation::readable;
use mercer_document::{Figure, Plot, Point, Series};
use mercer_simulation::quantile;
use mercer_tables::Coding;
use serde::Serialize;

use super::Figures;
use super::cells::{descending, pick};
use super::goal::Goal;
use super::scaled::affordable;
use super::subject::Subject;
use crate::picture::marks::{MOST_POINTS, by_group, sample};
use crate::picture::projection::{component, scree};
use crate::picture::view::plane;

const MOST_ROWS: usize = 20_000;
const MOST_COMPONENTS: usize = 10;

#[derive(Serialize)]
pub(super) struct Components {
    rows: usize,
    drawn_rows: usize,
    features: usize,
    numbers_only: bool,
    shares: Vec<f64>,
    /// How many hold 90% of the variance, if those in `shares` do.
    needed: Option<usize>,
    /// For the first two, the features that weigh most.
    loadings: Vec<Vec<Loading>>,
}

#[derive(Serialize)]
struct Loading {
    feature: String,
    weight: f64,
}

pub(super) fn work(subject: &Subject<'_>, figures: &mut Figures) -> Result<Components> {
    let (data, seed) = (subject.measurements(2), subject.study.seed);
    let rows = sample(&subject.rows, affordable(MOST_ROWS, subject.width(&data)?), seed);
    let scaled = subject.scaled(&data, &rows, Coding::Full)?;
    let names = scaled.steps.names()?;
    let count = MOST_COMPONENTS.min(names.len()).min(rows.len() - 1);
    if count < 2 {
        return Err(Error::Input("they need at least two features and three rows".into()));
    }
    let context = Context::default().weights(&scaled.weights);
    let pca = Pca::new(count).fit_with((&scaled.x).into(), &(), context)?;
    let shares = pca.explained_variance_ratio();
    if !shares.iter().all(|share| share.is_finite()) {
        return Err(Error::Input("the rows do not vary".into()));
    }

    let drawn = sample(&Vec::from_iter(0..rows.len()), MOST_POINTS, seed);
    let points = pick(&plane(&pca.transform(&scaled.x)?), &drawn);
    let series = match &subject.goal {
        Some(goal) => by_target(&points, goal, &pick(&goal.y, &pick(&rows, &drawn)))?,
        None => vec![Series::cloud(points, drawn.len())],
    };
    let scores = Plot::new(component(0, &shares), component(1, &shares)).with_all(series);
    figures.insert("principal-components", Figure::panels(2, [scores, scree(&shares)]));

    let heaviest = |weights: Vec<f64>| {
        let order = descending(&Vec::from_iter(weights.iter().map(|weight| weight.abs())));
        let heavy =
            order.iter().take(4).filter(|&&j| weights[j].abs() >= 0.6 * weights[order[0]].abs());
        heavy.map(|&j| Loading { feature: names[j].clone(), weight: weights[j] }).collect()
    };
    Ok(Components {
        rows: rows.len(),
        drawn_rows: drawn.len(),
        features: names.len(),
        numbers_only: data.features.len() < subject.data.features.len(),
        needed: (1..=count).find(|&count| shares[..count].iter().sum::<f64>() >= 0.9),
        loadings: crate::facts::rows(pca.components().subrows(0, 2))
            .into_iter()
            .map(heaviest)
            .collect(),
        shares,
    })
}

/// The points by class, or by the low, middle and high values of a quantity.
fn by_target(points: &[Point], goal: &Goal, y: &[f64]) -> Result<Vec<Series>> {
    if goal.classifies() {
        return Ok(by_group(points, &Vec::from_iter(y.iter().map(|&y| y as usize)), &goal.classes));
    }
    let cuts = [quantile(y, 1.0 / 3.0)?, quantile(y, 2.0 / 3.0)?];
    let ([low, high], name) = (cuts.map(|cut| readable(cut, 3)), &goal.name);
    let names = [
        format!("{name} up to {low}"),
        format!("over {low}, up to {high}"),
        format!("over {high}"),
    ];
    let thirds: Vec<_> = y.iter().map(|y| cuts.iter().filter(|&cut| y > cut).count()).collect();
    Ok(by_group(points, &thirds, &names))
}
