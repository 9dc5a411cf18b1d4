//! Weighted normal densities side by side: the classes of a classifier, or the parts of a mixture.

use std::f64::consts::TAU;
use std::ops::Range;

use faer::{Mat, MatRef};
use mercer_core::{Error, Result, RowMajor, Rows, check};

use crate::products::dot;
use crate::simd::{LANES, Lanes, Simd, Vector, WithSimd, dispatch, exp_scaled};
use crate::tiles::{Frame, Panel, References, TILE_REFERENCES};
use crate::{Factor, parallel};

/// What turns a deviation from a normal's mean into a standard normal one.
#[derive(Clone, Debug)]
pub enum Whitening {
    /// A factor for each column; 0 for one that is left out.
    Diagonal(Vec<f64>),
    /// A direction in each row, and the log of the factor by which they stretch volumes.
    Full(Mat<f64>, f64),
}

impl Whitening {
    /// From the factor of a scatter matrix, and what that is divided by to be a covariance.
    pub fn of(factor: &Factor, divisor: f64) -> Self {
        let directions = factor.whitening() * divisor.sqrt();
        let stretch =
            factor.kept().iter().enumerate().map(|(i, &j)| directions[(i, j)].abs().ln()).sum();
        Self::Full(directions, stretch)
    }

    /// From a covariance matrix, which must be symmetric and positive definite.
    pub fn of_covariance(covariance: MatRef<'_, f64>, width: usize) -> Result<Self> {
        check::length("rows in a covariance matrix", width, covariance.nrows())?;
        check::rows("a covariance matrix", covariance.into(), width)?;
        let agree = |i, j| {
            f64::abs(covariance[(i, j)] - covariance[(j, i)])
                <= 1e-10 * (covariance[(i, i)] * covariance[(j, j)]).sqrt()
        };
        let factor = Factor::new(covariance, &vec![0.0; width], 1e-2, || Mat::zeros(0, width));
        let sound = factor.kept().len() == width && (0..width).all(|j| (0..j).all(|i| agree(i, j)));
        check::require(
            sound,
            "a covariance matrix",
            "singular, indefinite or lopsided",
            "symmetric and positive definite",
        )?;
        Ok(Self::of(&factor, 1.0))
    }

    /// The directions, one to a row.
    pub fn to_matrix(&self) -> Mat<f64> {
        match self {
            Self::Diagonal(scales) => crate::dense::diagonal(scales.len(), |j| scales[j]),
            Self::Full(directions, _) => directions.clone(),
        }
    }

    fn log_peak(&self) -> f64 {
        match self {
            Self::Diagonal(scales) => scales
                .iter()
                .filter(|&&scale| scale > 0.0)
                .map(|scale| scale.ln() - TAU.ln() / 2.0)
                .sum(),
            Self::Full(directions, stretch) => stretch - directions.nrows() as f64 * TAU.ln() / 2.0,
        }
    }
}

/// Normal densities, each times a weight. All the arithmetic is in logs.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Normals {
    means: RowMajor,
    /// The log of each weighted density at its mean.
    peaks: Vec<f64>,
    diagonal: bool,
    /// Each normal's row of factors if they are diagonal, and otherwise its equally many directions.
    whitening: RowMajor,
}

impl Normals {
    /// From means in rows, and for each a weight and a whitening, all of one kind and rank.
    pub fn new(means: RowMajor, weights: &[f64], whitenings: &[&Whitening]) -> Result<Self> {
        let rows = |whitening: &&Whitening| match whitening {
            Whitening::Diagonal(scales) => scales.clone(),
            Whitening::Full(directions, _) => {
                RowMajor::copy_of(directions.into()).values().to_vec()
            }
        };
        let normals = Self {
            peaks: weights
                .iter()
                .zip(whitenings)
                .map(|(weight, whitening)| weight.ln() + whitening.log_peak())
                .collect(),
            diagonal: matches!(whitenings.first(), Some(Whitening::Diagonal(_))),
            whitening: RowMajor::new(means.width(), whitenings.iter().flat_map(rows).collect())?,
            means,
        };
        check::no_overflow("a covariance", &[&normals.peaks, normals.whitening.values()].concat())?;
        Ok(normals)
    }

    /// The means, one to a row.
    pub fn means(&self) -> &RowMajor {
        &self.means
    }

    /// Checks that rows suit these normals, and that the normals, if they were loaded, are sound.
    pub fn check(&self, x: Rows<'_>) -> Result<()> {
        let (k, rows) = (self.means.len(), self.whitening.len());
        let sized = self.peaks.len() == k
            && self.whitening.width() == self.means.width()
            && rows >= k
            && rows.is_multiple_of(k);
        check::intact(
            k > 0 && sized && (rows == k || !self.diagonal),
            "its means and covariances do not match",
        )?;
        check::queries(x, self.means.width())
    }

    /// For each checked row: the log of the sum of the weighted densities, and a column of each one's share in it.
    pub fn posteriors(&self, x: Rows<'_>) -> Result<(Vec<f64>, Mat<f64>)> {
        check::memory("the probabilities", x.len(), self.peaks.len() + 1)?;
        let mut shares = Mat::zeros(x.len(), self.peaks.len());
        let evaluator = Evaluator::new(self);
        let totals = parallel::update_rows(
            shares.as_mut(),
            evaluator.rows_per_task(),
            |start, mut shares| {
                let mut totals = Vec::with_capacity(shares.nrows());
                evaluator.each_panel(x, start..start + shares.nrows(), |rows, logs| {
                    let log_totals = normalise(logs);
                    totals.extend(&log_totals[..rows.len()]);
                    for (column, lanes) in shares
                        .as_mut()
                        .subrows_mut(rows.start - start, rows.len())
                        .col_iter_mut()
                        .zip(logs.iter())
                    {
                        column
                            .iter_mut()
                            .zip(lanes.iter())
                            .for_each(|(slot, share)| *slot = *share);
                    }
                });
                totals
            },
        )
        .concat();
        check::no_overflow("a log density", &totals)?;
        Ok((totals, shares))
    }

    /// For each checked row, the normal with the greatest weighted density; of equals, the first.
    pub fn winners(&self, x: Rows<'_>) -> Result<Vec<usize>> {
        let (evaluator, mut winners) = (Evaluator::new(self), vec![0; x.len()]);
        let finite =
            parallel::update_chunks(&mut winners, evaluator.rows_per_task(), |start, winners| {
                let mut finite = true;
                evaluator.each_panel(x, start..start + winners.len(), |rows, logs| {
                    for (lane, row) in rows.enumerate() {
                        let best = (1..logs.len()).fold(0, |best, c| {
                            std::hint::select_unpredictable(
                                logs[c][lane] > logs[best][lane],
                                c,
                                best,
                            )
                        });
                        winners[row - start] = best;
                        finite &= logs[best][lane].is_finite();
                    }
                });
                finite
            });
        if finite.contains(&false) { Err(Error::Overflow("a log density")) } else { Ok(winners) }
    }
}

/// Turns logs into shares of their sum, and gives that sum's log.
fn normalise(logs: &mut [Lanes<f64>]) -> Lanes<f64> {
    let (mut top, mut total) = (logs[0], Lanes::<f64>::default());
    let each = |lanes: &mut Lanes<f64>, other: &Lanes<f64>, apply: fn(f64, f64) -> f64| {
        lanes
            .iter_mut()
            .zip(other.iter())
            .for_each(|(value, &other)| *value = apply(*value, other));
    };
    logs.iter().for_each(|lanes| each(&mut top, lanes, |a, b| if b > a { b } else { a }));
    logs.iter_mut().for_each(|lanes| each(lanes, &top, |a, b| a - b));
    exp_scaled(logs, 1.0);
    logs.iter().for_each(|lanes| each(&mut total, lanes, |a, b| a + b));
    let unit = Lanes(total.map(f64::recip));
    logs.iter_mut().for_each(|lanes| each(lanes, &unit, |a, b| a * b));
    each(&mut top, &total, |top, total| top + total.ln());
    top
}

/// Whitens a panel for every normal at once, and takes off the whitened means.
struct Evaluator<'a> {
    normals: &'a Normals,
    directions: References<f64>,
    levels: Vec<f64>,
}

impl<'a> Evaluator<'a> {
    fn new(normals: &'a Normals) -> Self {
        let Normals { means, whitening, diagonal, .. } = normals;
        let origin =
            if *diagonal { Frame::identity(means.width()) } else { Frame::amid(means.rows()) }
                .origin;
        let offset =
            |mean: &[f64]| mean.iter().zip(&origin).map(|(mean, origin)| mean - origin).collect();
        let (offsets, rank): (Vec<Vec<f64>>, _) =
            (means.iter().map(offset).collect(), whitening.len() / means.len());
        let levels = whitening
            .iter()
            .enumerate()
            .map(|(i, direction)| dot(direction, &offsets[i / rank]))
            .collect();
        Self { normals, directions: References::directions(whitening.rows(), origin), levels }
    }

    fn rows_per_task(&self) -> usize {
        self.directions.queries_per_task()
    }

    fn each_panel(
        &self,
        x: Rows<'_>,
        range: Range<usize>,
        mut visit: impl FnMut(Range<usize>, &mut [Lanes<f64>]),
    ) {
        let Normals { means, peaks, diagonal, whitening } = self.normals;
        let (mut panel, mut logs, rank) = (
            Panel::new(&self.directions),
            vec![Lanes::default(); peaks.len()],
            whitening.len() / peaks.len(),
        );
        for start in range.clone().step_by(LANES) {
            panel.load(x, start..range.end);
            for (c, log) in logs.iter_mut().enumerate() {
                *log = Lanes([peaks[c]; LANES]);
                if *diagonal {
                    subtract_squares(log, panel.columns(), means.row(c), Some(whitening.row(c)));
                    continue;
                }
                for first in (c * rank..(c + 1) * rank).step_by(TILE_REFERENCES) {
                    let tile = panel.tile(first..((c + 1) * rank).min(first + TILE_REFERENCES)).1;
                    subtract_squares(log, tile, &self.levels[first..], None);
                }
            }
            visit(start..range.end.min(start + LANES), &mut logs);
        }
    }
}

/// Subtracts `½ Σⱼ (scaleⱼ (valueⱼ − levelⱼ))²`.
fn subtract_squares(
    log: &mut Lanes<f64>,
    values: &[Lanes<f64>],
    levels: &[f64],
    scales: Option<&[f64]>,
) {
    dispatch(Squares { log, values, levels, scales });
}

struct Squares<'a> {
    log: &'a mut Lanes<f64>,
    values: &'a [Lanes<f64>],
    levels: &'a [f64],
    scales: Option<&'a [f64]>,
}

impl WithSimd for Squares<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for lane in (0..LANES).step_by(Vector::<f64, S>::WIDTH) {
            let mut sum = Vector::splat(simd, 0.0);
            for (j, (values, &level)) in self.values.iter().zip(self.levels).enumerate() {
                let mut z = Vector::load(simd, &values[lane..]) - Vector::splat(simd, level);
                if let Some(scales) = self.scales {
                    z = z * Vector::splat(simd, scales[j]);
                }
                sum = z.mul_add(z, sum);
            }
            sum.mul_add(Vector::splat(simd, -0.5), Vector::load(simd, &self.log[lane..]))
                .store(&mut self.log[lane..]);
        }
    }
}
