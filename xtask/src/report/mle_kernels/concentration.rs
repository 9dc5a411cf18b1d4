use mercer_clustering::{KMeans, adjusted_rand_index};
use mercer_linalg_utils::squared_distances;

use crate::report::prelude::*;

const WIDTHS: [usize; 4] = [10, 100, 1000, 10_000];
const WIDEST: usize = WIDTHS[3];
const CLUSTERS: usize = 52;
const POINTS: usize = 4 * CLUSTERS;
const INFORMATIVE: usize = 10;
const SPREAD: f64 = 3.0;
const REPLICATES: usize = 8;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    sheet.show("widths", WIDTHS);
    sheet.show(
        "design",
        json!({
            "clusters": CLUSTERS, "points": POINTS, "informative": INFORMATIVE,
            "spread": SPREAD, "replicates": REPLICATES,
        }),
    );
    distances(inputs, sheet)?;
    recovery(inputs, sheet)
}

/// Squared distances, over their expectation 2p, in pure noise.
fn distances(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (mut variances, mut ratios, mut plots) = (Vec::new(), Vec::new(), Vec::new());
    for p in WIDTHS {
        let clouds = inputs.experiment(p, REPLICATES).run(|rng| {
            let x = Normal::STANDARD.sample(POINTS, p, rng)?;
            Ok(squared_distances(&x, &x)? / (2 * p) as f64)
        })?;
        // Pairs that share no point are independent.
        let pairs = clouds.iter().flat_map(|d| (0..POINTS / 2).map(|i| d[(2 * i, 2 * i + 1)]));
        let pairs: Vec<f64> = pairs.collect();
        variances.push(Estimate::variance(&pairs)?);
        ratios.push(Estimate::mean(&clouds.iter().map(nearest_over_farthest).collect::<Vec<_>>())?);
        let axis = Axis::linear("D² / 2p").limits(0.0..2.6);
        let plot = Plot::new(axis, "share of pairs").title(format!("p = {p}"));
        plots.push(plot.with(Series::histogram(&pairs, 0.0..2.6, 65)));
    }
    sheet.exact("distance_variance", WIDTHS.map(|p| 2.0 / p as f64));
    sheet.simulated("distance_variance_simulated", &variances);
    sheet.simulated("nearest_over_farthest", &ratios);
    sheet.figure("distances", Figure::panels(4, plots));
    Ok(())
}

/// The distance from a point to its nearest neighbour over that to its farthest, on average.
fn nearest_over_farthest(squared: &Mat<f64>) -> f64 {
    let ratio = |i: usize| {
        let others = (0..POINTS).filter(|&j| j != i).map(|j| squared[(i, j)]);
        (others.clone().fold(f64::INFINITY, f64::min) / others.fold(0.0, f64::max)).sqrt()
    };
    (0..POINTS).map(ratio).sum::<f64>() / POINTS as f64
}

/// How well k-means finds real clusters when few of the features tell them apart, and when all do.
fn recovery(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let mut plot = Plot::new(Axis::log("number of features p"), "adjusted Rand index");
    let designs = [
        ("recovery_diluted", INFORMATIVE, format!("{INFORMATIVE} informative features")),
        ("recovery_informative", WIDEST, "all features informative".into()),
    ];
    for (class, (name, informative, label)) in designs.into_iter().enumerate() {
        let score = |&p: &usize| {
            inputs.experiment(p + 1, REPLICATES).mean(|rng| {
                let signal = Normal::new(0.0, SPREAD).sample(CLUSTERS, informative.min(p), rng)?;
                let mut centers = Mat::zeros(CLUSTERS, p);
                centers.subcols_mut(0, signal.ncols()).copy_from(&signal);
                let data = Blobs::new(&centers).sample(POINTS, rng)?;
                let model = KMeans::new(CLUSTERS).restarts(1).seed(rng.random()).fit(&data.x)?;
                adjusted_rand_index(&model.predict(&data.x)?, &data.labels)
            })
        };
        let scores = WIDTHS.iter().map(score).collect::<Result<Vec<_>, _>>()?;
        plot = plot.with_all(curve_with_errors(&WIDTHS.map(|p| p as f64), &scores, class, &label));
        sheet.simulated(name, &scores);
    }
    sheet.figure("recovery", plot.with(Series::horizontal(0.0).dashed().label("chance")));
    Ok(())
}
