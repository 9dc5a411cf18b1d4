use mercer_linalg_utils::dense::{column, row};

use crate::report::prelude::*;

/// Each row less a point.
pub(super) fn shifted(x: &Mat<f64>, origin: &[f64]) -> Mat<f64> {
    x - Mat::<f64>::ones(x.nrows(), 1) * row(origin)
}

pub(super) fn unit(vector: &[f64]) -> Vec<f64> {
    vector.iter().map(|entry| entry / column(vector).norm_l2()).collect()
}

/// The unit vector at an angle to the first axis.
pub(super) fn heading(degrees: f64) -> [f64; 2] {
    [degrees.to_radians().cos(), degrees.to_radians().sin()]
}

/// The angle of a vector's line, from 0° to 180°.
pub(super) fn angle(vector: &[f64]) -> f64 {
    vector[1].atan2(vector[0]).to_degrees().rem_euclid(180.0)
}

/// A function of direction, at every tenth of a degree.
pub(super) fn sweep(function: impl Fn(&[f64]) -> f64) -> Vec<(f64, f64)> {
    let angles = (0..=1800).map(|tenths| f64::from(tenths) / 10.0);
    angles.map(|degrees| (degrees, function(&heading(degrees)))).collect()
}

/// The part of the line `origin + t · direction` between two values of `t`.
pub(super) fn segment(origin: &[f64], direction: &[f64], ends: [f64; 2]) -> Series {
    Series::line(ends.map(|t| (origin[0] + t * direction[0], origin[1] + t * direction[1])))
}

/// The rows' projections on the line through `origin` along a unit vector, and what draws the line
/// and the way from each row to it.
pub(super) fn projection(x: &Mat<f64>, origin: &[f64], along: &[f64]) -> (Mat<f64>, Vec<Series>) {
    let t = shifted(x, origin) * column(along);
    let ends = [t.col(0).min(), t.col(0).max()].map(|end| 1.08 * end.unwrap_or_default());
    let feet = &t * row(along) + Mat::<f64>::ones(x.nrows(), 1) * row(origin);
    let line = segment(origin, along, ends);
    let ways = points(x).into_iter().zip(points(&feet));
    let drops = ways.map(|(from, to)| Series::line([from, to]).color(Color::Grey).thin());
    (feet, drops.chain([line.color(Color::Black).thin()]).collect())
}

/// Row numbers along a number line. They go above and below it in turn, to keep neighbours apart.
pub(super) fn numbers_along(values: &[f64], height: f64) -> Series {
    let mut numbered: Vec<(f64, usize)> = values.iter().copied().zip(1..).collect();
    numbered.sort_by(|a, b| a.0.total_cmp(&b.0));
    let sides = [0.27, -0.3].into_iter().cycle();
    let notes = numbered.into_iter().zip(sides);
    Series::notes(notes.map(|((at, row), side)| ((at, height + side), row.to_string()))).centered()
}
