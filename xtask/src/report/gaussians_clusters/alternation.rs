use std::collections::BTreeSet;

use mercer_clustering::prelude::*;
use mercer_dimred::Pca;

use super::two_lines::picture;
use crate::report::prelude::*;

const POINTS: usize = 40;
const STARTS: usize = 200;
const NOISE: f64 = 0.4;
/// The intercept and the slope of each line.
const TRUTH: [[f64; 2]; 2] = [[0.0, 1.0], [6.0, -0.5]];

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let mut rng = stream(inputs.seed(), 1);
    let x = Mat::from_fn(POINTS, 1, |n, _| 10.0 * n as f64 / POINTS as f64);
    let noise = Normal::new(0.0, NOISE).sample(POINTS, 1, &mut rng)?;
    let target = |n: usize| TRUTH[n % 2][0] + TRUTH[n % 2][1] * x[(n, 0)] + noise[(n, 0)];
    let y = Vec::from_iter((0..POINTS).map(target));

    let mut runs = inputs.experiment(1, STARTS).run(|rng| {
        let start = Vec::from_iter((0..POINTS).map(|_| rng.random_range(0..2)));
        let trace = Trace::default();
        let context = Context::default().observer(&trace);
        let model = KLines::new(2).init_labels(&start).fit_with((&x).into(), &y[..], context)?;
        Ok((model.ending().objective, trace.into_steps()))
    })?;
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ((least, best), (_, worst)) = (&runs[0], &runs[STARTS - 1]);
    sheet.show("lucky", Share::of(runs.iter().map(|run| run.0 < 1.1 * least))?.estimate());
    sheet.show("errors", [best, worst].map(|run| Vec::from_iter(run.iter().map(|s| s.objective))));
    sheet.show("true_error", noise.squared_norm_l2());
    sheet.show("setting", json!({ "truth": TRUTH, "n": POINTS, "noise": NOISE, "starts": STARTS }));

    let mut plots = Vec::new();
    for (name, run) in [("Best", best), ("Worst", worst)] {
        for t in BTreeSet::from([0, (run.len() - 1) / 2, run.len() - 1]) {
            let lines = run[t].parameters.as_ref().map(rows).unwrap_or_default();
            let plot = picture(&x, &y, &lines, &run[t].labels, 1.8);
            plots.push(plot.title(format!("{name} run, round {}", t + 1)));
        }
    }
    sheet.figure("rounds", Figure::panels(3, plots));

    // The other reading: each cluster's line with the least perpendicular distances.
    let end = &best[best.len() - 1];
    let (mut slopes, mut vertical_error) = (Vec::new(), 0.0);
    for k in 0..2 {
        let own = Vec::from_iter((0..POINTS).filter(|&n| end.labels[n] == k));
        let pca =
            Pca::new(1).fit(&Mat::from_fn(own.len(), 2, |i, j| [x[(own[i], 0)], y[own[i]]][j]))?;
        let (mean, slope) = (pca.mean(), pca.components()[(0, 1)] / pca.components()[(0, 0)]);
        let residual = |&n: &usize| y[n] - mean[1] - slope * (x[(n, 0)] - mean[0]);
        vertical_error += own.iter().map(|n| residual(n).powi(2)).sum::<f64>();
        slopes.push(slope);
    }
    sheet.show("found", end.parameters.as_ref().map(rows));
    sheet.show("perpendicular", json!({ "slopes": slopes, "error": vertical_error }));
    Ok(())
}
