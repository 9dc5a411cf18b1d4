use std::collections::HashSet;

use super::layout::{self, Record};
use super::{Fault, Mark};
use crate::spelling::{self, figure, is_figure};
use crate::table::Form;

/// Whether the first row of a text file or a sheet names the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// It does unless it is plainly data. One that could be either is an error.
    #[default]
    Expected,
    /// It does, whatever it looks like.
    Present,
    /// It does not.
    Absent,
    /// It does unless it is all numbers. Safe only where the caller checks the number of rows.
    Optional,
}

impl Header {
    pub(super) fn is_in(self, first: &Record, below: &[Record], form: Form) -> Result<bool, Fault> {
        match self {
            Self::Present => Ok(true),
            Self::Absent => Ok(false),
            Self::Optional => {
                let is_padded = first.cells.last().is_some_and(String::is_empty);
                let cells = &first.cells[..first.cells.len() - usize::from(is_padded)];
                Ok(!cells.iter().all(|cell| is_figure(cell)))
            }
            Self::Expected => judge(first, below).ok_or_else(|| {
                let place = form.place(first.line);
                format!(
                    "{place} looks like data, not the names of the columns; say which it is with \
                     --no-header or --header"
                )
                .into()
            }),
        }
    }
}

/// Whether a row is a header, if that can be told.
fn judge(first: &Record, below: &[Record]) -> Option<bool> {
    let width = first.cells.len();
    let recurs = |at: usize| layout::column(below, width, at).any(|cell| cell == first.cells[at]);
    let is_like_data = |&at: &usize| {
        let cell = &first.cells[at];
        is_figure(cell) || spelling::is_like_date(cell) || (!cell.is_empty() && recurs(at))
    };
    let like_data = (0..width).filter(is_like_data).count();
    if like_data == 0 {
        return Some(true);
    }
    let value = |cell: &String| figure(cell, Mark::Point).or_else(|| figure(cell, Mark::Comma));
    let numbers: Vec<_> = first.cells.iter().filter_map(value).collect();
    let numeric = layout::numeric(below, width);
    if first.names_any(&numeric) {
        // One word among measurements may be a slip, or mark a missing cell.
        let words: Vec<_> = first.words_above(&numeric).collect();
        let is_dash = |word: &str| word.chars().all(|c| "-–—.".contains(c));
        let is_slip = words.len() == 1
            && !numbers.is_empty()
            && (is_dash(words[0]) || !may_be_names(&numbers));
        return (!is_slip).then_some(true);
    }
    (like_data == width && !may_be_names(&numbers)).then_some(false)
}

/// Columns are named by years, codes, doses or wavelengths: distinct whole numbers, or an ordered list.
fn may_be_names(numbers: &[f64]) -> bool {
    let distinct = numbers.iter().map(|number| number.to_bits()).collect::<HashSet<_>>().len();
    let (count, whole) = (numbers.len(), numbers.iter().all(|number| number.fract() == 0.0));
    // Two whole numbers may also be one with a decimal comma.
    (whole && (distinct == count || count == 2))
        || (count > 1 && numbers.is_sorted_by(|a, b| a < b))
        || (count > 4 && numbers.is_sorted_by(|a, b| a > b))
}
