//! Moments, their factors, monomials and the ordered reduction.

use mercer_core::testing::strategies::{matrix, seeded};
use mercer_linalg_utils::faer::Mat;
use mercer_linalg_utils::simd::InstructionSet;
use mercer_linalg_utils::{Factor, Moments, Monomials, Rows, Scatter, Weights, dense, parallel};
use proptest::prelude::*;

fn naive_scatter(x: &Mat<f64>, weights: &[f64]) -> Mat<f64> {
    let mean = |j| {
        (0..x.nrows()).map(|i| weights[i] * x[(i, j)]).sum::<f64>() / weights.iter().sum::<f64>()
    };
    let means: Vec<f64> = (0..x.ncols()).map(mean).collect();
    let deviations =
        Mat::from_fn(x.nrows(), x.ncols(), |i, j| weights[i].sqrt() * (x[(i, j)] - means[j]));
    deviations.transpose() * &deviations
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn merged_moments_equal_one_pass(x in matrix(1..=60, 1..=6), share in 0.0..1.0) {
        let weights: Vec<f64> = (0..x.nrows()).map(|i| 0.5 + (i % 3) as f64).collect();
        let cut = (share * x.nrows() as f64) as usize;
        let ((top, bottom), (above, below)) = (x.split_at_row(cut), weights.split_at(cut));
        let merged = Scatter::of(top.into(), Weights(Some(above))).merge(Scatter::of(bottom.into(), Weights(Some(below))));
        let (expected, whole) = (naive_scatter(&x, &weights), Moments::of((&x).into(), Weights(Some(&weights))));
        prop_assert!((merged.matrix() - &expected).norm_max() < 1e-11);
        for j in 0..x.ncols() {
            prop_assert!((merged.moments().mean()[j] - whole.mean()[j]).abs() < 1e-14);
            prop_assert!((merged.moments().variances()[j] * whole.weight() - expected[(j, j)]).abs() < 1e-11);
        }
    }

    #[test]
    fn both_factorisations_square_to_the_scatter(x in matrix(1..=40, 1..=6), ridge in 0.1..2.0) {
        let (rows, d) = (Rows::from(&x), x.ncols());
        let scatter = Scatter::of(rows, Weights(None));
        let expected = scatter.matrix() + Mat::<f64>::identity(d, d) * ridge;
        let root = || dense::stack(&[Scatter::root(&[rows], Weights(None)).as_ref(), dense::diagonal(d, |_| f64::sqrt(ridge)).as_ref()]);
        // No Cholesky factor is exact, so an accuracy of 0 asks for QR.
        for accuracy in [1.0, 0.0] {
            let factor = Factor::new(expected.as_ref(), &vec![0.0; d], accuracy, root);
            prop_assert!((factor.echelon().transpose() * factor.echelon() - &expected).norm_max() < 1e-11);
            let mut solution = expected.col_as_slice(0).to_vec();
            factor.solve(&mut solution);
            prop_assert!(solution.iter().enumerate().all(|(j, v)| (v - f64::from(j == 0)).abs() < 1e-10));
        }
    }

    #[test]
    fn monomials_are_every_product_once(width in 1..5usize, low in 0..4u32, extra in 0..3u32) {
        let monomials = Monomials::new(width, low..=low + extra).unwrap();
        let below = low.checked_sub(1).map_or(0.0, |degree| Monomials::count_up_to(width, degree));
        prop_assert_eq!(monomials.len() as f64, Monomials::count_up_to(width, low + extra) - below);
        // At primes, different monomials have different values.
        let point = &[2.0f64, 3.0, 5.0, 7.0][..width];
        let mut values = Rows::from(&monomials.matrix(dense::row(point).into())?).row(0);
        for (i, &value) in values.iter().enumerate() {
            let exponents = monomials.exponents(i);
            prop_assert!((low..=low + extra).contains(&exponents.iter().sum()));
            prop_assert_eq!(value, point.iter().zip(exponents).map(|(x, e)| x.powi(e as i32)).product::<f64>());
        }
        values.sort_by(f64::total_cmp);
        prop_assert!(values.windows(2).all(|pair| pair[0] < pair[1]));
    }
}

#[test]
fn an_offset_costs_no_digits_across_blocks() {
    let n = 100_001;
    let x = Mat::from_fn(n, 2, |i, j| if j == 0 { 1e15 + i as f64 } else { 0.1 });
    let moments = Moments::of((&x).into(), Weights(None));
    assert!((moments.variances()[0] / ((n * n - 1) as f64 / 12.0) - 1.0).abs() < 1e-13);
    assert_eq!((moments.mean(), moments.variances()[1]), (vec![1e15 + 50_000.0, 0.1], 0.0));
}

/// Later blocks are taken from the earlier rows' mean, which these columns and weights leave behind.
#[test]
fn the_scatter_is_accurate_through_drifts_jumps_and_growing_weights() {
    let n = 1500;
    let column = |i: usize, j: usize| {
        let noise = ((i * i + 7 * j) as f64).sin();
        let shapes = [0.0, i as f64, 1e9 * f64::from(i > 600), 1e9 * f64::from(i == 0), 1e4];
        f64::from((shapes[j % 5] + noise) as f32)
    };
    for (d, growth) in [(1, 1.0), (7, 1.0), (8, 1.02), (17, 0.98), (43, 1.0), (70, 1.001)] {
        let (x, weights) = (
            Mat::from_fn(n, d, column),
            Vec::from_iter((0..n).map(|i| f64::powi(growth, i as i32))),
        );
        let expected = naive_scatter(&x, &weights);
        let single = Mat::from_fn(d, n, |j, i| x[(i, j)] as f32);
        let (by_rows, (left, right)) = (x.transpose().to_owned(), x.split_at_col(d / 3));
        let layouts: [&[Rows<'_>]; 4] = [
            &[(&x).into()],
            &[by_rows.transpose().into()],
            &[single.transpose().into()],
            &[left.into(), right.into()],
        ];
        for (set, parts) in InstructionSet::available()
            .into_iter()
            .flat_map(|set| layouts.map(|parts| (set, parts)))
        {
            set.choose_for_this_thread();
            let scatter = Scatter::joint(parts, Weights((growth != 1.0).then_some(&weights)));
            let (found, moments) = (scatter.matrix(), scatter.moments());
            for (i, j) in (0..d).flat_map(|i| (0..d).map(move |j| (i, j))) {
                let size = (expected[(i, i)] * expected[(j, j)]).sqrt();
                assert!((found[(i, j)] - expected[(i, j)]).abs() < 1e-13 * size, "{d}: {i}, {j}");
            }
            for (j, variance) in moments.variances().into_iter().enumerate() {
                assert!((variance * moments.weight() / expected[(j, j)] - 1.0).abs() < 1e-13);
            }
        }
    }
}

#[test]
fn a_direction_too_thin_for_cholesky_is_still_measured() {
    // The second column is the first plus ±2⁻³⁰, in a pattern orthogonal to the first.
    let (n, thin) = (40_000, (-30f64).exp2());
    let x = Mat::from_fn(n, 2, |i, j| (i / 2 % 7) as f64 + j as f64 * thin * [1.0, -1.0][i % 2]);
    let scatter = Scatter::of((&x).into(), Weights(None));
    let factor = Factor::new(scatter.matrix().as_ref(), &[0.0; 2], 1e-10, || {
        Scatter::root(&[(&x).into()], Weights(None))
    });
    assert!((factor.echelon()[(1, 1)].abs() / (thin * (n as f64).sqrt()) - 1.0).abs() < 1e-5);
}

#[test]
fn too_many_monomials_are_refused() {
    assert!(Monomials::new(100, 1..=40).unwrap_err().to_string().contains("memory"));
}

#[test]
fn chunks_combine_in_order() {
    let joined = parallel::reduce_chunks(1000, 7, Vec::from_iter, |a, b| [a, b].concat());
    assert_eq!(joined, Vec::from_iter(0..1000));
    assert_eq!(parallel::map_chunks(1000, 7, Vec::from_iter).concat(), joined);
}

#[test]
fn a_triangle_keeps_the_products_at_any_shape_and_rank() {
    for (n, d) in [(0, 3), (3, 0), (1, 1), (1, 4), (9, 9), (40, 150), (300, 7), (400, 101)] {
        let value = |i: usize, j: usize| ((i * i + 3 * i * j + j) as f64).sin();
        for period in [2, 5, 1000] {
            let x = Mat::from_fn(n, d, |i, j| if j % 7 == 3 { 0.0 } else { value(i, j % period) });
            let root = dense::qr_triangle(x.clone());
            assert_eq!(root.shape(), (n.min(d), d));
            let gap = root.transpose() * &root - x.transpose() * &x;
            assert!(gap.norm_l2() <= 1e-14 * x.squared_norm_l2(), "{n} by {d}");
        }
    }
}

#[test]
fn a_nearly_dependent_column_does_not_hide_an_exact_dependence() {
    let small = 2f64.powi(-41);
    let x = Mat::from_fn(500, 4, |i, j| {
        let [u, v, w] = [1.0, 2.3, 0.4].map(|pace| (9.0 * (i as f64 * pace).sin()).round());
        [u, u + small * (v + w), v, w][j]
    });
    let left = dense::qr_triangle(x.clone()) * dense::column(&[1.0, -1.0, small, small]);
    assert!(left.norm_l2() < 10.0 * f64::EPSILON * x.norm_l2());
}
