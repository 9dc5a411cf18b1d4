//! Dissimilarities between rows, a tile at a time.

use std::ops::Range;

use mercer_core::{Error, Result, Rows, Sample, check};
use mercer_linalg_utils::simd::{LANES, Lanes, vectorized};
use mercer_linalg_utils::tiles::{Frame, Measure, References, TILE_REFERENCES};

/// How unlike two rows are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Metric {
    /// `‖x − z‖²`.
    #[default]
    SquaredEuclidean,
    /// `‖x − z‖`.
    Euclidean,
    /// `‖x − z‖₁`.
    Manhattan,
    /// The data is itself a matrix of dissimilarities, with a column for each training row. None is
    /// negative, and a row's from itself is 0.
    Precomputed,
}

impl Metric {
    /// Rows prepared for this metric, which is not [`Self::Precomputed`].
    pub(crate) fn references(self, rows: Rows<'_>) -> References<f64> {
        let measure = if self == Self::Manhattan { Measure::Manhattan } else { Measure::Squared };
        References::new(rows, measure, Frame::identity(rows.width()))
    }

    /// Turns a tile of those references into dissimilarities.
    pub(crate) fn finish(self, tile: &mut [Lanes<f64>]) {
        if self == Self::Euclidean {
            vectorized(
                #[inline(always)]
                || {
                    for lanes in tile {
                        for value in lanes.iter_mut() {
                            *value = value.sqrt();
                        }
                    }
                },
            );
        }
    }
}

/// The dissimilarities among a sample's rows, of which no matrix is held unless one was given.
pub(crate) struct Dissimilarities<'a> {
    metric: Metric,
    sample: &'a Sample<'a>,
    references: Option<References<f64>>,
}

impl<'a> Dissimilarities<'a> {
    /// `given` is the number of rows that the sample was made from.
    pub(crate) fn new(metric: Metric, sample: &'a Sample<'a>, given: usize) -> Result<Self> {
        let rows = sample.rows();
        if metric == Metric::Precomputed {
            check::length("columns of dissimilarities", given, rows.width())?;
            for i in 0..rows.len() {
                let (row, mut least) = (sample.given_index(i), 0.0);
                rows.zip(i, 0.., |_, value| least = value.min(least));
                if least < 0.0 || rows.value(i, row) != 0.0 {
                    let (what, value) = if least < 0.0 {
                        ("least dissimilarity", least)
                    } else {
                        ("diagonal entry", rows.value(i, row))
                    };
                    return Err(Error::Entry {
                        what,
                        row,
                        value: value.to_string(),
                        requirement: "0",
                    });
                }
            }
        }
        Ok(Self {
            metric,
            sample,
            references: (metric != Metric::Precomputed).then(|| metric.references(rows)),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.sample.rows().len()
    }

    /// About the multiply-adds in one dissimilarity and its use.
    pub(crate) fn cost(&self) -> usize {
        16 + self.references.as_ref().map_or(0, |references| 2 * references.frame().width())
    }

    /// On this thread, hands over tiles with a lane for each of at most [`LANES`] `others`, and an
    /// entry for each row, from the one given on.
    pub(crate) fn tiles(&self, others: Range<usize>, visit: &mut dyn FnMut(usize, &[Lanes<f64>])) {
        let rows = self.sample.rows();
        if let Some(references) = &self.references {
            return references.compare(rows, others, &mut |tile| {
                self.metric.finish(tile.values);
                visit(tile.first, tile.values);
            });
        }
        let columns: [usize; LANES] = std::array::from_fn(|lane| {
            self.sample.given_index((others.start + lane).min(others.end - 1))
        });
        let mut tile = [Lanes::default(); TILE_REFERENCES];
        for first in (0..rows.len()).step_by(TILE_REFERENCES) {
            let tile = &mut tile[..TILE_REFERENCES.min(rows.len() - first)];
            (first..).zip(tile.iter_mut()).for_each(|(row, lanes)| {
                *lanes = Lanes(columns.map(|column| rows.value(row, column)))
            });
            visit(first, tile);
        }
    }

    /// Writes some rows' dissimilarities from `others[s]` to `out[s]`.
    pub(crate) fn store(&self, some: &[usize], others: &[usize], out: &mut [&mut [f64]]) {
        let rows = self.sample.rows();
        if self.references.is_some() {
            return self.metric.references(rows.pick(others)).store(
                rows.pick(some),
                |tile, _| self.metric.finish(tile.values),
                out,
            );
        }
        for (&other, column) in others.iter().zip(out) {
            column
                .iter_mut()
                .zip(some)
                .for_each(|(slot, &row)| *slot = rows.value(row, self.sample.given_index(other)));
        }
    }
}
