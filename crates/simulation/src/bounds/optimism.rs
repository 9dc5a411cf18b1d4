use std::f64::consts::LN_2;

use mercer_core::{Result, check};

use super::binomial::{Binomial, TIE, upper_limit};
use super::{MOST_TRIALS, ln_sauer_bound};
use crate::ranges::{check_count, check_level, check_probability};

/// The least `ε` with `P(R − Rₘ > ε) ≤ δ`, for one fixed classifier of known risk.
///
/// The optimism equals this `ε` with positive probability, so the bound fails with `≥` for `>`.
///
/// ```
/// assert_eq!(mercer_simulation::bounds::binomial_epsilon(8, 0.5, 0.025)?, 0.375);
/// # Ok::<(), mercer_simulation::Error>(())
/// ```
pub fn binomial_epsilon(m: usize, risk: f64, delta: f64) -> Result<f64> {
    check_sample(m, delta)?;
    let errors = Binomial::new(m, risk)?.first_above(delta.ln() * (1.0 - TIE));
    Ok(risk - errors as f64 / m as f64)
}

/// The least `ε` with `P(R − Rₘ ≥ ε) ≤ δ` whatever one fixed classifier's risk is: the most by which
/// an [`upper_limit`] exceeds its training error. It takes up to 10,000 rows.
pub fn worst_case_epsilon(m: usize, delta: f64) -> Result<f64> {
    check_count("the number of rows", m, 1, 10_000)?;
    let excess = |errors| Ok(upper_limit(errors, m, delta)? - errors as f64 / m as f64);
    (0..m).try_fold(0.0, |most, errors| excess(errors).map(|excess| excess.max(most)))
}

/// Hoeffding's bound `exp(−2mε²)` on `P(R − Rₘ ≥ ε)`, for one fixed classifier.
pub fn hoeffding_tail(m: usize, epsilon: f64) -> Result<f64> {
    check_count("the number of rows", m, 1, MOST_TRIALS)?;
    check::non_negative("epsilon", epsilon)?;
    Ok((-2.0 * m as f64 * epsilon * epsilon).exp())
}

/// `√(ln(1/δ) / 2m)`, at which [`hoeffding_tail`] is `δ`.
pub fn hoeffding_epsilon(m: usize, delta: f64) -> Result<f64> {
    union_epsilon(m, 1, delta)
}

/// The most that the probability of any of some events can be, however they depend on each other.
pub fn union_bound(probabilities: &[f64]) -> Result<f64> {
    probabilities.iter().try_for_each(|&p| check_probability("a probability", p))?;
    Ok(probabilities.iter().fold(0.0, |sum, p| sum + p).min(1.0))
}

/// `√(ln(N/δ) / 2m)`, which holds for all of `N` classifiers at once, and so for the one chosen.
pub fn union_epsilon(m: usize, classifiers: usize, delta: f64) -> Result<f64> {
    check_sample(m, delta)?;
    check::at_least("the number of classifiers", classifiers, 1)?;
    Ok((((classifiers as f64).ln() - delta.ln()) / (2.0 * m as f64)).sqrt())
}

/// Vapnik and Chervonenkis's `√(8 ln(2 G(2m)/δ) / m)`, with Sauer's bound for the growth function `G`.
/// It holds for a whole class at once. A value of 1 or more says nothing. It takes up to 5 × 10⁸ rows.
///
/// ```
/// use mercer_simulation::bounds::vc_epsilon;
///
/// assert!(vc_epsilon(100, 3, 0.05)? > 1.0 && vc_epsilon(100_000, 3, 0.05)? < 0.06);
/// # Ok::<(), mercer_simulation::Error>(())
/// ```
pub fn vc_epsilon(m: usize, dimension: usize, delta: f64) -> Result<f64> {
    check_count("the number of rows", m, 1, MOST_TRIALS / 2)?;
    check_level("delta", delta)?;
    Ok((8.0 * (LN_2 + ln_sauer_bound(2 * m, dimension)? - delta.ln()) / m as f64).sqrt())
}

fn check_sample(m: usize, delta: f64) -> Result<()> {
    check_count("the number of rows", m, 1, MOST_TRIALS)?;
    check_level("delta", delta)
}
