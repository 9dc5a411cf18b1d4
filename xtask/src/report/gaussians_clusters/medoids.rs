use mercer_clustering::prelude::*;
use mercer_linalg_utils::squared_distances;

use crate::report::prelude::*;

/// Trying every pair costs N³ operations.
const MOST_TO_SEARCH: usize = 200;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let file = inputs.fixture("five-points.csv")?;
    let x = file.matrix(&["x1", "x2"])?;
    let model = KMedoids::new(2).fit(&x).map_err(|error| file.fault(error))?;
    let (n, medoids, labels) = (x.nrows(), model.medoids(), model.predict(&x)?);
    sheet.exact("medoid_optimum", model.inertia());
    sheet.show("medoids", [medoids[0] + 1, medoids[1] + 1]);
    sheet.show("points", rows(&x));
    let kmeans = KMeans::new(2).fit(&x)?;
    sheet.exact("kmeans_optimum", kmeans.inertia());

    let (distances, mut pairs) = (squared_distances(&x, &x)?, Vec::new());
    for a in (0..n).filter(|_| n <= MOST_TO_SEARCH) {
        for b in a + 1..n {
            let error: f64 = distances.row_iter().map(|row| row[a].min(row[b])).sum();
            pairs.push(json!({ "rows": [a + 1, b + 1], "error": error }));
        }
    }
    sheet.show("pairs", pairs);

    // Both sides of the identity, for the cluster of the first point and each candidate.
    let members = Vec::from_iter((0..n).filter(|&i| labels[i] == labels[0]));
    let cluster = Mat::from_fn(members.len(), 2, |i, j| x[(members[i], j)]);
    let mean = KMeans::new(1).fit(&cluster)?;
    let to_mean = squared_distances(&x, mean.centers())?;
    let candidate = |c: usize| {
        let direct: f64 = members.iter().map(|&i| distances[(i, c)]).sum();
        [to_mean[(c, 0)], mean.inertia() + members.len() as f64 * to_mean[(c, 0)], direct]
    };
    sheet.show("candidates", Vec::from_iter((0..n).map(candidate)));
    sheet.show("mean", &rows(&mean.centers().to_owned())[0]);

    let grid = grid_around(&x, [0.2; 4]);
    let panel = |title, centers: Mat<f64>, labels: &[usize], marks: Series| -> Result<Plot> {
        let nearer = field(&grid, |z| Ok(second_is_nearer(squared_distances(z, &centers)?)))?;
        let dots = by_class(&x, labels, &["cluster 1", "cluster 2"]);
        let plot = Plot::plane("x₁", "x₂").title(title).with_all(two_regions(&nearer));
        Ok(plot.with_all(dots.into_iter().map(|dots| dots.radius(3.6))).with(marks))
    };
    let chosen = Mat::from_fn(2, 2, |k, j| x[(medoids[k], j)]);
    let rings = Series::markers(points(&chosen)).marker(Marker::Ring).color(Color::Black);
    let (means, own) = (kmeans.centers().to_owned(), kmeans.predict(&x)?);
    // Number the means so that the first point has one colour in both panels.
    let swap = own[0] ^ labels[0];
    let means = Mat::from_fn(2, 2, |k, j| means[(k ^ swap, j)]);
    let own = Vec::from_iter(own.iter().map(|label| label ^ swap));
    let plots = [
        panel("k-medoids", chosen, &labels, rings.radius(7.0).label("medoid"))?
            .with(row_numbers(&x)),
        panel("k-means", means.clone(), &own, stars(&means))?,
    ];
    sheet.figure("medoids-and-means", Figure::panels(2, plots));
    Ok(())
}
