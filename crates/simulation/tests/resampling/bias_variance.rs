use mercer_core::testing::strategies::seeded;
use mercer_estimators::prelude::*;
use mercer_simulation::prelude::*;
use proptest::{prop_assert, proptest};

use super::{message, noisy_line};

fn gap(parts: &Decomposition) -> f64 {
    parts.error.value - parts.bias_squared.value - parts.variance.value - parts.noise.value
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_three_terms_add_up_to_the_error(k in 1..10usize, sd in 0.0..2.0, seed: u64) {
        let process = Process::new(|rng| Normal::STANDARD.sample(20, 2, rng), |x| x[0] * x[1]).sd(sd);
        let at = Normal::STANDARD.sample(10, 2, &mut stream(seed, 1000))?;
        let parts = process.decompose(&KnnRegressor::new(k), &at, MonteCarlo::new(300).seed(seed))?;
        prop_assert!((gap(&parts) - parts.remainder.value).abs() < 1e-12 * parts.error.value);
        prop_assert!(parts.remainder.interval(4.5).contains(&0.0));
        prop_assert!(parts.noise.interval(4.5).contains(&(sd * sd)));
    }

    #[test]
    fn from_resamples_they_add_up_exactly(lambda in 0.0..50.0, noise in 0.0..1.0, seed in 0..1000u64) {
        let ((x, y), (at, targets)) = (noisy_line(30, 3, seed), noisy_line(15, 3, seed + 1));
        let refits = Bootstrap::new(50).refit_pairs(&Ridge::new(lambda), &x, &y, |model| model.predict(&at))?;
        prop_assert!(gap(&Predictions::new(refits)?.decompose(&targets, noise)?).abs() < 1e-12);
    }
}

#[test]
fn nearest_neighbours_on_a_fixed_grid_have_their_known_bias_variance_and_band() {
    // At 0, the three nearest of x² average 2/3, with a third of the noise's variance.
    let process =
        Process::new(|_| Ok(Mat::from_fn(9, 1, |i, _| i as f64 - 4.0)), |x| x[0] * x[0]).sd(3.0);
    let (three, at, experiment) = (KnnRegressor::new(3), mat![[0.0]], MonteCarlo::new(20_000));
    let parts = process.decompose(&three, &at, experiment).unwrap();
    assert!(parts.bias_squared.interval(4.0).contains(&(4.0 / 9.0)));
    assert!(
        (parts.bias_squared.standard_error / (4.0 / 3.0 * (3.0f64 / 20_000.0).sqrt()) - 1.0).abs()
            < 0.1
    );
    assert!(parts.variance.interval(4.0).contains(&3.0));
    let band = &process.predictions(&three, &at, experiment).unwrap().band(0.9).unwrap()[0];
    let reach = 1.645 * 3f64.sqrt();
    assert!(
        (band.start() - 2.0 / 3.0 + reach).abs() < 0.1
            && (band.end() - 2.0 / 3.0 - reach).abs() < 0.1
    );
}

#[test]
fn failed_fits_are_counted() {
    let process = Process::new(|_| Ok(mat![[0.0]]), |_| 0.0).sd(1.0);
    let up_to = |most: f64| {
        Learner(
            move |_: Rows<'_>, y: &[f64]| {
                if y[0] > most { Err(Error::OneClass) } else { Ok(|_: &[f64]| 0.0) }
            },
        )
    };
    let decompose = |most| process.decompose(&up_to(most), &mat![[0.0]], MonteCarlo::new(1000));
    assert!((120..200).contains(&decompose(1.0).unwrap().failed));
    assert!(message(decompose(-1.0)).contains("of 1000 refits failed"));
}
