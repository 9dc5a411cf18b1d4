//! Both neighbour searches against sorting every distance.

use mercer_core::testing::strategies::{matrix_pair, seeded};
use mercer_linalg_utils::faer::Mat;
use mercer_linalg_utils::simd::InstructionSet;
use mercer_linalg_utils::{Neighbor, NeighborSearch, Strategy};
use proptest::prelude::*;

fn assert_searches_are_exact(points: &Mat<f64>, queries: &Mat<f64>, k: usize) {
    let sorted = |query| {
        let distance = |row| {
            (0..points.ncols()).map(|j| (queries[(query, j)] - points[(row, j)]).powi(2)).sum()
        };
        let mut all: Vec<_> = (0..points.nrows())
            .map(|row| Neighbor { squared_distance: distance(row), row })
            .collect();
        all.sort_by(|a, b| a.squared_distance.total_cmp(&b.squared_distance));
        all.truncate(k);
        all
    };
    let expected: Vec<_> = (0..queries.nrows()).map(sorted).collect();
    for strategy in [Strategy::Tree, Strategy::Tiles] {
        assert_eq!(
            NeighborSearch::with_strategy(points.into(), strategy).nearest(queries.into(), k),
            expected,
            "{strategy:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_tree_and_the_tiles_equal_brute_force(
        (points, queries) in matrix_pair(1..=250, 1..=6),
        k in 1..40usize,
        scale in prop::sample::select(vec![1e-140, 1.0, 1e140]),
        apart in prop::sample::select(vec![0.0, 1e3, 1e9]),
        tied: bool,
    ) {
        let sets = InstructionSet::available();
        sets[k % sets.len()].choose_for_this_thread();
        let place = |m: &Mat<f64>| Mat::from_fn(m.nrows(), m.ncols(), |i, j| scale * (if tied { m[(i, j)].round() } else { m[(i, j)] } + apart * (i % 2) as f64));
        assert_searches_are_exact(&place(&points), &place(&queries), k);
    }
}

#[test]
fn searches_on_many_threads_and_from_far_away_are_exact() {
    let wave = |n, scale: &dyn Fn(usize) -> f64| {
        Mat::from_fn(n, 3, |i, j| scale(i) * (((i * 3 + j) as f64).powi(2) * 0.37).sin())
    };
    assert_searches_are_exact(
        &wave(9000, &|_| 1.0),
        &wave(300, &|i| if i % 50 == 0 { 1e100 } else { 1.3 }),
        4,
    );
}

#[test]
fn coarse_screening_loses_no_neighbor() {
    // Small whole numbers give exact distances in any order of summing, and many ties.
    let whole = |n, shift: usize, apart: f64| {
        let digit = |i: usize| ((i as f64).powi(2) * 0.37).sin().mul_add(2.0, 0.5).floor();
        Mat::from_fn(n, 37, |i, j| digit(shift + 37 * i + j) + apart * (i % 3) as f64)
    };
    for set in InstructionSet::available() {
        set.choose_for_this_thread();
        for apart in [0.0, 30.0, 3e3, 3e5] {
            assert_searches_are_exact(&whole(500, 0, apart), &whole(70, 50_000, apart), 7);
        }
    }
}
