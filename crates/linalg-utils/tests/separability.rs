//! The separability test, on the inputs that make such tests go wrong.

use std::f64::consts::TAU;

use mercer_core::random::stream;
use mercer_core::testing::strategies::seeded;
use mercer_linalg_utils::faer::{Mat, mat};
use mercer_linalg_utils::{Monomials, Rows, Separator};
use proptest::collection::vec;
use proptest::{prop_assert, prop_assert_eq, proptest};
use rand::RngExt;

/// The verdict, with its certificate checked.
fn separable<'a>(x: impl Into<Rows<'a>> + Copy, labels: &[bool]) -> bool {
    let Some(plane) = Separator::new(x).unwrap().hyperplane(labels).unwrap() else { return false };
    let values = plane.apply(x.into()).unwrap();
    let right = |(&value, &label): (&f64, &bool)| if label { value > 0.9 } else { value < -0.9 };
    assert!(values.col(0).iter().zip(labels).all(right), "{values:?} for {labels:?}");
    true
}

fn count<'a>(x: impl Into<Rows<'a>> + Copy) -> usize {
    let n = x.into().len();
    let labels = |code: usize| Vec::from_iter((0..n).map(|i| code >> i & 1 == 1));
    (0..1 << n).filter(|&code| separable(x, &labels(code))).count()
}

fn monomials(x: &Mat<f64>, degree: u32) -> Mat<f64> {
    Monomials::new(x.ncols(), 1..=degree).unwrap().matrix(x.into()).unwrap()
}

fn choose(n: usize, k: usize) -> usize {
    (0..k).fold(1, |product, i| product * n.saturating_sub(i) / (i + 1))
}

/// The labellings of `n` points in general position, for a model of `d` parameters.
fn cover(n: usize, d: usize) -> usize {
    2 * (0..d).map(|k| choose(n - 1, k)).sum::<usize>()
}

/// In integers. Some best normal is along, or at right angles to, a difference of two points.
fn separable_on_a_lattice(points: &[(i32, i32, bool)]) -> bool {
    let apart = |(u, v): (i32, i32)| {
        let scores = |side| points.iter().filter(move |p| p.2 == side).map(|p| u * p.0 + v * p.1);
        scores(true).min().unwrap_or(i32::MAX) > scores(false).max().unwrap_or(i32::MIN)
    };
    let differences = points.iter().flat_map(|a| points.iter().map(|b| (a.0 - b.0, a.1 - b.1)));
    differences.flat_map(|(u, v)| [(u, v), (-v, u)]).any(apart)
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn collinear_and_repeated_points_agree_with_integer_arithmetic_in_any_units(
        points in vec((-2..=2, -2..=2, proptest::bool::ANY), 1..8),
        powers in [-60..60, -60..60], offsets in [0..11, 0..11], shear in -2.0..2.0,
    ) {
        let x = Mat::from_fn(points.len(), 2, |i, j| {
            let (u, v) = (f64::from(points[i].0), f64::from(points[i].1));
            (0.1 * [u + shear * v, v][j] + 10f64.powi(offsets[j])) * 10f64.powi(powers[j])
        });
        let labels = Vec::from_iter(points.iter().map(|point| point.2));
        prop_assert_eq!(separable(&x, &labels), separable_on_a_lattice(&points));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_circle_costs_polynomials_their_extra_dimensions(
        n in 3..=9usize, degree in 1..=3u32, turn in 0..3, center in 0..3, power in -20..20,
    ) {
        let x = Mat::from_fn(n, 2, |i, j| {
            let (sin, cos) = (TAU * i as f64 / n as f64 + 0.37 * f64::from(turn)).sin_cos();
            ([cos, sin][j] + [0.0, 0.3, 50.0][center as usize]) * 10f64.powi(power)
        });
        prop_assert_eq!(count(&monomials(&x, degree)), cover(n, 2 * degree as usize + 1));
    }

    #[test]
    fn redundant_columns_add_no_labellings(n in 2..=8usize, d in 1..=4usize, seed: u64) {
        let rng = &mut stream(seed, 0);
        let x = Mat::from_fn(n, d, |_, _| rng.random_range(-1.0..1.0));
        let wider = Mat::from_fn(n, d + 3, |i, j| match j.checked_sub(d) {
            None => x[(i, j)],
            Some(0) => 7.0,
            Some(1) => 0.3 * x[(i, 0)] + 1e6,
            Some(_) => x.row(i).sum(),
        });
        prop_assert_eq!([count(&x), count(&wider)], [cover(n, d + 1); 2]);
    }

    #[test]
    fn a_thin_slanted_gap_is_found_and_an_overlap_as_thin_is_not(
        d in 2..=12usize, power in 1..=12, seed: u64,
    ) {
        // Pairs of rows straddle the hyperplane on which the columns add up to zero.
        let rng = &mut stream(seed, 0);
        let feet = Mat::from_fn(40, d - 1, |_, _| rng.random_range(-1.0..1.0));
        let x = Mat::from_fn(80, d, |i, j| match j {
            0 => [-1.0, 1.0][i % 2] * 0.1f64.powi(power) - feet.row(i / 2).sum(),
            _ => feet[(i / 2, j - 1)],
        });
        let mut labels = Vec::from_iter((0..80).map(|i| i % 2 == 1));
        prop_assert!(separable(&x, &labels));
        labels.swap(0, 1);
        prop_assert!(!separable(&x, &labels));
    }
}

#[test]
fn the_cubes_have_the_known_numbers_of_threshold_functions() {
    let cube = |d: usize| Mat::from_fn(1 << d, d, |i, j| 0.1 * (i >> j & 1) as f64 + 0.3);
    assert_eq!([1, 2, 3, 4].map(|d| count(&cube(d))), [4, 14, 104, 1882]);
}

#[test]
fn gaps_as_small_as_the_rounding_still_get_an_answer_that_holds() {
    let rng = &mut stream(1, 0);
    for _ in 0..20_000 {
        let (n, d) = (rng.random_range(2..14), rng.random_range(1..7));
        let offset = [0.0, 1.0, 1e3, 1e9, 1e14, 1e15][rng.random_range(0..6)];
        let jitter = (1.0 + offset) * 10f64.powf(rng.random_range(-17.0..-11.0));
        let x = Mat::from_fn(n, d, |_, _| {
            offset + f64::from(rng.random_range(0..3)) + jitter * rng.random::<f64>()
        });
        separable(&x, &Vec::from_iter((0..n).map(|_| rng.random())));
    }
}

#[test]
fn the_hyperplane_has_the_widest_margin() {
    let x = mat![[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [0.5, 0.5]];
    let plane = Separator::new(&x).unwrap().hyperplane(&[false, false, false, true, true]);
    let values = plane.unwrap().unwrap().apply((&x).into()).unwrap();
    assert!((values - mat![[-5.0], [-1.0], [-1.0], [3.0], [1.0]]).norm_max() < 1e-12);
}

#[test]
fn single_precision_is_judged_by_its_own_rounding() {
    let line = Mat::from_fn(6, 2, |i, j| [0.1f32, 0.7][j] * i as f32 + 0.3);
    assert_eq!(count(&line), cover(6, 2));
}

#[test]
fn large_problems_on_both_sides_of_covers_threshold_are_decided() {
    let rng = &mut stream(0, 0);
    for (n, d, expected) in
        [(150, 100, true), (260, 100, false), (10, 20_000, true), (50_000, 3, false)]
    {
        let x = Mat::from_fn(n, d, |_, _| rng.random_range(-1.0..1.0));
        assert_eq!(separable(&x, &Vec::from_iter((0..n).map(|_| rng.random()))), expected);
    }
}

#[test]
fn bad_input_is_named() {
    let message = |x: Mat<f64>, labels: &[bool]| {
        Separator::new(&x).and_then(|rows| rows.hyperplane(labels)).unwrap_err().to_string()
    };
    assert!(message(mat![[0.0], [f64::NAN]], &[true, false]).contains("row 1, column 0"));
    assert!(message(mat![[0.0], [1.0]], &[true]).contains("1 labels"));
    assert!(message(Mat::zeros(0, 2), &[]).contains("no rows"));
    assert!(message(Mat::zeros(1, 0), &[true]).contains("no columns"));
}
