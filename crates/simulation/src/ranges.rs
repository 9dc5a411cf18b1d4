//! The ranges that parameters must lie in, each with its error.

use mercer_core::Result;
use mercer_core::check::{LARGEST, require};

pub(crate) fn check_count(
    name: &'static str,
    value: usize,
    least: usize,
    most: usize,
) -> Result<()> {
    require((least..=most).contains(&value), name, value, format_args!("from {least} to {most}"))
}

pub(crate) fn check_probability(name: &'static str, value: f64) -> Result<()> {
    require((0.0..=1.0).contains(&value), name, value, "from 0 to 1")
}

/// A probability that is neither 0 nor 1.
pub(crate) fn check_level(name: &'static str, value: f64) -> Result<()> {
    require(value > 0.0 && value < 1.0, name, value, "strictly between 0 and 1")
}

/// A value that data could hold.
pub(crate) fn check_size(name: &'static str, value: f64) -> Result<()> {
    let requirement = format_args!("a number of at most {LARGEST:e} in size");
    require(value.abs() <= LARGEST, name, format_args!("{value:?}"), requirement)
}
