//! Whether a hyperplane separates two classes.

mod basis;
mod margin;
mod number;

use margin::{Problem, Verdict};
use mercer_core::{Context, Error, Matrix, Result, RowMajor, Rows, Sample, check};
use qd::Quad;

use crate::{AffineMap, UnitBox};

/// Decides, for any labelling of some rows, whether a hyperplane strictly separates its classes.
///
/// # What is exact
///
/// Stored values are rounded. Six points of a circle are stored a little off it, and taken at their
/// word they would allow conics that no six points of a circle do. So a gap counts only if
/// rounding cannot have made it. Let `rⱼ` be `2ε` times the largest size in column `j`, with the
/// `ε` of the data's type, and `sⱼ` be `(d + 4) · 2⁻⁵²` times half the column's range.
///
/// - A hyperplane that is returned separates the classes, however each value is moved by up to `rⱼ`.
/// - If none is, then moving each value by at most `3(rⱼ + sⱼ)` makes the classes' convex hulls meet.
///
/// Each answer is checked against its own certificate, and found again in twice the precision if
/// that fails. Neither depends on the columns' units. For the same reason a column that holds
/// nothing but rounding errors, such as `sin(kπ)`, cannot be told from data.
///
/// ```
/// use mercer_linalg_utils::{Separator, faer::mat};
///
/// let corners = mat![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
/// let separator = Separator::new(&corners)?;
/// assert!(separator.hyperplane(&[false, true, true, false])?.is_none());
/// let and = separator.hyperplane(&[false, false, false, true])?.unwrap();
/// assert!((and.apply((&corners).into())?[(3, 0)] - 1.0).abs() < 1e-12);
/// # Ok::<(), mercer_linalg_utils::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Separator {
    units: UnitBox,
    scaled: RowMajor,
    slack: Vec<f64>,
}

impl Separator {
    /// Checks and scales the rows, once for all their labellings.
    pub fn new<'a>(x: impl Into<Rows<'a>>) -> Result<Self> {
        let x = x.into();
        let d = x.width();
        Sample::new(x, Context::default())?;
        check::memory("the separability test", x.len() + 8 * x.len().min(d), d)?;
        let epsilon = match x.matrix() {
            Matrix::F32(_) => f32::EPSILON.into(),
            Matrix::F64(_) => f64::EPSILON,
        };
        let mut units = UnitBox::around(x);
        let slack = |(center, radius): (&f64, &mut f64)| {
            let slack =
                2.0 * epsilon * (1.0 + center.abs() / *radius) + (d + 4) as f64 * f64::EPSILON;
            if slack < 1.0 {
                return slack;
            }
            // The column varies by no more than its rounding, so it is constant.
            *radius = 0.0;
            1.0
        };
        let slack = units.center.iter().zip(&mut units.radius).map(slack).collect();
        Ok(Self { scaled: units.scale(x), units, slack })
    }

    /// A function that is positive on the `true` rows and negative on the others, if there is one.
    ///
    /// It has the widest margin once each column is scaled to run from −1 to 1, and is about ±1 on
    /// the nearest rows. For one class it is the constant ±1.
    pub fn hyperplane(&self, labels: &[bool]) -> Result<Option<AffineMap>> {
        check::length("labels", self.scaled.len(), labels.len())?;
        let d = self.scaled.width();
        let (weights, level) = if labels.contains(&!labels[0]) {
            let problem = Problem { rows: &self.scaled, slack: &self.slack, labels };
            let verdict = problem.solve::<f64>().or_else(|| problem.solve::<Quad>());
            match verdict.ok_or(Error::Precision("the gap between the classes"))? {
                Verdict::Apart { weights, level } => (weights, level),
                Verdict::Touching => return Ok(None),
            }
        } else {
            (vec![0.0; d], if labels[0] { 1.0 } else { -1.0 })
        };
        let (origin, weights) = (vec![0.0; d], RowMajor::new(d, weights)?);
        self.units.unscale(AffineMap { origin, weights, levels: vec![level] }).map(Some)
    }

    /// The change of units.
    pub fn units(&self) -> &UnitBox {
        &self.units
    }

    /// The rows in those units.
    pub fn scaled(&self) -> &RowMajor {
        &self.scaled
    }

    /// `rⱼ + sⱼ` in those units: how far each column's values are taken to be uncertain.
    pub fn slack(&self) -> &[f64] {
        &self.slack
    }
}
