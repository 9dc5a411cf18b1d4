//! The bounds, against sums in integers and against what they promise.

use mercer_core::testing::strategies::seeded;
use mercer_simulation::bounds::*;
use proptest::{prop_assert, prop_assert_eq, proptest};

fn close(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * a.abs().max(b.abs())
}

/// Row `n` of Pascal's triangle.
fn pascal(n: usize) -> Vec<u128> {
    let next = |row: Vec<u128>, _| {
        row.iter().chain(&[0]).zip([0].iter().chain(&row)).map(|(a, b)| a + b).collect()
    };
    (0..n).fold(vec![1], next)
}

/// The probability that a classifier of this risk has an optimism that meets a condition.
fn chance(m: usize, risk: f64, meets: impl Fn(f64) -> bool) -> f64 {
    let law = Binomial::new(m, risk).unwrap();
    (0..=m).filter(|&k| meets(risk - k as f64 / m as f64)).map(|k| law.exactly(k)).sum()
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn binomial_tails_equal_the_textbook_sums(n in 0..=100usize, k in 0..=101usize, p in 0.01..0.99f64) {
        let term = |(i, count): (usize, u128)| count as f64 * p.powi(i as i32) * (1.0 - p).powi((n - i) as i32);
        let terms = Vec::from_iter(pascal(n).into_iter().enumerate().map(term));
        let law = Binomial::new(n, p)?;
        prop_assert!(close(law.at_most(k), terms.iter().take(k + 1).sum(), 1e-12));
        prop_assert!(close(law.at_least(k), terms.iter().skip(k).sum(), 1e-12));
    }

    #[test]
    fn sauers_bound_is_a_sum_along_pascals_triangle(n in 0..=127usize, d in 0..=130usize) {
        let sum: u128 = pascal(n).iter().take(d + 1).sum();
        prop_assert_eq!(sauer_bound(n, d)?, sum);
        prop_assert!(close(ln_sauer_bound(n, d)?.exp(), sum as f64, 1e-12));
        prop_assert!(close(sauer_share(n, d)?, sum as f64 / 2f64.powi(n as i32), 1e-12));
    }

    #[test]
    fn a_share_that_equals_sauers_gives_back_its_dimension(n in 1..=30usize, d in 0..=30usize) {
        let share = sauer_bound(n, d)? as f64 / 2f64.powi(n as i32);
        prop_assert_eq!(least_dimension(n, share)?, d.min(n));
    }

    #[test]
    fn covers_count_obeys_his_recurrence_and_halves_at_twice_the_dimension(n in 1..60usize, d in 2..30usize) {
        prop_assert_eq!(cover_count(n + 1, d)?, cover_count(n, d)? + cover_count(n, d - 1)?);
        prop_assert!(close(cover_share(2 * d, d)?, 0.5, 1e-13));
    }

    #[test]
    fn confidence_limits_cover_every_probability(n in 1..30usize, p in 0.0..1.0, delta in 0.001..0.5) {
        let law = Binomial::new(n, p)?;
        let (mut too_high, mut too_low) = (0.0, 0.0);
        for k in 0..=n {
            let (low, high) = (lower_limit(k, n, delta)?, upper_limit(k, n, delta)?);
            prop_assert!((low + upper_limit(n - k, n, delta)? - 1.0).abs() < 1e-12);
            too_high += law.exactly(k) * f64::from(low > p);
            too_low += law.exactly(k) * f64::from(high < p);
        }
        prop_assert!(too_high <= delta && too_low <= delta);
    }

    #[test]
    fn each_epsilon_holds_and_is_looser_than_the_last(m in 1..40usize, risk in 0.0..1.0, delta in 0.001..0.5) {
        let [known, worst] = [binomial_epsilon(m, risk, delta)?, worst_case_epsilon(m, delta)?];
        prop_assert!(chance(m, risk, |optimism| optimism > known) <= delta);
        prop_assert!(chance(m, risk, |optimism| optimism >= known) > delta);
        let hoeffding = hoeffding_epsilon(m, delta)?;
        prop_assert!(close(hoeffding_tail(m, hoeffding)?, delta, 1e-12));
        prop_assert!([known, worst, hoeffding, union_epsilon(m, 2, delta)?, vc_epsilon(m, 1, delta)?].is_sorted());
        // Just below the worst case, some risk breaks the bound.
        let breaks = |k: usize| {
            let risk = (k as f64 / m as f64 + worst - 1e-7).min(1.0);
            chance(m, risk, |optimism| optimism >= worst - 2e-7) > delta
        };
        prop_assert!((0..m).any(breaks));
    }
}

#[test]
fn huge_and_tiny_cases_keep_their_digits() {
    let n = 1e9_f64;
    assert!(close(ln_sauer_bound(n as usize, 2).unwrap(), (1.0 + n * (n + 1.0) / 2.0).ln(), 1e-14));
    assert!(close(Binomial::new(999_999_999, 0.5).unwrap().at_most(499_999_999), 0.5, 1e-6));
    assert!(close(
        Binomial::new(10_000, 0.5).unwrap().ln_at_most(0),
        10_000.0 * 0.5f64.ln(),
        1e-14
    ));
    assert!(close(lower_limit(1, n as usize, 1e-30).unwrap(), 1e-39, 1e-12));
    assert!(close(vc_epsilon(100, 1, 0.05).unwrap(), (0.08 * 8040f64.ln()).sqrt(), 1e-14));
}

#[test]
fn certain_events_and_exact_ties_fall_on_the_right_side() {
    let [never, always] = [0.0, 1.0].map(|p| Binomial::new(5, p).unwrap());
    assert_eq!(
        [never.at_most(0), never.at_least(1), always.at_most(4), always.exactly(5)],
        [1.0, 0.0, 0.0, 1.0]
    );
    assert_eq!([lower_limit(0, 5, 0.1), upper_limit(5, 5, 0.1)], [Ok(0.0), Ok(1.0)]);
    assert_eq!([least_dimension(5000, 0.0), least_dimension(5000, 1.0)], [Ok(0), Ok(5000)]);
    assert_eq!(Binomial::new(3, 0.5).unwrap().quantile(0.125), Ok(0));
    assert_eq!(binomial_epsilon(4, 0.5, 0.0625), Ok(0.25));
    assert_eq!([union_bound(&[0.25, 0.5]), union_bound(&[0.75, 0.5])], [Ok(0.75), Ok(1.0)]);
    let screening = Screening { error_below: 0.2, epsilon: 0.1 };
    assert_eq!(screening.count(&[(1.0 - 0.8, 0.3)]).unwrap().cells, [[0.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn the_majority_rules_table_counts_every_sequence_of_fair_labels() {
    let screening = Screening { error_below: 0.2, epsilon: 0.4 };
    for m in 1..=10 {
        let run = |labels: u32| {
            (f64::from(labels.count_ones().min(m - labels.count_ones())) / f64::from(m), 0.5)
        };
        let counted = screening.count(&Vec::from_iter((0..1 << m).map(run))).unwrap();
        let exact = screening.majority_rule(m as usize, 0.5).unwrap();
        let mut cells = counted.cells.as_flattened().iter().zip(exact.cells.as_flattened());
        assert!(cells.all(|(count, p)| close(*count, p * f64::from(1 << m), 1e-12)));
    }
}

#[test]
fn bad_parameters_are_named() {
    let screening = Screening { error_below: 0.2, epsilon: 0.1 };
    let failures = [
        (Binomial::new(usize::MAX, 0.5).err(), "trials"),
        (Binomial::new(3, f64::NAN).err(), "probability"),
        (lower_limit(4, 3, 0.05).err(), "hits"),
        (hoeffding_epsilon(0, 0.05).err(), "rows"),
        (vc_epsilon(usize::MAX, 3, 0.05).err(), "rows"),
        (worst_case_epsilon(10_001, 0.05).err(), "10000"),
        (worst_case_epsilon(5, 1.0).err(), "delta"),
        (sauer_bound(128, 128).err(), "128 bits"),
        (cover_count(3, 0).err(), "parameters"),
        (screening.count(&[(f64::NAN, 0.5)]).err(), "training error"),
        (screening.count(&[]).err(), "runs"),
    ];
    for (error, cause) in failures {
        assert!(error.as_ref().unwrap().to_string().contains(cause), "{error:?}");
    }
}

#[test]
fn a_certain_outcome_needs_no_sum_over_a_billion_trials() {
    let n = 1_000_000_000;
    let [never, always] = [0.0, 1.0].map(|p| Binomial::new(n, p).unwrap());
    for k in 0..1000 {
        assert_eq!((never.at_most(k), always.at_least(n - k)), (1.0, 1.0));
    }
    assert_eq!((never.quantile(0.5), always.quantile(0.5)), (Ok(0), Ok(n)));
}
