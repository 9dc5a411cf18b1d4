//! How many labellings of `n` points a class of classifiers can give.

use std::f64::consts::LN_2;

use mercer_core::{Error, Result};

use super::MOST_TRIALS;
use super::binomial::{Binomial, TIE, ln_choose, ln_falling_sum};
use crate::ranges::{check_count, check_probability};

/// Sauer's bound `Σᵢ₌₀ᵈ C(n, i)` on the labellings of `n` points by a class of VC dimension `d`.
/// Past 128 bits it is an error; [`ln_sauer_bound`] has no such limit.
///
/// ```
/// assert_eq!(mercer_simulation::bounds::sauer_bound(4, 3)?, 15);
/// # Ok::<(), mercer_simulation::Error>(())
/// ```
pub fn sauer_bound(n: usize, d: usize) -> Result<u128> {
    check_count("the number of points", n, 0, MOST_TRIALS)?;
    let next = |(term, sum): (u128, u128), i: u128| {
        // `term · factor / i`, without the product, which may overflow where the quotient does not.
        let factor = n as u128 + 1 - i;
        let term = (term / i).checked_mul(factor)?.checked_add(term % i * factor / i)?;
        Some((term, sum.checked_add(term)?))
    };
    (1..=d.min(n) as u128).try_fold((1, 1), next).map(|(_, sum)| sum).ok_or_else(too_many)
}

/// The natural logarithm of [`sauer_bound`].
pub fn ln_sauer_bound(n: usize, d: usize) -> Result<f64> {
    let coins = coins(n)?;
    Ok(match d < n / 2 {
        true => ln_choose(n, d) + ln_falling_sum(n, d, 1.0),
        false => n as f64 * LN_2 + coins.ln_at_most(d),
    })
}

/// [`sauer_bound`] over `2ⁿ`: the most that the chance of fitting `n` coin tosses can be.
pub fn sauer_share(n: usize, d: usize) -> Result<f64> {
    Ok(coins(n)?.at_most(d))
}

/// The least VC dimension whose [`sauer_share`] of `n` points reaches `share`.
pub fn least_dimension(n: usize, share: f64) -> Result<usize> {
    check_probability("the share", share)?;
    Ok(coins(n)?.first_above(share.ln() * (1.0 + TIE)))
}

/// Cover's count `2 Σᵢ₌₀ᵈ⁻¹ C(n − 1, i)`: just so many labellings of `n` points in general position
/// are given by the sign of a linear function with `d` parameters, any intercept included.
pub fn cover_count(n: usize, d: usize) -> Result<u128> {
    check_cover(n, d)?;
    sauer_bound(n - 1, d - 1)?.checked_mul(2).ok_or_else(too_many)
}

/// [`cover_count`] over `2ⁿ`: the chance that `n` coin tosses are separable.
pub fn cover_share(n: usize, d: usize) -> Result<f64> {
    check_cover(n, d)?;
    sauer_share(n - 1, d - 1)
}

fn coins(n: usize) -> Result<Binomial> {
    check_count("the number of points", n, 0, MOST_TRIALS)?;
    Ok(Binomial::unchecked(n, 0.5))
}

fn check_cover(n: usize, d: usize) -> Result<()> {
    check_count("the number of points", n, 1, MOST_TRIALS)?;
    mercer_core::check::at_least("the number of parameters", d, 1)
}

fn too_many() -> Error {
    Error::parameter("the count", "beyond 128 bits", "smaller; ask for its share or its logarithm")
}
