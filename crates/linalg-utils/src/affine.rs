use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use faer::Mat;
use mercer_core::{Result, RowMajor, Rows, check};

use crate::parallel;
use crate::simd::LANES;
use crate::tiles::{References, Tile};

/// Several functions `levelᵢ + weightsᵢ·(x − origin)`: a regression, a projection, or the log odds
/// of some classes. An origin amid the data keeps large offsets from costing digits.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AffineMap {
    /// The point that rows are taken from.
    pub origin: Vec<f64>,
    /// A row for each function.
    pub weights: RowMajor,
    /// Each function's value at the origin.
    pub levels: Vec<f64>,
}

impl AffineMap {
    /// Each function's value at zero.
    pub fn intercepts(&self) -> Vec<f64> {
        self.weights
            .iter()
            .zip(&self.levels)
            .map(|(weights, level)| level - crate::products::dot(weights, &self.origin))
            .collect()
    }

    /// The values, a row for each row of `x` and a column for each function.
    pub fn apply(&self, x: Rows<'_>) -> Result<Mat<f64>> {
        let directions = self.prepare(x)?;
        check::memory("the result", x.len(), self.levels.len())?;
        let suspicion = Suspicion::default();
        let values = directions.matrix(x, |tile, _| {
            suspicion.note(tile);
            for (lanes, level) in tile.values.iter_mut().zip(&self.levels[tile.first..]) {
                lanes.iter_mut().for_each(|value| *value += level);
            }
        });
        suspicion.settle(x, &self.origin)?;
        (0..values.ncols())
            .try_for_each(|j| check::no_overflow("a linear function", values.col_as_slice(j)))?;
        Ok(values)
    }

    /// For each row, the function with the greatest value; of equals, the first.
    pub fn winners(&self, x: Rows<'_>) -> Result<Vec<usize>> {
        let directions = self.prepare(x)?;
        let (mut winners, suspicion) = (vec![0; x.len()], Suspicion::default());
        let tasks = parallel::update_chunks(
            &mut winners,
            directions.queries_per_task(),
            |start, winners| {
                let (mut best, mut finite) = (vec![f64::NEG_INFINITY; winners.len()], true);
                directions.compare(x, start..start + winners.len(), &mut |tile| {
                    suspicion.note(&tile);
                    for (function, lanes) in (tile.first..).zip(tile.values.iter()) {
                        let rows = best[tile.panel * LANES..]
                            .iter_mut()
                            .zip(&mut winners[tile.panel * LANES..]);
                        for ((best, winner), value) in
                            rows.zip(lanes.map(|value| value + self.levels[function]))
                        {
                            *winner = if value > *best { function } else { *winner };
                            *best = best.max(value);
                            finite &= value.is_finite();
                        }
                    }
                });
                if finite { Ok(()) } else { Err(mercer_core::Error::Overflow("a linear function")) }
            },
        );
        suspicion.settle(x, &self.origin)?;
        tasks.into_iter().collect::<Result<()>>().map(|()| winners)
    }

    /// The values as log odds, turned into probabilities that add up to 1 in each row.
    pub fn softmax(&self, x: Rows<'_>) -> Result<Mat<f64>> {
        let mut values = self.apply(x)?;
        for mut row in values.row_iter_mut() {
            let top = row.as_ref().iter().fold(f64::NEG_INFINITY, |top, &value| value.max(top));
            row.as_mut().iter_mut().for_each(|value| *value = (*value - top).exp());
            let total = row.as_ref().sum();
            row.iter_mut().for_each(|value| *value /= total);
        }
        Ok(values)
    }

    fn prepare(&self, x: Rows<'_>) -> Result<References<f64>> {
        let sized =
            self.weights.width() == self.origin.len() && self.weights.len() == self.levels.len();
        check::intact(sized && !self.levels.is_empty(), "its coefficients are the wrong shape")?;
        check::queries(x.pick(&[]), self.origin.len())?;
        Ok(References::directions(self.weights.rows(), self.origin.clone()))
    }
}

/// Whether the rows need their values checked. Packing them gives their distances from the origin,
/// which vouch for ordinary data, so it is read only once.
#[derive(Default)]
struct Suspicion(AtomicBool);

impl Suspicion {
    const SAFE: f64 = check::LARGEST / 4.0;

    fn note(&self, tile: &Tile<f64>) {
        if !tile.norms.iter().all(|&norm| norm <= Self::SAFE * Self::SAFE) {
            self.0.store(true, Relaxed);
        }
    }

    fn settle(self, x: Rows<'_>, origin: &[f64]) -> Result<()> {
        let vouched = !self.0.into_inner() && origin.iter().all(|value| value.abs() <= Self::SAFE);
        if vouched { Ok(()) } else { check::queries(x, origin.len()) }
    }
}
