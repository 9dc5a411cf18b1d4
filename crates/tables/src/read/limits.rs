//! What a file may ask of the machine.

use mercer_core::check;

use super::Fault;

pub(super) const MOST_COLUMNS: usize = 1_000_000;

/// The most bytes in one row of text.
pub(super) const LONGEST_ROW: usize = 64_000_000;

/// A compressed file may always unpack to this many bytes, and beyond it by a ratio. Tables shrink
/// some 2 to 30 times, and a file made to fill the memory 200 to 1,000 times.
const FREELY_UNPACKED: u64 = 32_000_000;
const UNPACKING_RATIO: u64 = 100;

pub(super) fn most_unpacked(packed: u64) -> u64 {
    packed.saturating_mul(UNPACKING_RATIO).max(FREELY_UNPACKED)
}

pub(super) fn unpacks_too_far(way_out: &str) -> String {
    let megabytes = FREELY_UNPACKED / 1_000_000;
    format!(
        "it unpacks to over {megabytes} MB and over {UNPACKING_RATIO} times its size, which is the \
         limit; if it really is data, {way_out}"
    )
}

pub(super) fn check_width(width: usize) -> Result<(), Fault> {
    match width > MOST_COLUMNS {
        true => Err(format!("it has {width} columns, and the limit is {MOST_COLUMNS}").into()),
        false => Ok(()),
    }
}

/// There must be room for a table of this shape, and for the features that are taken from it.
pub(super) fn check_shape(len: usize, width: usize) -> Result<(), Fault> {
    check_width(width)?;
    check::memory("its matrix and one copy", len.saturating_mul(2), width)
        .map_err(|error| format!("at {len} × {width}, {error}").into())
}
