//! Weighted normal densities side by side: the classes of a classifier, or the parts of a mixture.

mod evaluator;
mod whitening;

use evaluator::Evaluator;
use faer::Mat;
use mercer_core::{Error, Result, RowMajor, Rows, check};
pub use whitening::Whitening;

use crate::parallel;
use crate::simd::{Lanes, exp_scaled};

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
