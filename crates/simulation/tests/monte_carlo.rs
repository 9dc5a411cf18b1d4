//! The estimates and their standard errors.

use mercer_core::testing::strategies::seeded;
use mercer_simulation::prelude::*;
use proptest::collection::vec;
use proptest::{prop_assert, prop_assert_eq, proptest};

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(b.abs())
}

/// Mean 1, variance 1, and far from normal.
fn exponential(rng: &mut Rng) -> Result<f64, Error> {
    Ok(-(1.0 - rng.random::<f64>()).ln())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn mse_is_squared_bias_plus_variance(values in vec(-9.0..9.0, 2..60), truth in -9.0..9.0) {
        let Accuracy { bias, variance, mse } = Accuracy::of(&values, truth)?;
        let shrink = 1.0 - 1.0 / values.len() as f64;
        prop_assert!(close(mse.value, bias.value.powi(2) + shrink * variance.value));
    }

    #[test]
    fn variance_equals_the_textbook_formula_in_any_units(
        values in vec(-9.0..9.0, 2..60), power in -120..120,
    ) {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let moment = |k| values.iter().map(|v| (v - mean).powi(k)).sum::<f64>() / count;
        let variance = moment(2) * count / (count - 1.0);
        let error = ((moment(4) - (count - 3.0) / (count - 1.0) * variance.powi(2)) / count).sqrt();

        let unit = 10f64.powi(power);
        let found = Estimate::variance(&values.iter().map(|v| v * unit).collect::<Vec<_>>())?;
        prop_assert!(close(found.value, variance * unit * unit));
        prop_assert!(close(found.standard_error, error * unit * unit));
    }

    #[test]
    fn each_replicate_owns_its_stream_on_any_number_of_threads(
        replicates in 1..900usize, seed: u64, threads in 1..4usize,
    ) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let parallel = pool.install(|| MonteCarlo::new(replicates).seed(seed).run(exponential));
        prop_assert_eq!(parallel, (0..replicates).map(|i| exponential(&mut stream(seed, i))).collect());
    }

    #[test]
    fn wilson_limits_are_z_standard_errors_from_the_share(
        hits in 0..50usize, misses in 1..50usize, z in 0.5..5.0,
    ) {
        let share = Share::of((0..hits + misses).map(|trial| trial < hits))?;
        let (value, interval) = (share.estimate().value, share.interval(z));
        prop_assert!(interval.contains(&value) && *interval.end() > value);
        for limit in [interval.start(), interval.end()] {
            let error = (limit * (1.0 - limit) / share.trials() as f64).sqrt();
            prop_assert!(close((limit - value).abs(), z * error));
        }
    }
}

#[test]
fn standard_errors_match_the_spread_over_seeds() {
    let experiment = |seed| MonteCarlo::new(2000).seed(seed);
    let runs = (0..300).map(|seed| {
        let Accuracy { bias, variance, mse } = experiment(seed).accuracy(0.5, exponential).unwrap();
        let tail = experiment(seed).share(|rng| Ok(exponential(rng)? > 1.0)).unwrap();
        [bias, variance, mse, tail.estimate()]
    });
    let runs: Vec<[Estimate; 4]> = runs.collect();
    for (i, truth) in [0.5, 1.0, 1.25, f64::exp(-1.0)].into_iter().enumerate() {
        let covered = Share::of(runs.iter().map(|run| run[i].interval(1.0).contains(&truth)));
        assert!(covered.unwrap().interval(3.0).contains(&0.6827), "estimate {i}");
    }
}

#[test]
fn a_far_origin_costs_no_precision() {
    let variance = Estimate::variance(&[1e12, 1e12 + 1.0, 1e12 + 2.0]).unwrap();
    assert!(close(variance.value, 1.0));
}

#[test]
fn the_first_failure_is_the_one_reported() {
    let fail = |rng: &mut Rng| Err::<(), _>(Error::Input(rng.random::<u64>().to_string()));
    assert_eq!(MonteCarlo::new(999).run(fail).unwrap_err(), fail(&mut stream(0, 0)).unwrap_err());
}

#[test]
fn bad_experiments_are_errors() {
    let message = |error: Error| error.to_string();
    assert!(message(MonteCarlo::new(0).run(exponential).unwrap_err()).contains("replicates is 0"));
    assert!(message(MonteCarlo::new(1).mean(exponential).unwrap_err()).contains("at least 2"));
    assert!(message(MonteCarlo::new(usize::MAX).run(exponential).unwrap_err()).contains("memory"));
    assert!(message(Estimate::mean(&[1.0, f64::NAN]).unwrap_err()).contains("row 1"));
    assert!(message(Accuracy::of(&[1.0, 2.0], f64::NAN).unwrap_err()).contains("true value"));
    assert!(message(Share::of([]).unwrap_err()).contains("trials"));
}
