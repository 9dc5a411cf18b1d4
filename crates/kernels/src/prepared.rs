//! From tiles of distances or dot products to tiles of kernel values.

use std::ops::Range;

use mercer_core::Rows;
use mercer_linalg_utils::simd::{LANES, Lanes, exp_scaled, vectorized};
use mercer_linalg_utils::tiles::{Frame, Measure, References, Tile};

use crate::{FeatureSpace, Kernel};

/// The most that expanding a squared distance may add to the RBF kernel's relative error.
const EXPANSION_TOLERANCE: f64 = 1e-11;

/// Up to this width, differences cost next to nothing beside the exponential.
const NARROW: usize = 4;

/// Rows made ready to be one argument of a kernel.
#[derive(Clone, Debug)]
pub(crate) struct Prepared<'a> {
    pub(crate) space: &'a FeatureSpace,
    pub(crate) references: References<f64>,
}

impl<'a> Prepared<'a> {
    pub(crate) fn new(space: &'a FeatureSpace, rows: Rows<'_>) -> Self {
        let frame = Frame::at(space.origin.clone());
        let references = match space.kernel {
            Kernel::Rbf { .. } => distances_for(rows, space.gamma()),
            Kernel::Laplacian { .. } => References::new(rows, Measure::Manhattan, frame),
            _ => References::new(rows, Measure::Dot, frame),
        };
        Self { space, references }
    }

    /// Turns a tile of this range of queries into kernel values.
    pub(crate) fn finish(&self, tile: &mut Tile<f64>, queries: Rows<'_>, range: Range<usize>) {
        let gamma = self.space.gamma();
        match &self.space.kernel {
            Kernel::Linear | Kernel::Precomputed => {}
            Kernel::Rbf { .. } | Kernel::Laplacian { .. } => exp_scaled(tile.values, -gamma),
            &Kernel::Polynomial { degree, coef0, .. } => raise(tile.values, gamma, coef0, degree),
            Kernel::Custom(function) => {
                let mut query = vec![0.0; queries.width()];
                for (lane, row) in range.skip(tile.panel * LANES).take(LANES).enumerate() {
                    queries.read(row, &mut query);
                    for (reference, values) in (tile.first..).zip(tile.values.iter_mut()) {
                        values[lane] = function.0(&query, self.references.row(reference));
                    }
                }
            }
        }
    }
}

/// References for the squared distances in an RBF kernel.
pub(crate) fn distances_for(rows: Rows<'_>, gamma: f64) -> References<f64> {
    expanded(rows, gamma).unwrap_or_else(|| References::exact(rows))
}

/// References for expanded distances, if those are accurate enough for every query. With the
/// references within `R` of the origin, a query within `2R` has `‖x‖² + ‖z‖² ≤ 5R²`, and for a
/// farther one the error is a few roundings of the distance itself.
fn expanded(rows: Rows<'_>, gamma: f64) -> Option<References<f64>> {
    if rows.width() <= NARROW {
        return None;
    }
    let references = References::new(rows, Measure::Expanded, Frame::amid(rows));
    let reach = references.largest_norm();
    let error = 5.0 * Measure::expansion_error::<f64>(rows.width()) * gamma * reach;
    // Beyond this reach a dot product could overflow, and the expansion be NaN.
    (error <= EXPANSION_TOLERANCE && reach < 1e280).then_some(references)
}

fn raise(tile: &mut [Lanes<f64>], gamma: f64, coef0: f64, degree: u32) {
    vectorized(
        #[inline(always)]
        || {
            for values in tile {
                values.iter_mut().for_each(|value| *value = gamma * *value + coef0);
                let (base, mut power) = (*values, *values);
                for _ in 1..degree {
                    power.iter_mut().zip(base.iter()).for_each(|(power, base)| *power *= base);
                }
                *values = power;
            }
        },
    );
}
