use mercer_core::{Context, Fit, Result};
use mercer_dimred::Standardize;
use mercer_linalg_utils::dense;
use mercer_tables::{Column, Levels, Selection};

use crate::Dataset;

/// Some rows of one column, as numbers.
pub(super) struct Cells {
    /// A category is its position among the levels, and a missing cell is NaN.
    pub(super) values: Vec<f64>,
    pub(super) levels: Option<Levels>,
}

impl Cells {
    /// The column holds categories if the dataset lists it as categorical. The rows are ascending.
    pub(super) fn of(data: &Dataset<'_>, column: Column<'_>, rows: &[usize]) -> Result<Self> {
        let present = Selection::Only(rows.to_vec()).complete(&[column]);
        let (found, levels) = match data.categorical.contains(&column) && !present.is_empty() {
            true => {
                let (levels, codes) = Levels::of_target(column, &present, true)?;
                (codes.into_iter().map(f64::from).collect(), Some(levels))
            }
            false if present.is_empty() => (Vec::new(), None),
            false => (column.numbers(&present)?, None),
        };
        let mut found = present.iter().zip(found).peekable();
        let value =
            |&row: &usize| found.next_if(|next| next.0 == row).map_or(f64::NAN, |next| next.1);
        Ok(Self { values: rows.iter().map(value).collect(), levels })
    }

    pub(super) fn missing(&self) -> usize {
        self.values.iter().filter(|value| value.is_nan()).count()
    }

    /// The different values, ascending.
    pub(super) fn distinct(&self) -> Vec<f64> {
        let mut values: Vec<_> = self.values.iter().copied().filter(|v| !v.is_nan()).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        values
    }

    /// Something that is equal where the cells are, missing ones included.
    pub(super) fn keys(&self) -> impl Iterator<Item = u64> {
        // Adding 0 turns −0 into 0.
        self.values.iter().map(|value| (value + 0.0).to_bits())
    }
}

pub(super) fn are_whole(values: &[f64]) -> bool {
    values.iter().all(|value| value.fract() == 0.0)
}

/// Whether different, ascending values count up one by one.
pub(super) fn are_consecutive(values: &[f64]) -> bool {
    are_whole(values) && values.windows(2).all(|pair| pair[1] - pair[0] == 1.0)
}

/// The weighted mean and standard deviation, with the divisor n.
pub(super) fn mean_and_sd(values: &[f64], weights: &[f64]) -> Result<(f64, f64)> {
    let column = dense::column(values).into();
    let model = Standardize.fit_with(column, &(), Context::default().weights(weights))?;
    let is_constant = values.iter().all(|&value| value == values[0]);
    Ok((model.means()[0], if is_constant { 0.0 } else { model.scales()[0] }))
}

/// The items at some positions.
pub(super) fn pick<T: Clone>(items: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&position| items[position].clone()).collect()
}

/// The total weight of each of `count` codes.
pub(super) fn totals(codes: &[f64], weights: &[f64], count: usize) -> Vec<f64> {
    let mut totals = vec![0.0; count];
    let present = codes.iter().zip(weights).filter(|(code, _)| !code.is_nan());
    present.for_each(|(&code, weight)| totals[code as usize] += weight);
    totals
}

/// Positions from that of the greatest value to that of the least; of equals, the first comes first.
pub(super) fn descending(values: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..values.len());
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    order
}
