use mercer_clustering::prelude::*;
use mercer_core::testing::conformance;
use mercer_core::testing::strategies::{seeded, with_targets};
use proptest::prelude::*;

use crate::never_rises;

/// Starts draw rows, so with several lines only a given start can make weights equal repeated rows.
#[test]
fn conforms() {
    conformance::regressor_of_many(
        KLines::new(1).restarts(2),
        &[KLines::new(0), KLines::new(13), KLines::new(2).init_labels(&[0])],
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_error_never_rises_and_ends_as_reported((x, y) in with_targets(12..=80, 1..=2), k in 1..=4usize, tied: bool, seed: u64) {
        let (x, trace) = (Mat::from_fn(x.nrows(), x.ncols(), |i, j| if tied { x[(i, j)].round() } else { x[(i, j)] }), Trace::default());
        let model = KLines::new(k).restarts(3).seed(seed).fit_with((&x).into(), &y[..], Context::default().observer(&trace))?;
        prop_assert!(never_rises(trace, 0.0));
        let (values, labels) = (model.values(&x)?, model.assign(&x, &y)?);
        let residual = |i: usize| y[i] - values[(i, labels[i])];
        prop_assert!(((0..y.len()).map(|i| residual(i).powi(2)).sum::<f64>() - model.ending().objective).abs() < 1e-9);
        // Each line is the least-squares line of its own rows.
        for line in (0..k).filter(|_| !tied) {
            prop_assert!((0..y.len()).filter(|&i| labels[i] == line).map(|i| residual(i) * x[(i, 0)]).sum::<f64>().abs() < 1e-8);
        }
    }

    #[test]
    fn weights_equal_repeated_rows((x, y) in with_targets(60..=80, 1..=1)) {
        let (weights, start): (Vec<f64>, Vec<usize>) = (0..y.len()).map(|i| ((i % 3) as f64, usize::from(y[i] > 0.0))).unzip();
        let repeats: Vec<usize> = (0..y.len()).flat_map(|i| vec![i; i % 3]).collect();
        let (more_y, more_start): (Vec<f64>, Vec<usize>) = repeats.iter().map(|&i| (y[i], start[i])).unzip();
        let weighted = KLines::new(2).init_labels(&start).fit_weighted(&x, &y, &weights)?;
        let repeated = KLines::new(2).init_labels(&more_start).fit(Rows::from(&x).pick(&repeats), &more_y)?;
        prop_assert!((weighted.values(&x)? - repeated.values(&x)?).norm_max() < 1e-10);
    }
}

#[test]
fn crossing_planes_are_found_at_any_offset_and_from_an_empty_line() {
    let x = Mat::from_fn(3000, 2, |i, j| ((i * i + j * 31 * i) % 101) as f64 + [1.7e9, 0.0][j]);
    let slopes = mat![[2.0, 1.0], [0.0, -3.0], [-1.0, 0.5]];
    let y: Vec<f64> = (0..3000)
        .map(|i| {
            slopes[(i % 3, 0)] * (x[(i, 0)] - 1.7e9 - 50.0)
                + slopes[(i % 3, 1)] * (x[(i, 1)] - 50.0)
        })
        .collect();
    let fit = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| KLines::new(3).fit(&x, &y).unwrap())
    };
    assert!((fit(1).coefficients() - &slopes).norm_max() < 1e-9);
    assert_eq!(serde_json::to_string(&fit(1)).unwrap(), serde_json::to_string(&fit(3)).unwrap());
    let [one, two] = [1, 2]
        .map(|k| KLines::new(k).init_labels(&[0; 3000]).fit(&x, &y).unwrap().ending().objective);
    assert!(two < one);
}
