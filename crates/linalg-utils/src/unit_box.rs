use mercer_core::{Result, RowMajor, Rows, check};

use crate::AffineMap;
use crate::products::dot;

/// The change of origin and units that makes each column run from −1 to 1. It depends neither on
/// the rows' order nor on how often each occurs.
///
/// ```
/// use mercer_linalg_utils::{UnitBox, faer::mat};
///
/// let x = mat![[10.0, 7.0], [14.0, 7.0]];
/// assert_eq!(UnitBox::around((&x).into()).scale((&x).into()).values(), [-1.0, 0.0, 1.0, 0.0]);
/// ```
#[derive(Clone, Debug)]
pub struct UnitBox {
    /// The middle of each column's range.
    pub center: Vec<f64>,
    /// Half of each column's range.
    pub radius: Vec<f64>,
}

impl UnitBox {
    /// The box around one or more checked rows.
    pub fn around(rows: Rows<'_>) -> Self {
        let mut ends = vec![(f64::INFINITY, f64::NEG_INFINITY); rows.width()];
        for row in 0..rows.len() {
            rows.zip(row, &mut ends, |ends, value| *ends = (value.min(ends.0), value.max(ends.1)));
        }
        let (center, radius) =
            ends.into_iter().map(|(low, high)| ((low + high) / 2.0, (high - low) / 2.0)).unzip();
        Self { center, radius }
    }

    /// The rows in the new units, with 0 in a constant column.
    pub fn scale(&self, rows: Rows<'_>) -> RowMajor {
        let mut scaled = RowMajor::copy_of(rows);
        for row in scaled.iter_mut() {
            for ((value, center), &radius) in row.iter_mut().zip(&self.center).zip(&self.radius) {
                *value = per_radius(*value - center, radius);
            }
        }
        scaled
    }

    /// Functions of scaled rows, as functions of the rows themselves.
    pub fn unscale(&self, functions: AffineMap) -> Result<AffineMap> {
        let AffineMap { origin, mut weights, mut levels } = functions;
        for (weights, level) in weights.iter_mut().zip(&mut levels) {
            *level -= dot(weights, &origin);
            weights
                .iter_mut()
                .zip(&self.radius)
                .for_each(|(w, &radius)| *w = per_radius(*w, radius));
        }
        check::no_overflow("a coefficient", weights.values())?;
        Ok(AffineMap { origin: self.center.clone(), weights, levels })
    }
}

fn per_radius(value: f64, radius: f64) -> f64 {
    if radius > 0.0 { value / radius } else { 0.0 }
}
