//! Vector instructions, chosen at run time: AVX-512, AVX2, NEON or none.
//!
//! Write a loop as a [`WithSimd`] on [`Vector`]s, or as plain code inside [`vectorized`], and it is
//! compiled once for each instruction set. Everything that it calls must be `#[inline(always)]`.

mod accumulate;
mod band;
mod dispatch;
mod exp;
mod pairs;
mod prefetch;
mod shuffle;
mod vector;

pub(crate) use accumulate::{Term, accumulate, accumulate_products};
pub(crate) use band::Band;
pub use dispatch::{InstructionSet, dispatch, vectorized};
pub use exp::exp_scaled;
pub(crate) use pairs::{WithPairs, dispatch_pairs, pairs_are_quick};
pub use prefetch::prefetch;
pub(crate) use prefetch::{prefetch_line, prefetch_range};
pub use pulp::{Simd, WithSimd};
pub(crate) use shuffle::{SIDE, Square, transpose};
pub use vector::{Float, LANES, Lanes, Vector};
