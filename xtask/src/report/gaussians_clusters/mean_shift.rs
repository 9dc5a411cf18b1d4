use mercer_clustering::prelude::*;
use mercer_kernels::KdeModel;
use mercer_linalg_utils::dense::row;

use crate::report::prelude::*;

pub(super) const SIGMA: f64 = 1.0;
pub(super) const START: [f64; 2] = [4.0, 4.0];
const STEPS: usize = 100;

/// For each row, the points that plain steps lead through, itself first.
pub(super) fn paths(
    density: &KdeModel,
    starts: MatRef<'_, f64>,
    steps: usize,
) -> Result<Vec<Mat<f64>>> {
    let (n, d) = starts.shape();
    let mut rounds = vec![starts.to_owned()];
    for t in 0..steps {
        let around = density.neighborhoods(&rounds[t], false)?;
        rounds.push(&rounds[t] + Mat::from_fn(n, d, |i, j| around[i].shift[j]));
    }
    Ok((0..n).map(|i| Mat::from_fn(steps + 1, d, |t, j| rounds[t][(i, j)])).collect())
}

/// The same from one start.
pub(super) fn iterates(density: &KdeModel, start: &[f64], steps: usize) -> Result<Mat<f64>> {
    Ok(paths(density, row(start), steps)?.remove(0))
}

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let file = inputs.fixture("five-points.csv")?;
    let x = file.matrix(&["x1", "x2"])?;
    let model = MeanShift::new().bandwidth(SIGMA).fit(&x).map_err(|error| file.fault(error))?;
    let (path, climb) = (iterates(model.density(), &START, STEPS)?, model.path(&START)?);
    let (visited, limit) = (rows(&path), &rows(&climb)[climb.nrows() - 1]);
    sheet.solved("mean_shift", [&visited[1], limit]);
    sheet.show("gap", gap(&visited[STEPS], limit));

    let heights = model.density().predict(&path)?;
    let step = |t: usize| {
        let promised = (path.row(t + 1) - path.row(t)).squared_norm_l2() / (2.0 * SIGMA * SIGMA);
        let gain = heights[t + 1] - heights[t];
        json!({ "t": t, "x": visited[t], "height": heights[t], "gain": gain, "promised": promised })
    };
    sheet.show("table", [0, 1, 2, 3, 5, 8].map(step));
    sheet.show("steps", STEPS);
    sheet.show("sigma", SIGMA);
    sheet.show("n", x.nrows());
    Ok(())
}
