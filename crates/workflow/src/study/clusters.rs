//! A study without a target: k-means for each k, and what its best clusters are.

use mercer_clustering::adjusted_rand_index;
use mercer_core::{Context, Error, Fit, Result, Transform};
use mercer_dimred::Pca;
use mercer_document::{Axis, Color, Figure, Marker, Plot, Series};
use mercer_tables::{Coding, Selection};
use serde::Serialize;
use serde_json::Value;

use super::bundles::Bundles;
use super::cells::{Cells, descending, pick, totals};
use super::prediction::enough;
use super::scaled::affordable;
use super::separation::{Cloud, RESAMPLES, Separation};
use super::subject::Subject;
use super::{Figures, Watcher, command};
use crate::picture::marks::{MOST_POINTS, extent, sample};
use crate::picture::scene::columns;
use crate::{Dataset, Estimator, Pipeline, Question};

const MOST_CLUSTERS: usize = 10;
const COMPARED: usize = 3000;
const MOST_FEATURES_LISTED: usize = 12;

#[derive(Serialize)]
pub(super) struct Clustering {
    repeated_rows: usize,
    compared_rows: usize,
    drawn_rows: usize,
    features: usize,
    resamples: usize,
    candidates: Vec<Separation>,
    best: Separation,
    /// Each cluster's share of all the rows.
    shares: Vec<f64>,
    /// The features on which the clusters differ most.
    means: Vec<Means>,
    /// The columns of categories that took no part, the most like the clusters first.
    set_aside: Vec<Agreement>,
    #[serde(skip)]
    pub(super) command: String,
}

#[derive(Clone, Serialize)]
struct Means {
    feature: String,
    values: Vec<f64>,
}

#[derive(Serialize)]
struct Agreement {
    column: String,
    adjusted_rand: f64,
}

pub(super) fn work(
    subject: &Subject<'_>,
    watcher: &dyn Watcher,
    figures: &mut Figures,
) -> Result<Clustering> {
    let (data, seed) = (subject.measurements(1), subject.study.seed);
    let (bundles, repeated_rows) = Bundles::of(&subject.data, &subject.rows)?;
    enough(bundles.len())?;
    if data.features.iter().all(|column| data.categorical.contains(column)) {
        let reason = "every column holds categories, and k-means would only find those again";
        return Err(Error::Input(reason.into()));
    }
    let features = subject.width(&data)?;
    let compared = sample(&subject.rows, affordable(COMPARED, features), seed);
    let candidates = compare(subject, &data, &compared, watcher)?;
    let rank = |a: &&Separation, b: &&Separation| {
        a.verdict.cmp(&b.verdict).then(a.silhouette.total_cmp(&b.silhouette))
    };
    let best = candidates.iter().max_by(rank).cloned();
    let best = best.ok_or_else(|| Error::Input("the rows do not differ enough".into()))?;
    figures.insert("silhouettes-and-stability", figure(&candidates));

    watcher.stage("clustering all the rows", 1);
    let flags = [("k", best.k as f64)];
    let estimator = Estimator::parse("kmeans", command::settings(&flags), seed)?;
    let model = Pipeline::fit(&estimator, subject.preparation(&data), &data)?;
    let rows = Selection::Only(subject.rows.clone());
    let labels =
        columns(model.predict_rows(data.table, rows, Question::Prediction, None)?.values).concat();
    let sizes = totals(&labels, &subject.weights_of(&subject.rows), best.k);
    figures.insert("clusters", model.figure(&data, seed)?);
    Ok(Clustering {
        repeated_rows,
        compared_rows: compared.len(),
        drawn_rows: subject.rows.len().min(MOST_POINTS),
        features,
        resamples: RESAMPLES,
        shares: sizes.iter().map(|size| size / sizes.iter().sum::<f64>()).collect(),
        means: means(&model)?,
        set_aside: agreements(subject, &data, &labels)?,
        command: command::line(subject, &data, "kmeans", &flags),
        candidates,
        best,
    })
}

/// Each k for which there are enough different rows.
fn compare(
    subject: &Subject<'_>,
    data: &Dataset<'_>,
    rows: &[usize],
    watcher: &dyn Watcher,
) -> Result<Vec<Separation>> {
    let scaled = subject.scaled(data, rows, Coding::Full)?;
    let context = Context::default().weights(&scaled.weights);
    // Turning the rows changes no distance, and leaves wide ones no more features than rows.
    let axes = Pca::all().fit_with((&scaled.x).into(), &(), context)?;
    let (x, variances) = (axes.transform(&scaled.x)?, axes.explained_variance().to_vec());
    let cloud = Cloud { x, variances, weights: scaled.weights, seed: subject.study.seed };
    // Clusters that are only copies of a row or two would pass every test.
    let different = rows.len() - Bundles::of(data, rows)?.1;
    let counts = 2..=MOST_CLUSTERS.min(different / 4);
    watcher.stage("comparing numbers of clusters", counts.clone().count());
    Ok(counts.map(|k| cloud.separation(k)).inspect(|_| watcher.advance()).flatten().collect())
}

fn means(model: &Pipeline) -> Result<Vec<Means>> {
    let centers = Value::from(model.facts()?)["centers"].take();
    let centers: Vec<Vec<f64>> =
        serde_json::from_value(centers).map_err(|_| Error::Empty("centres"))?;
    let of_feature = |(j, feature): (usize, String)| Means {
        feature,
        values: centers.iter().map(|center: &Vec<f64>| center[j]).collect(),
    };
    let means: Vec<_> = model.steps.names()?.into_iter().enumerate().map(of_feature).collect();
    let ranges = means.iter().map(|means| extent(means.values.iter().copied()));
    let lengths: Vec<_> = ranges.map(|range| range.end - range.start).collect();
    let order = descending(&model.steps.units().linear(&lengths, 0.0).0);
    Ok(pick(&means, &order[..order.len().min(MOST_FEATURES_LISTED)]))
}

fn agreements(subject: &Subject<'_>, used: &Dataset<'_>, labels: &[f64]) -> Result<Vec<Agreement>> {
    let (data, mut agreements) = (&subject.data, Vec::new());
    if used.features.len() < data.features.len() {
        for &column in data.features.iter().filter(|column| data.categorical.contains(column)) {
            let keys = Vec::from_iter(Cells::of(data, column, &subject.rows)?.keys());
            let adjusted_rand = adjusted_rand_index(&keys, labels)?;
            agreements.push(Agreement { column: column.name().into(), adjusted_rand });
        }
    }
    agreements.sort_by(|a, b| b.adjusted_rand.total_cmp(&a.adjusted_rand));
    Ok(agreements)
}

fn figure(candidates: &[Separation]) -> Figure {
    let path = |value: fn(&Separation) -> f64| {
        Series::path(candidates.iter().map(|one| (one.k as f64, value(one))))
    };
    let plot = |label: &str| {
        Plot::new(Axis::counts("number of clusters"), label).with(Series::horizontal(0.0))
    };
    let reference = path(|one| one.reference).color(Color::Grey).marker(Marker::Square).dashed();
    let silhouettes = plot("mean silhouette")
        .with(path(|one| one.silhouette).label("this data"))
        .with(reference.label("evenly spread rows"));
    Figure::panels(
        2,
        [
            silhouettes,
            plot("stability").with(Series::horizontal(1.0)).with(path(|one| one.stability)),
        ],
    )
}
