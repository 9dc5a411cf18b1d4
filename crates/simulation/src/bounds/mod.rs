//! Bounds on a classifier's *optimism*: its risk `R` less its error `Rₘ` on `m` training rows.
//!
//! Each `…_epsilon` is an `ε` that the optimism exceeds with probability at most `δ`. All are
//! one-sided. Counts of rows and points may go up to 10⁹, unless a function says otherwise.
//!
//! | for | use |
//! |---|---|
//! | one fixed classifier of known risk | [`binomial_epsilon`] |
//! | one of unknown risk | [`worst_case_epsilon`], or the looser [`hoeffding_epsilon`] |
//! | the choice among finitely many | [`union_epsilon`], or any of the above with `δ` shared out |
//! | the choice from a class of known VC dimension | [`vc_epsilon`] |
//!
//! ```
//! use mercer_simulation::bounds::*;
//!
//! assert!(worst_case_epsilon(100, 0.05)? < hoeffding_epsilon(100, 0.05)?);
//! assert_eq!(cover_count(4, 3)?, 14); // lines miss two labellings of four points
//! # Ok::<(), mercer_simulation::Error>(())
//! ```

mod binomial;
mod growth;
mod optimism;
mod rejection;

pub use binomial::{Binomial, lower_limit, upper_limit};
pub use growth::{
    cover_count, cover_share, least_dimension, ln_sauer_bound, sauer_bound, sauer_share,
};
pub use optimism::{
    binomial_epsilon, hoeffding_epsilon, hoeffding_tail, union_bound, union_epsilon, vc_epsilon,
    worst_case_epsilon,
};
pub use rejection::{Contingency, Screening};

/// The logarithm of a binomial term loses about `ε n`, which here is a ten-millionth.
const MOST_TRIALS: usize = 1_000_000_000;

/// The least number up to `most` that meets a condition which all later ones meet, or else `most`.
fn first(most: u64, meets: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = (0, most);
    while low < high {
        let middle = low + (high - low) / 2;
        if meets(middle) { high = middle } else { low = middle + 1 }
    }
    low
}
