//! What many pictures are made of.

use std::ops::Range;

use mercer_core::random::stream;
use mercer_document::{Color, Marker, Point, Series};
use rand::seq::index;

/// More points than this hide each other, and only make the file larger.
pub(crate) const MOST_POINTS: usize = 2000;
const MOST_IN_LEGEND: usize = 14;

/// At most this many of the rows, at random and in their order.
pub(crate) fn sample(rows: &[usize], most: usize, seed: u64) -> Vec<usize> {
    let mut picks =
        index::sample(&mut stream(seed, 0), rows.len(), most.min(rows.len())).into_vec();
    picks.sort_unstable();
    picks.into_iter().map(|pick| rows[pick]).collect()
}

/// A series for each group that has points.
pub(crate) fn by_group(points: &[Point], groups: &[usize], names: &[String]) -> Vec<Series> {
    let mut members = vec![Vec::new(); names.len()];
    points.iter().zip(groups).for_each(|(&point, &group)| members[group].push(point));
    let drawn = members.into_iter().enumerate().filter(|(_, members)| !members.is_empty());
    let series = |(place, (group, members)): (usize, (usize, Vec<Point>))| {
        let cloud = Series::cloud(members, points.len()).class(group);
        if place < MOST_IN_LEGEND { cloud.label(&names[group]) } else { cloud }
    };
    drawn.enumerate().map(series).collect()
}

/// "cluster 0", "cluster 1" and so on.
pub(crate) fn numbered(word: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{word} {number}")).collect()
}

/// Rings around the points that are picked, if any are.
pub(super) fn rings(points: &[Point], picked: impl Fn(usize) -> bool) -> Option<Series> {
    let ringed: Vec<_> = (0..points.len()).filter(|&i| picked(i)).map(|i| points[i]).collect();
    let radius = if points.len() > 500 { 3.8 } else { 5.5 };
    (!ringed.is_empty()).then(|| Series::markers(ringed).marker(Marker::Ring).radius(radius))
}

pub(super) fn stars(points: Vec<Point>) -> Series {
    Series::markers(points).marker(Marker::Star).color(Color::Black).radius(5.0).label("centre")
}

/// From the least of the values to the greatest.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> Range<f64> {
    let (least, greatest) = mercer_linalg_utils::extent(values.into_iter());
    least..greatest
}

/// The same with a margin, which is a share of it.
pub(super) fn around(values: impl IntoIterator<Item = f64>, margin: f64) -> Range<f64> {
    let Range { start, end } = extent(values);
    let room = if start < end { margin * (end - start) } else { (0.1 * start.abs()).max(1.0) };
    start - room..end + room
}

/// Points along a range, close enough to draw a curve through.
pub(super) fn along(Range { start, end }: Range<f64>) -> Vec<f64> {
    (0..=400).map(|step| start + (end - start) * f64::from(step) / 400.0).collect()
}

pub(crate) fn paired(x: &[f64], y: &[f64]) -> Vec<Point> {
    x.iter().copied().zip(y.iter().copied()).collect()
}

/// A histogram's number of bins, by Rice's rule.
pub(crate) fn bins(rows: usize) -> u16 {
    (2.0 * (rows as f64).cbrt()).clamp(4.0, 30.0) as u16
}

/// Weights in the same proportions, with a mean of 1.
pub(crate) fn relative(weights: &[f64]) -> Vec<f64> {
    let mean = weights.iter().sum::<f64>() / weights.len() as f64;
    weights.iter().map(|weight| weight / mean).collect()
}
