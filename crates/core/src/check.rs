//! Checks of parameters and data, each with its error.

use faer::MatRef;
use rayon::prelude::*;

use crate::{Error, Matrix, Real, Result, Rows};

/// The largest size of a value in any data: its square must not overflow.
pub const LARGEST: f64 = 1e152;

/// Training data that is not all zero must have a value of at least this size.
pub const SMALLEST: f64 = 1e-152;

/// A parameter must be finite and above zero.
pub fn positive(name: &'static str, value: f64) -> Result<()> {
    require(value > 0.0 && value.is_finite(), name, value, "finite and above 0")
}

/// A parameter must be finite and not below zero.
pub fn non_negative(name: &'static str, value: f64) -> Result<()> {
    require(value >= 0.0 && value.is_finite(), name, value, "finite and not negative")
}

/// A count must reach a minimum.
pub fn at_least(name: &'static str, value: usize, minimum: usize) -> Result<()> {
    require(value >= minimum, name, value, format_args!("at least {minimum}"))
}

/// The divisor n − 1, for rows of this total weight. Shares that add up to 1 have none, however
/// they were rounded.
pub fn one_less(weight: f64) -> Result<f64> {
    if weight > 1.0 + 1e-6 {
        return Ok(weight - 1.0);
    }
    Err(Error::TooFewRows { what: "the divisor n − 1", more_than: 1, found: weight.min(1.0) })
}

/// A parameter must meet a requirement.
pub fn require(
    met: bool,
    name: &'static str,
    value: impl ToString,
    requirement: impl ToString,
) -> Result<()> {
    if met { Ok(()) } else { Err(Error::parameter(name, value, requirement)) }
}

/// A list must have the expected length.
pub fn length(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::Length { what, expected, found }) }
}

/// Computed values must not have overflowed.
pub fn no_overflow(what: &'static str, values: &[f64]) -> Result<()> {
    if all_within(values, f64::MAX) { Ok(()) } else { Err(Error::Overflow(what)) }
}

/// The parts of a loaded model must agree with one another.
pub fn intact(consistent: bool, fault: &str) -> Result<()> {
    if consistent { Ok(()) } else { Err(Error::Damaged(fault.into())) }
}

/// So must the parts of a loaded summary.
pub fn intact_summary(consistent: bool, fault: &str) -> Result<()> {
    if consistent { Ok(()) } else { Err(Error::DamagedSummary(fault.into())) }
}

/// The system must be willing to give the memory for an `f64` matrix of this shape.
pub fn memory(what: &'static str, rows: usize, columns: usize) -> Result<()> {
    let bytes = 8.0 * rows as f64 * columns as f64;
    if bytes < 1e6 {
        return Ok(());
    }
    let mut probe = Vec::<u8>::new();
    let granted = probe.try_reserve_exact(bytes as usize);
    // An allocation that nothing sees would be optimised away.
    std::hint::black_box(&probe);
    granted.map_err(|_| Error::TooLarge { what, bytes })
}

/// A matrix must have the expected width and only usable values. It may have no rows.
pub fn rows(what: &'static str, x: Rows<'_>, width: usize) -> Result<()> {
    if x.width() != width {
        return Err(Error::Width { what, expected: width, found: x.width() });
    }
    // The quick pass covers the whole storage, which does not pay for a small selection of it.
    let clean = match x.matrix() {
        Matrix::F32(view) => view.nrows() <= 4 * x.len() && all_usable(view),
        Matrix::F64(view) => view.nrows() <= 4 * x.len() && all_usable(view),
    };
    if clean {
        return Ok(());
    }
    match find(x, |value| !usable(value)) {
        Some((row, column, value)) => Err(Error::Cell { what, row, column, value }),
        None => Ok(()),
    }
}

/// Rows to predict for must be as wide as the training data, with only usable values.
pub fn queries(x: Rows<'_>, width: usize) -> Result<()> {
    rows("the data", x, width)
}

/// Two matrices must be fit to compare, every row with every row, and the result must fit in memory.
pub fn pair(x: Rows<'_>, z: Rows<'_>) -> Result<()> {
    if x.width() == 0 {
        return Err(Error::Empty("columns"));
    }
    rows("the first matrix", x, x.width())?;
    rows("the second matrix", z, x.width())?;
    memory("the matrix of all pairs", x.len(), z.len())
}

/// There must be a weight for each row, and each must be usable.
pub(crate) fn weights(weights: &[f64], rows: usize) -> Result<()> {
    length("weights", rows, weights.len())?;
    let usable = |weight| (0.0..=LARGEST).contains(&weight);
    entries("weight", weights, "finite and not negative", usable)?;
    match weights.iter().any(|&weight| weight > 0.0) {
        true => Ok(()),
        false => Err(Error::Empty("rows of positive weight")),
    }
}

pub(crate) fn no_underflow(x: Rows<'_>) -> Result<()> {
    let tiny = find(x, |value| value.abs() >= SMALLEST).is_none();
    if tiny && find(x, |value| value != 0.0).is_some() { Err(Error::Underflow) } else { Ok(()) }
}

pub(crate) fn entries<T: Real>(
    what: &'static str,
    values: &[T],
    requirement: &'static str,
    met: impl Fn(f64) -> bool,
) -> Result<()> {
    match values.iter().map(|&value| value.into()).enumerate().find(|&(_, value)| !met(value)) {
        Some((row, value)) => {
            Err(Error::Entry { what, row, value: format!("{value:?}"), requirement })
        }
        None => Ok(()),
    }
}

#[inline(always)]
fn usable(value: f64) -> bool {
    value.abs() <= LARGEST
}

/// Whether no value is NaN or larger in size than `most`. Sizes are ordered as their bits are, with NaN
/// on top, and a loop over bits vectorises far better than one over comparisons.
#[inline(always)]
pub(crate) fn all_within<T: Real>(values: &[T], most: f64) -> bool {
    let room =
        |value: f64| most.to_bits().cast_signed().wrapping_sub(value.abs().to_bits().cast_signed());
    values.iter().fold(0, |signs, &value| signs | room(value.into())) >= 0
}

/// The row, column and value of the first cell that matches.
fn find(x: Rows<'_>, matches: impl Fn(f64) -> bool) -> Option<(usize, usize, f64)> {
    (0..x.len()).find_map(|row| {
        let mut found = None;
        x.zip(row, 0..x.width(), |column, value| {
            if found.is_none() && matches(value) {
                found = Some((row, column, value));
            }
        });
        found
    })
}

/// The quick pass, in memory order and without branches.
fn all_usable<T: Real>(view: MatRef<'_, T>) -> bool {
    const VALUES_PER_TASK: usize = 1 << 18;
    let lines = if view.col_stride() == 1 { view.transpose() } else { view };
    let clean = |j| match lines.col(j).try_as_col_major() {
        Some(line) => all_within(line.as_slice(), LARGEST),
        None => lines.col(j).iter().all(|&value| usable(value.into())),
    };
    if lines.nrows() * lines.ncols() <= VALUES_PER_TASK {
        return (0..lines.ncols()).all(clean);
    }
    let lines_per_task = VALUES_PER_TASK.div_ceil(lines.nrows());
    let failures = (0..lines.ncols()).into_par_iter().with_min_len(lines_per_task);
    failures.filter(|&j| !clean(j)).count() == 0
}
