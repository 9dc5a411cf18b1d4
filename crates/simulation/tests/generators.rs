//! The generators' distributions.

use mercer_core::testing::strategies::{matrix, seeded};
use mercer_simulation::prelude::*;
use proptest::{prop_assert, proptest};

fn has_moments(values: impl Iterator<Item = f64>, mean: f64, variance: f64) -> bool {
    let accuracy = Accuracy::of(&values.collect::<Vec<_>>(), mean).unwrap();
    accuracy.bias.interval(5.0).contains(&0.0)
        && accuracy.variance.interval(5.0).contains(&variance)
}

/// One column of the rows of one group.
fn column(sample: &Labelled, group: usize, j: usize) -> impl Iterator<Item = f64> {
    (0..sample.x.nrows()).filter(move |&i| sample.labels[i] == group).map(move |i| sample.x[(i, j)])
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn normal_columns_are_uncorrelated_with_the_given_moments(
        mean in -9.0..9.0, sd in 0.1..3.0f64, seed: u64,
    ) {
        let x = Normal::new(mean, sd).sample(2000, 2, &mut stream(seed, 0))?;
        prop_assert!(has_moments(x.col(0).iter().copied(), mean, sd * sd));
        prop_assert!(has_moments(x.row_iter().map(|row| row[0] - row[1]), 0.0, 2.0 * sd * sd));
    }

    #[test]
    fn uniform_columns_are_uncorrelated_with_a_twelfth_of_the_squared_width(
        low in -9.0..9.0, width in 0.1..3.0f64, seed: u64,
    ) {
        let x = Uniform::new(low, low + width).sample(2000, 2, &mut stream(seed, 0))?;
        prop_assert!(has_moments(x.col(0).iter().copied(), low + width / 2.0, width * width / 12.0));
        prop_assert!(has_moments(x.row_iter().map(|row| row[0] - row[1]), 0.0, width * width / 6.0));
    }

    #[test]
    fn blobs_scatter_about_their_centres(centers in matrix(1..=3, 1..=3), sd in 0.1..3.0, seed: u64) {
        let sample = Blobs::new(&centers).sd(sd).sample(3000, &mut stream(seed, 0))?;
        for group in 0..centers.nrows() {
            for j in 0..centers.ncols() {
                prop_assert!(has_moments(column(&sample, group, j), centers[(group, j)], sd * sd));
            }
        }
    }

    #[test]
    fn a_ring_has_the_variance_of_its_radius_and_noise(inner in 0.0..0.9, sd in 0.0..0.3, seed: u64) {
        let sample = Circles::new(inner).sd(sd).sample(4000, &mut stream(seed, 0))?;
        for (group, radius) in [(0, 1.0), (1, inner)] {
            let variance = radius * radius / 2.0 + sd * sd;
            prop_assert!((0..2).all(|j| has_moments(column(&sample, group, j), 0.0, variance)));
        }
    }
}

#[test]
fn bad_parameters_are_errors_that_name_them() {
    let rng = &mut stream(0, 0);
    let failures = [
        (Normal::new(f64::NAN, 1.0).sample(1, 1, rng).err(), "mean"),
        (Normal::new(0.0, -1.0).sample(1, 1, rng).err(), "standard deviation"),
        (Normal::new(0.0, f64::MAX).sample(1, 1, rng).err(), "standard deviation"),
        (Normal::STANDARD.sample(0, 1, rng).err(), "rows"),
        (Normal::STANDARD.sample(usize::MAX, 9, rng).err(), "memory"),
        (Uniform::new(1.0, 1.0).sample(1, 1, rng).err(), "upper end"),
        (Circles::new(1.0).sample(2, rng).err(), "inner radius"),
        (Blobs::new(&Mat::<f64>::zeros(0, 2)).sample(2, rng).err(), "centres"),
        (Blobs::new(&mat![[f64::INFINITY]]).sample(2, rng).err(), "centres"),
    ];
    for (error, cause) in failures {
        assert!(error.as_ref().unwrap().to_string().contains(cause), "{error:?}");
    }
}
