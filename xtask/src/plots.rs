//! From matrices and estimates to what figures take.

use anyhow::Result;
use mercer_document::{Color, Field, Grid, Marker, Point, Series};
use mercer_linalg_utils::faer::Mat;
use mercer_simulation::Estimate;

/// The first two columns, as points.
pub(crate) fn points(x: &Mat<f64>) -> Vec<Point> {
    x.row_iter().map(|row| (row[0], row[1])).collect()
}

/// A series for each class, in its own colour and shape.
pub(crate) fn by_class(x: &Mat<f64>, labels: &[usize], names: &[&str]) -> Vec<Series> {
    let series = |(class, name): (usize, &&str)| {
        let members = points(x).into_iter().zip(labels).filter(|(_, label)| **label == class);
        Series::markers(members.map(|(point, _)| point)).class(class).label(*name)
    };
    names.iter().enumerate().map(series).collect()
}

/// Each row's number, from 1, beside its point. Rows at one place share a note.
pub(crate) fn row_numbers(x: &Mat<f64>) -> Series {
    let numbers = (1..).map(|number: usize| number.to_string());
    let places = gathered(points(x).into_iter().zip(numbers));
    Series::notes(places.into_iter().map(|(point, numbers)| (point, numbers.join(", "))))
}

/// Each key with its values, by first appearance.
pub(crate) fn gathered<K: PartialEq, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|group| group.0 == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// A grid over the rows' bounding box, widened to the left, to the right, downward and upward by
/// shares of its longer side.
pub(crate) fn grid_around(x: &Mat<f64>, room: [f64; 4]) -> Grid {
    let ends = [0, 1].map(|j| (x.col(j).min().unwrap_or(0.0), x.col(j).max().unwrap_or(0.0)));
    let side = ends.iter().map(|(low, high)| high - low).fold(0.0, f64::max);
    let [across, up] =
        [0, 1].map(|j| ends[j].0 - room[2 * j] * side..ends[j].1 + room[2 * j + 1] * side);
    Grid::new(across, up)
}

/// A function of rows, evaluated on a grid.
pub(crate) fn field(
    grid: &Grid,
    function: impl Fn(&Mat<f64>) -> Result<Vec<f64>>,
) -> Result<Field> {
    let nodes = grid.points();
    let x = Mat::from_fn(nodes.len(), 2, |i, j| if j == 0 { nodes[i].0 } else { nodes[i].1 });
    Ok(grid.field(function(&x)?)?)
}

/// Two classes' regions and their boundary, from a function that is positive in the second.
pub(crate) fn two_regions(function: &Field) -> [Series; 3] {
    [
        Series::below(function, 0.0).class(0),
        Series::above(function, 0.0).class(1),
        Series::contours(function, &[0.0]).thin().label("boundary"),
    ]
}

/// Simulated values at each `x`, with bars of two standard errors each way.
pub(crate) fn with_errors(x: impl IntoIterator<Item = f64>, estimates: &[Estimate]) -> Series {
    let bar = |(x, estimate): (f64, &Estimate)| (x, estimate.value, 2.0 * estimate.standard_error);
    Series::error_bars(x.into_iter().zip(estimates).map(bar))
}

/// The same, joined by a line, in the look of one class.
pub(crate) fn curve_with_errors(
    x: &[f64],
    estimates: &[Estimate],
    class: usize,
    label: &str,
) -> [Series; 2] {
    let path = Series::path(x.iter().zip(estimates).map(|(&x, estimate)| (x, estimate.value)));
    [path.class(class).label(label), with_errors(x.iter().copied(), estimates).class(class)]
}

pub(crate) fn stars(centers: &Mat<f64>) -> Series {
    let series = Series::markers(points(centers)).label("centre");
    series.marker(Marker::Star).color(Color::Black).radius(4.5)
}
