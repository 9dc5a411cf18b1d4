//! The weighted plane around one query.

use faer::Mat;
use mercer_core::{Result, Sample, Weights, check};

use mercer_linalg_utils::{Factor, Moments, Scatter, dense};

use super::bumps::Bumps;
use super::far::{Anchor, FAR};
use super::moments::Local;

/// A row this far below the last, in log weight, only matters in directions that the others leave
/// open. Any wider gap gives the same plane to rounding, so wider ones are narrowed to this.
const WIDEST_GAP: f64 = 30.0;

/// The columns that are not combinations of earlier ones over all the rows.
pub(super) fn independent_columns(sample: &Sample<'_>) -> Result<Vec<usize>> {
    let (rows, weights) = (sample.rows(), sample.weights());
    check::memory("the local moments", 64 * rows.width(), rows.width())?;
    let scatter = Scatter::of(rows, weights);
    let rounding = scatter.moments().rounding(rows);
    Ok(Factor::new(scatter.matrix().as_ref(), &rounding, 1e-4, || Scatter::root(&[rows], weights))
        .kept()
        .to_vec())
}

/// Tilts `fits` from the local means to the plane. False if the moments cannot settle its slope,
/// as happens where one row has nearly all the weight.
pub(super) fn from_moments(local: Local<'_>, columns: &[usize], fits: &mut [f64]) -> bool {
    let d = columns.len();
    let covariance = Mat::from_fn(d, d, |a, b| local.covariance(columns[a], columns[b]));
    // Covariances are differences of mean squares, and carry those squares' errors.
    let noise: Vec<f64> = columns.iter().map(|&j| 1e-3 * local.mean_square(j).sqrt()).collect();
    let factor = Factor::new(covariance.as_ref(), &noise, 1e-9, || Mat::zeros(0, d));
    let mut lever: Vec<f64> = columns.iter().map(|&j| local.offset(j)).collect();
    factor.solve(&mut lever);
    for (target, fit) in fits.iter_mut().enumerate() {
        *fit -= columns
            .iter()
            .zip(&lever)
            .map(|(&j, lever)| lever * local.covariance_with_value(j, target))
            .sum::<f64>();
    }
    factor.kept().len() == d
}

/// The careful path: weighted least squares by QR, on the rows that can matter.
pub(super) fn from_rows(
    bumps: &Bumps,
    bandwidth: f64,
    query: &[f64],
    left_out: Option<usize>,
    fits: &mut [f64],
) {
    let d = query.len();
    let mut rows = depths(bumps, bandwidth, query, left_out);
    let top = shallowest(&rows);
    let count = rows.iter().filter(|row| row.0 < top + 2.0 * WIDEST_GAP).count() + 16 * (d + 1);
    if count < rows.len() {
        rows.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
        rows.truncate(count);
    }
    rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let gaps = rows.windows(2).map(|pair| (pair[1].0 - pair[0].0).min(WIDEST_GAP));
    let weights = [0.0].into_iter().chain(gaps).scan(0.0, |depth: &mut f64, gap| {
        *depth += gap;
        Some((-*depth).exp()).filter(|&weight| weight > 1e-200)
    });
    let weights: Vec<f64> = weights.collect();
    let picked: Vec<usize> = rows.iter().take(weights.len()).map(|row| row.1).collect();

    let (all, loads, weights) = (bumps.rows.rows(), bumps.loads.rows(), Weights(Some(&weights)));
    let (x, y) = (all.pick(&picked), loads.pick(&picked).columns(1..1 + fits.len()));
    let root = Scatter::root(&[x, y], weights);
    // Infinite noise keeps the targets out of the factor, which then holds their whitened products.
    let noise: Vec<f64> = (0..root.ncols())
        .map(|j| if j < d { 1e-11 * root.col(j).norm_l2() } else { f64::INFINITY })
        .collect();
    let factor = Factor::of_root(root, &noise);
    let lever =
        dense::times(factor.whitening().subcols(0, d), &Moments::of(x, weights).mean_from(query));
    let tilts = dense::times(factor.echelon().subcols(d, fits.len()).transpose(), &lever);
    for ((fit, mean), tilt) in fits.iter_mut().zip(Moments::of(y, weights).mean()).zip(tilts) {
        *fit = mean - tilt;
    }
}

/// Minus the log of each row's weight, give or take a constant, with the row.
fn depths(
    bumps: &Bumps,
    bandwidth: f64,
    query: &[f64],
    left_out: Option<usize>,
) -> Vec<(f64, usize)> {
    let others = || (0..bumps.rows.len()).filter(|&row| Some(row) != left_out);
    let depth = |row: usize, square: f64| (square / 2.0 - bumps.loads.row(row)[0].ln(), row);
    let square = |row: usize| {
        bumps
            .rows
            .row(row)
            .iter()
            .zip(query)
            .map(|(a, b)| ((a - b) / bandwidth).powi(2))
            .sum::<f64>()
    };
    let plain = Vec::from_iter(others().map(|row| depth(row, square(row))));
    if shallowest(&plain) > FAR
        && let Some(anchor) = Anchor::among(&bumps.rows, others(), query)
    {
        let excess =
            |row: usize| anchor.excess(bumps.rows.row(row)).max(0.0) / (bandwidth * bandwidth);
        return others().map(|row| depth(row, excess(row))).collect();
    }
    plain
}

fn shallowest(rows: &[(f64, usize)]) -> f64 {
    rows.iter().fold(f64::INFINITY, |top, row| row.0.min(top))
}
