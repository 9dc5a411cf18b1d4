use mercer_clustering::prelude::*;
use mercer_linalg_utils::squared_distances;

use crate::report::prelude::*;

const METHODS: [&str; 3] = ["k-means", "medoids, squared", "medoids, plain"];
const HEIGHTS: [f64; 6] = [0.0, 4.0, 7.0, 10.0, 15.0, 20.0];
const PICTURED: [f64; 2] = [10.0, 17.0];
const INLIERS: usize = 80;
const OUTLIERS: usize = 5;
const REPLICATES: usize = 30;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let truth = mat![[0.0, 0.0], [7.0, 0.0]];
    let draw = |height: f64, rng: &mut Rng| -> Result<_, Error> {
        let groups = Blobs::new(&truth).sample(INLIERS, rng)?.x;
        let strays = Blobs::new(&mat![[7.0, height]]).sample(OUTLIERS, rng)?.x;
        Ok(faer::concat![[groups], [strays]])
    };
    let mut plots = Vec::new();
    for height in PICTURED {
        let x = draw(height, &mut stream(inputs.seed(), 0))?;
        for (title, centers) in METHODS.into_iter().zip(centers(&x)?) {
            let groups = Series::markers(points(&x).into_iter().take(INLIERS)).color(Color::Sky);
            let strays = Series::markers(points(&x).into_iter().skip(INLIERS)).class(4);
            let rings = Series::markers(points(&truth)).marker(Marker::Ring).color(Color::Black);
            plots.push(Plot::plane("x₁", "x₂").title(title).with_all([
                groups.radius(1.8).label("two groups"),
                strays.radius(1.8).label("outliers"),
                rings.radius(6.0).label("true centre"),
                stars(&centers).radius(3.6).label("fitted centre"),
            ]));
        }
    }
    sheet.figure("outliers", Figure::panels(3, plots));

    let mut misses: [Vec<Estimate>; 3] = Default::default();
    for height in HEIGHTS {
        let runs = inputs.experiment(0, REPLICATES).run(|rng| {
            let miss = |found: &Mat<f64>| {
                let distances = squared_distances(&truth, found)?;
                Ok(distances.row_iter().filter_map(|row| row.min()).fold(0.0, f64::max).sqrt())
            };
            centers(&draw(height, rng)?)?.iter().map(miss).collect::<Result<Vec<_>, Error>>()
        })?;
        for (i, curve) in misses.iter_mut().enumerate() {
            curve.push(Estimate::mean(&Vec::from_iter(runs.iter().map(|run| run[i])))?);
        }
    }
    let curves = (0..3).flat_map(|i| curve_with_errors(&HEIGHTS, &misses[i], i, METHODS[i]));
    let plot = Plot::new("distance of the outliers from their group", "miss of a true centre");
    sheet.figure("pull", plot.with_all(curves));
    sheet.show("misses", misses);
    sheet.show("heights", HEIGHTS);
    sheet.show("pictured", PICTURED);
    sheet.show("sizes", [INLIERS, OUTLIERS, REPLICATES]);
    Ok(())
}

/// The two centres that each method finds.
fn centers(x: &Mat<f64>) -> Result<[Mat<f64>; 3], Error> {
    let medoids = |model: KMedoidsModel| Mat::from_fn(2, 2, |k, j| x[(model.medoids()[k], j)]);
    Ok([
        KMeans::new(2).fit(x)?.centers().to_owned(),
        medoids(KMedoids::new(2).fit(x)?),
        medoids(KMedoids::new(2).metric(Metric::Euclidean).fit(x)?),
    ])
}
