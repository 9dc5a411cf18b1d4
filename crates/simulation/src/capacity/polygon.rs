use std::f64::consts::FRAC_PI_2;

use faer::Mat;
use mercer_core::{Result, check};

/// The vertices of a regular polygon on the unit circle, anticlockwise from `(1, 0)`.
///
/// A vertex on an axis is exactly on it. Otherwise a feature such as `x₁x₂` could be all rounding
/// errors, which look like data.
pub fn regular_polygon(vertices: usize) -> Result<Mat<f64>> {
    check::at_least("the number of vertices", vertices, 1)?;
    check::memory("the polygon", vertices, 2)?;
    Ok(Mat::from_fn(vertices, 2, |k, j| {
        let (quarters, rest) = (4 * k / vertices, 4 * k % vertices);
        let (sin, cos) = (FRAC_PI_2 * rest as f64 / vertices as f64).sin_cos();
        [[cos, sin], [-sin, cos], [-cos, -sin], [sin, -cos]][quarters][j]
    }))
}
