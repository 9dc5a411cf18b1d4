//! The vector paths against the plain formulas, on every instruction set that this machine has.

use mercer_core::testing::strategies::{matrix, matrix_pair, seeded};
use mercer_linalg_utils::faer::{Mat, mat};
use mercer_linalg_utils::products::{combine, project, projected_norms};
use mercer_linalg_utils::simd::{Float, InstructionSet, LANES, Lanes, exp_scaled};
use mercer_linalg_utils::tiles::{Frame, Measure, References};
use mercer_linalg_utils::{NearestCenter, Rows, squared_distances};
use proptest::prelude::*;

const MEASURES: [Measure; 4] =
    [Measure::Dot, Measure::Expanded, Measure::Squared, Measure::Manhattan];

fn naive(measure: Measure, x: &[f64], z: &[f64]) -> f64 {
    let term = |(x, z): (&f64, &f64)| match measure {
        Measure::Dot => x * z,
        Measure::Expanded | Measure::Coarse | Measure::Squared => (x - z) * (x - z),
        Measure::Manhattan => (x - z).abs(),
    };
    x.iter().zip(z).map(term).sum()
}

fn on_each_instruction_set(test: impl Fn()) {
    for set in InstructionSet::available() {
        set.choose_for_this_thread();
        test();
    }
}

/// Every pair must be seen exactly once, within the documented error.
fn assert_tiles_are_naive<P: Float>(measure: Measure, x: Rows<'_>, z: Rows<'_>) {
    let mut seen = vec![0; x.len() * z.len()];
    let references = References::<P>::new(z, measure, Frame::identity(z.width()));
    references.compare(x, 0..x.len(), &mut |tile| {
        for (j, lanes) in (tile.first..).zip(tile.values.iter()) {
            for (i, &value) in (tile.panel * LANES..x.len()).zip(lanes.iter()) {
                let (a, b) = (x.row(i), z.row(j));
                let size = 1.0 + naive(Measure::Dot, &a, &a) + naive(Measure::Dot, &b, &b);
                let error = (value.into() - naive(measure, &a, &b)).abs();
                assert!(error <= size * references.error(), "{measure:?} at {i}, {j}");
                seen[i * z.len() + j] += 1;
            }
        }
    });
    assert!(seen.iter().all(|&count| count == 1));
}

fn assert_nearest_is_naive(x: Rows<'_>, centers: Rows<'_>) {
    let found = NearestCenter::new(centers).find(x, 0..x.len());
    for i in 0..x.len() {
        let distance = |c| naive(Measure::Squared, &x.row(i), &centers.row(c)).sqrt();
        let mut order: Vec<usize> = (0..centers.len()).collect();
        order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        assert_eq!(found.labels[i] as usize, order[0], "row {i}");
        if let Some(&second) = order.get(1) {
            assert!(
                found.leads[i] <= distance(second) - distance(order[0]),
                "row {i} claims too much"
            );
        }
    }
}

#[test]
fn tiles_equal_the_naive_formula_at_every_ragged_size() {
    let wave =
        |n, d, phase: f64| Mat::from_fn(n, d, |i, j| (phase * (i * 31 + j * 7) as f64).sin());
    let by_queries = (0..=2 * LANES + 1).chain([257, 300]).map(|n| (n, 55, 3));
    let by_references = (0..=100).map(|m| (33, m, 2));
    let by_width = (1..=20).chain([33, 600]).map(|d| (35, 11, d));
    for (n, m, d) in by_queries.chain(by_references).chain(by_width) {
        let (x, z) = (wave(n, d, 0.7), wave(m, d, 1.9));
        on_each_instruction_set(|| {
            for measure in MEASURES {
                assert_tiles_are_naive::<f64>(measure, (&x).into(), (&z).into());
                assert_tiles_are_naive::<f32>(measure, (&x).into(), (&z).into());
            }
            if d > 2 {
                assert_tiles_are_naive::<f32>(Measure::Coarse, (&x).into(), (&z).into());
            }
        });
    }
}

/// Equal coordinates all round the same way, and a single one takes the largest count.
#[test]
fn coarse_tiles_keep_their_bound_on_the_worst_rows() {
    let mut worst = 0.0f64;
    for d in 24..200 {
        let value =
            |i: usize, j: usize| [1.0, -3.0, f64::from(j == 1), -f64::from(j == d - 1), 0.0][i];
        let x = Mat::from_fn(5, d, |i, j| 1e3 * value(i, j));
        on_each_instruction_set(|| {
            assert_tiles_are_naive::<f32>(Measure::Coarse, (&x).into(), (&x).into())
        });
        let references = References::<f32>::new((&x).into(), Measure::Coarse, Frame::identity(d));
        references.compare((&x).into(), 0..1, &mut |tile| {
            let allowed = 2.0 * f64::from(tile.norms[0]) * references.error();
            worst = worst.max(f64::from(tile.values[0][0].abs()) / allowed);
        });
    }
    assert!(worst > 0.85, "the bound is looser than it need be: {worst}");
}

#[test]
fn exp_is_within_its_stated_error_and_exact_at_the_ends() {
    on_each_instruction_set(|| {
        let argument = |i: usize| (i as f64 - 16_000.0) * 0.0442;
        let mut values: Vec<_> =
            (0..1000).map(|i| Lanes(std::array::from_fn(|l| argument(i * LANES + l)))).collect();
        exp_scaled(&mut values, -1.0);
        for (i, found) in values.iter().flat_map(|lanes| lanes.0).enumerate() {
            let error = (found / (-argument(i)).exp() - 1.0).abs();
            assert!(error <= (2.0 + argument(i).abs()) * f64::EPSILON, "at {}", argument(i));
        }
        let mut ends = [Lanes([0.0; LANES])];
        ends[0][..5].copy_from_slice(&[0.0, -750.0, f64::NEG_INFINITY, 750.0, f64::INFINITY]);
        exp_scaled(&mut ends, 1.0);
        assert_eq!(ends[0][..5], [1.0, 0.0, 0.0, f64::INFINITY, f64::INFINITY]);
    });
}

#[test]
fn a_tie_goes_to_the_first_centre() {
    let centers = mat![[9.0, 9.0], [1.0, 0.0], [-1.0, 0.0], [1.0, 0.0]];
    let x = mat![[0.0, 5.0], [2.0, 0.0], [-2.0, 0.0]];
    assert_eq!(NearestCenter::new((&centers).into()).labels((&x).into()), [1, 1, 2]);
}

#[test]
fn distances_survive_a_large_offset_and_many_threads() {
    let x = Mat::from_fn(5000, 1, |i, _| 1.7e12 + i as f64);
    let distances = squared_distances(x.as_ref(), x.subrows(0, 70)).unwrap();
    assert_eq!(distances, Mat::from_fn(5000, 70, |i, j| (i as f64 - j as f64).powi(2)));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn tiles_equal_the_naive_formula_in_any_layout((x, z) in matrix_pair(1..=70, 1..=19)) {
        let row_major = x.transpose().to_owned();
        let single = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] as f32);
        let (all, odd) = (Rows::from(&x), (1..x.nrows()).step_by(2).collect::<Vec<_>>());
        let (single_rows, by_rows) = (single.transpose().to_owned(), Rows::from(row_major.transpose()));
        for rows in [by_rows, by_rows.pick(&odd), single_rows.transpose().into(), x.as_ref().reverse_cols().into(), (&single).into(), all.pick(&odd)] {
            on_each_instruction_set(|| MEASURES.into_iter().for_each(|measure| assert_tiles_are_naive::<f64>(measure, rows, (&z).into())));
            on_each_instruction_set(|| assert_tiles_are_naive::<f32>(Measure::Squared, rows, (&z).into()));
        }
    }

    #[test]
    fn screening_never_changes_the_nearest_centre(
        (x, centers) in prop_oneof![matrix_pair(1..=120, 1..=9), matrix_pair(25..=60, 24..=41)],
        scale in prop::sample::select(vec![1e-140, 1e-6, 1.0, 1e140]),
        apart in prop::sample::select(vec![0.0, 1e1, 1e2, 1e4, 1e9]),
    ) {
        // Two tight groups far apart are where the expanded distance cancels.
        let spread = |m: &Mat<f64>| Mat::from_fn(m.nrows(), m.ncols(), |i, j| scale * (m[(i, j)] + apart * (i % 2) as f64));
        on_each_instruction_set(|| assert_nearest_is_naive((&spread(&x)).into(), (&spread(&centers)).into()));
    }

    #[test]
    fn products_equal_those_of_the_centred_matrix(x in matrix(2..=80, 1..=9)) {
        let origin = Rows::from(&x).row(0);
        let centred = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] - origin[j]);
        let expected = &centred * x.transpose();
        prop_assert!((project((&x).into(), &origin, x.as_ref()) - &expected).norm_max() < 1e-12);
        for (i, norm) in projected_norms((&x).into(), &origin, x.as_ref()).into_iter().enumerate() {
            prop_assert!((norm - expected.row(i).squared_norm_l2()).abs() < 1e-9);
        }
        for (j, sum) in combine((&x).into(), &origin, x.col_as_slice(0)).into_iter().enumerate() {
            prop_assert!((sum - centred.col(j).transpose() * x.col(0)).abs() < 1e-11);
        }
    }
}
