//! Vector instructions, chosen at run time: AVX-512, AVX2, NEON or none.
//!
//! Write a loop as a [`WithSimd`] on [`Vector`]s, or as plain code inside [`vectorized`], and it is
//! compiled once for each instruction set. Everything that it calls must be `#[inline(always)]`.

mod dispatch;
mod exp;
mod prefetch;
mod vector;

pub use dispatch::{InstructionSet, dispatch, vectorized};
pub use exp::exp_scaled;
pub use prefetch::prefetch;
pub use pulp::{Simd, WithSimd};
pub use vector::{Float, LANES, Lanes, Vector};
