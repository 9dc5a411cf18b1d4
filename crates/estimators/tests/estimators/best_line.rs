use mercer_core::testing::strategies::seeded;
use mercer_estimators::prelude::*;
use proptest::collection::vec;
use proptest::{prop_assert_eq, proptest};

use crate::uniform;

/// A place, a label and a weight.
type Point = (i64, i64, bool, u8);

/// In integers, over every threshold along every normal a hair to either side of a critical one.
fn brute_force(points: &[Point]) -> f64 {
    let differences = points.iter().flat_map(|a| points.iter().map(|b| (a.0 - b.0, a.1 - b.1)));
    let normals = differences
        .flat_map(|(u, v)| [1, -1].map(|hair| (hair * u - 100_000 * v, hair * v + 100_000 * u)));
    let errors = normals.flat_map(|(u, v)| {
        let score = move |point: &Point| u * point.0 + v * point.1;
        points.iter().map(score).chain([i64::MIN]).map(move |threshold| {
            let wrong = points.iter().filter(|point| (score(point) > threshold) != point.2);
            wrong.map(|point| u32::from(point.3)).sum::<u32>()
        })
    });
    errors.min().unwrap().into()
}

fn least_error(points: &[Point], place: impl Fn(f64, usize) -> f64) -> f64 {
    let x = Mat::from_fn(points.len(), 2, |i, j| place([points[i].0, points[i].1][j] as f64, j));
    let (y, weights): (Vec<bool>, Vec<f64>) = points.iter().map(|p| (p.2, f64::from(p.3))).unzip();
    let predicted = BestLine.fit_weighted(&x, &y, &weights).unwrap().predict(&x).unwrap();
    (0..y.len()).filter(|&i| predicted[i] != y[i]).map(|i| weights[i]).sum()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_line_equals_brute_force_on_collinear_and_repeated_points_in_any_units(
        points in vec((-2..=2i64, -2..=2i64, proptest::bool::ANY, 1..4u8), 1..16),
        powers in [-30..30, -30..30], offsets in [0..10, 0..10],
    ) {
        let place = |value, j: usize| (0.1 * value + 10f64.powi(offsets[j])) * 10f64.powi(powers[j]);
        prop_assert_eq!(least_error(&points, place), brute_force(&points));
    }

    #[test]
    fn the_line_equals_brute_force_on_scattered_points(
        points in vec((-50..=50i64, -50..=50i64, proptest::bool::ANY, 1..2u8), 1..20),
    ) {
        prop_assert_eq!(least_error(&points, |value, _| value), brute_force(&points));
    }

    #[test]
    fn points_that_differ_only_by_rounding_count_as_one(
        points in vec((0..=3i64, 0..=2i64, proptest::bool::ANY, 1..4u8), 2..16),
    ) {
        let points = [&points[..], &[(0, 0, true, 1), (3, 2, false, 1)]].concat();
        let calls = std::cell::Cell::new(0.0);
        let jittered = |value: f64, _| (value + 1.0) * (1.0 + f64::EPSILON * (calls.replace(calls.get() + 1.0) % 3.0 - 1.0) / 2.0);
        prop_assert_eq!(least_error(&points, jittered), brute_force(&points));
    }
}

#[test]
fn a_heavy_row_does_not_hide_the_light_ones() {
    let x = Mat::from_fn(5, 2, |i, _| i as f64);
    let line = BestLine.fit_weighted(&x, &[0, 0, 1, 0, 1], &[1e30, 1.0, 3.0, 2.0, 1.0]).unwrap();
    assert_eq!(line.predict(&x).unwrap(), [0, 0, 1, 1, 1]);
}

#[test]
fn what_it_cannot_fit_is_refused() {
    let message = |n, d, classes: usize| {
        let y = Vec::from_iter((0..n).map(|i| i % classes));
        BestLine.fit(&uniform(n, d, 0), &y).unwrap_err().to_string()
    };
    assert!(message(9, 3, 2).contains("3 columns"));
    assert!(message(9, 2, 3).contains("classes is 3"));
    assert!(message(10_001, 2, 2).contains("at most 10000"));
    assert!(BestLine.fit(&mat![[0.0, f64::NAN]], &[1]).is_err());
}
