use mercer_core::{Error, Result, Sample, check};
use mercer_linalg_utils::Moments;
use mercer_linalg_utils::products::squared_distance;

use super::bumps::Bumps;

/// The standard deviation `h` of the Gaussian bumps, the same in every column, or how to choose it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bandwidth {
    /// This one, in the data's units.
    Fixed(f64),
    /// The best for the density of normal rows: `σ (4 / (d + 2)n)^(1 / (d + 4))`, where `σ²` is the
    /// mean column variance. It oversmooths data with several modes.
    Rule,
    /// The best for the gradient of that density, which is what finds modes: `σ (4 / (d + 4)n)^(1 / (d + 6))`.
    GradientRule,
    /// The one that best predicts each row from the others: its likelihood, or its target. Above
    /// 4,096 rows, that many evenly spread ones are predicted, each from all the others.
    LeaveOneOut,
}

impl From<f64> for Bandwidth {
    fn from(bandwidth: f64) -> Self {
        Self::Fixed(bandwidth)
    }
}

const MOST_ROWS_SCORED: usize = 4096;

/// Its square and that square's reciprocal must both be ordinary numbers.
pub(super) fn check(bandwidth: f64) -> Result<()> {
    check::require(
        (1e-152..=1e152).contains(&bandwidth),
        "the bandwidth",
        format_args!("{bandwidth:?}"),
        "above 0, between 1e-152 and 1e152",
    )
}

impl Bandwidth {
    /// `losses` gives the loss of each of some rows at a bandwidth, when it is left out.
    pub(super) fn choose(
        self,
        sample: &Sample<'_>,
        bumps: &Bumps,
        losses: impl Fn(f64, &[usize]) -> Vec<f64>,
    ) -> Result<f64> {
        let d = sample.rows().width() as f64;
        let bandwidth = match self {
            Self::Fixed(bandwidth) => bandwidth,
            Self::Rule => normal_reference(sample, d)?,
            Self::GradientRule => normal_reference(sample, d + 2.0)?,
            Self::LeaveOneOut => {
                let (n, start) = (bumps.rows.len(), normal_reference(sample, d)?);
                let rows: Vec<usize> =
                    (0..n.min(MOST_ROWS_SCORED)).map(|i| i * n / n.min(MOST_ROWS_SCORED)).collect();
                let loss = |octaves: f64| {
                    let losses = rows.iter().zip(losses(start * octaves.exp2(), &rows));
                    Some(losses.map(|(&row, loss)| bumps.loads.row(row)[0] * loss).sum::<f64>())
                        .filter(|loss| !loss.is_nan())
                        .unwrap_or(f64::INFINITY)
                };
                start * least(loss, (fine_spacing(bumps) / start).log2().min(-2.0) - 3.0).exp2()
            }
        };
        check(bandwidth).map(|()| bandwidth)
    }
}

fn normal_reference(sample: &Sample<'_>, d: f64) -> Result<f64> {
    let moments = Moments::of(sample.rows(), sample.weights());
    let variance = moments.total_variance() / sample.rows().width() as f64;
    check::no_overflow("the variance", &[variance])?;
    if variance == 0.0 {
        return Err(Error::parameter(
            "the bandwidth",
            "not given",
            "given when all the rows are the same",
        ));
    }
    // Weights that add up to little, such as shares, still stand for this many rows.
    let shares =
        (0..sample.rows().len()).map(|row| (sample.weights().of(row) / moments.weight()).powi(2));
    let n = moments.weight().max(shares.sum::<f64>().recip());
    Ok(variance.sqrt() * (4.0 / ((d + 2.0) * n)).powf((d + 4.0).recip()))
}

/// The lower quartile of the distances between successive rows, which k-d order makes neighbours.
/// Far groups and outliers inflate the variance, but not this.
fn fine_spacing(bumps: &Bumps) -> f64 {
    let mut gaps: Vec<f64> = bumps
        .rows
        .iter()
        .zip(bumps.rows.iter().skip(1))
        .map(|(a, b)| squared_distance(a, b))
        .filter(|gap| *gap > 0.0)
        .collect();
    gaps.sort_unstable_by(f64::total_cmp);
    gaps.get(gaps.len() / 4).map_or(f64::INFINITY, |gap| gap.sqrt())
}

/// Where a function is least: among whole numbers down to `lowest`, going on while it still falls,
/// and then between the best one's neighbours. Of equals, the greatest.
fn least(loss: impl Fn(f64) -> f64, lowest: f64) -> f64 {
    let mut best = (4.0, loss(4.0));
    let attempt = |best: &mut (f64, f64), point: f64| {
        let value = loss(point);
        if value < best.1 - 1e-12 * value.abs() {
            *best = (point, value);
        }
    };
    for octave in (-60..4).rev().map(f64::from) {
        if octave >= lowest || best.0 <= octave + 2.0 {
            attempt(&mut best, octave);
        }
    }
    for halvings in 1..=5 {
        let (center, step) = (best.0, 0.5f64.powi(halvings));
        attempt(&mut best, center + step);
        if best.0 == center {
            attempt(&mut best, center - step);
        }
    }
    best.0
}
