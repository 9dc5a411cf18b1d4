use std::f64::consts::TAU;

use mercer_core::Result;
use statrs::function::factorial::ln_factorial;

use super::{MOST_TRIALS, first};
use crate::ranges::{check_count, check_level, check_probability};

/// Logarithms of probabilities this close are a tie that rounding has broken.
pub(super) const TIE: f64 = 1e-13;

/// The number of hits in independent trials, with tails summed term by term in log space.
///
/// ```
/// use mercer_simulation::bounds::Binomial;
///
/// let heads = Binomial::new(7, 0.5)?;
/// assert!((heads.at_most(1) - 8.0 / 128.0).abs() < 1e-15);
/// assert_eq!(heads.quantile(0.025)?, 1);
/// # Ok::<(), mercer_simulation::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Binomial {
    trials: usize,
    ln_hit: f64,
    ln_miss: f64,
}

impl Binomial {
    /// For up to 10⁹ trials, each a hit with probability `p`.
    pub fn new(trials: usize, p: f64) -> Result<Self> {
        check_count("the number of trials", trials, 0, MOST_TRIALS)?;
        check_probability("the probability", p)?;
        Ok(Self::unchecked(trials, p))
    }

    pub(super) fn unchecked(trials: usize, p: f64) -> Self {
        Self { trials, ln_hit: p.ln(), ln_miss: (-p).ln_1p() }
    }

    /// The probability of just `k` hits.
    pub fn exactly(&self, k: usize) -> f64 {
        if k > self.trials { 0.0 } else { self.ln_exactly(k).exp() }
    }

    /// The probability of `k` hits or fewer.
    pub fn at_most(&self, k: usize) -> f64 {
        self.ln_at_most(k).exp()
    }

    /// The probability of `k` hits or more.
    pub fn at_least(&self, k: usize) -> f64 {
        self.trials.checked_sub(k).map_or(0.0, |misses| self.misses().at_most(misses))
    }

    /// The logarithm of [`Self::at_most`], which does not underflow.
    pub fn ln_at_most(&self, k: usize) -> f64 {
        if k >= self.trials {
            0.0
        } else if (k as f64) < self.trials as f64 * self.ln_hit.exp() {
            self.ln_tail(k)
        } else {
            (-self.misses().ln_tail(self.trials - k - 1).exp()).ln_1p()
        }
    }

    /// The least `k` whose [`Self::at_most`] reaches a level above 0 and below 1.
    pub fn quantile(&self, level: f64) -> Result<usize> {
        check_level("the level", level)?;
        Ok(self.first_above(level.ln() * (1.0 + TIE)))
    }

    /// The least `k` whose [`Self::ln_at_most`] is above this.
    pub(super) fn first_above(&self, ln_level: f64) -> usize {
        first(self.trials as u64, |k| self.ln_at_most(k as usize) > ln_level) as usize
    }

    fn misses(&self) -> Self {
        Self { trials: self.trials, ln_hit: self.ln_miss, ln_miss: self.ln_hit }
    }

    fn ln_exactly(&self, k: usize) -> f64 {
        let power = |count: usize, ln: f64| if count == 0 { 0.0 } else { count as f64 * ln };
        ln_choose(self.trials, k) + power(k, self.ln_hit) + power(self.trials - k, self.ln_miss)
    }

    fn ln_tail(&self, k: usize) -> f64 {
        self.ln_exactly(k) + ln_falling_sum(self.trials, k, (self.ln_miss - self.ln_hit).exp())
    }
}

/// `ln Σᵢ₌₀ᵏ C(n, i) oddsᵏ⁻ⁱ / C(n, k)`, for a `k` from which the terms fall. About `√n` of them count.
pub(super) fn ln_falling_sum(n: usize, k: usize, odds: f64) -> f64 {
    let (mut term, mut sum) = (1.0, 0.0);
    for i in (1..=k).rev() {
        term *= odds * i as f64 / (n - i + 1) as f64;
        sum += term;
        if term <= 1e-20 * sum {
            break;
        }
    }
    sum.ln_1p()
}

/// `ln C(n, k)`, from Stirling's formula and its error, so that no huge factorials cancel.
pub(super) fn ln_choose(n: usize, k: usize) -> f64 {
    let k = k.min(n - k);
    if k == 0 {
        return 0.0;
    }
    let errors = stirling_error(n) - stirling_error(k) - stirling_error(n - k);
    let (n, k) = (n as f64, k as f64);
    k * (n / k).ln() - (n - k) * (-k / n).ln_1p() + (n / (TAU * k * (n - k))).ln() / 2.0 + errors
}

fn stirling_error(count: usize) -> f64 {
    const SERIES: [f64; 5] = [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    let n = count as f64;
    match count {
        ..16 => ln_factorial(count as u64) - n * (n.ln() - 1.0) - (TAU * n).ln() / 2.0,
        _ => SERIES.iter().fold(0.0, |sum, term| sum / (n * n) + term) / n,
    }
}

/// Clopper and Pearson's lower limit on a probability. It is too high with probability at most `delta`.
///
/// ```
/// let limit = mercer_simulation::bounds::lower_limit(20, 20, 0.05)?;
/// assert!((limit.powi(20) - 0.05).abs() < 1e-14);
/// # Ok::<(), mercer_simulation::Error>(())
/// ```
pub fn lower_limit(hits: usize, trials: usize, delta: f64) -> Result<f64> {
    crossing(hits, trials, delta, |law| law.at_least(hits) >= delta)
}

/// Clopper and Pearson's upper limit on a probability. It is too low with probability at most `delta`.
pub fn upper_limit(hits: usize, trials: usize, delta: f64) -> Result<f64> {
    crossing(hits, trials, delta, |law| law.at_most(hits) <= delta)
}

/// Bisects the bits of `p`, which are in its own order, so a tiny limit keeps all its digits.
fn crossing(
    hits: usize,
    trials: usize,
    delta: f64,
    past: impl Fn(Binomial) -> bool,
) -> Result<f64> {
    check_count("the number of trials", trials, 1, MOST_TRIALS)?;
    check_count("the number of hits", hits, 0, trials)?;
    check_level("delta", delta)?;
    let past = |bits| past(Binomial::unchecked(trials, f64::from_bits(bits)));
    Ok(f64::from_bits(first(1f64.to_bits(), past)))
}
