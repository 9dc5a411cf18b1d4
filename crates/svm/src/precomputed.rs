//! Kernels whose values are the data.

use std::ops::Range;

use mercer_core::{Error, Result, Rows, Sample, check};
use mercer_linalg_utils::parallel;

use crate::Machine;

/// The error to forgive, beside the diagonal: that of values computed in single precision.
const ROUNDING: f64 = 1e-5;

/// The side of a block, which with its mirror image stays in the cache.
const BLOCK: usize = 64;

/// Checks that a sample of `given` rows is a square, symmetric matrix that puts no two of them at a
/// negative squared distance. That catches dissimilarities; a full test of definiteness costs `n³`.
pub(crate) fn check(sample: &Sample<'_>, given: usize) -> Result<()> {
    let rows = sample.rows();
    let fault = |what: String| Err(Error::Input(format!("a precomputed kernel must be {what}")));
    if rows.width() != given {
        let width = rows.width();
        return fault(format!("square, but this has {given} rows and {width} columns"));
    }
    let value = |i: usize, j: usize| rows.value(i, sample.given_index(j));
    let diagonal = Vec::from_iter((0..rows.len()).map(|i| value(i, i)));
    let check_pair = |i: usize, j: usize| {
        let (ours, mirrored) = (value(i, j), value(j, i));
        let slack = ROUNDING * (diagonal[i].abs() + diagonal[j].abs() + ours.abs());
        let (row, column) = (sample.given_index(i), sample.given_index(j));
        if (ours - mirrored).abs() > slack {
            return fault(format!(
                "symmetric, but entry ({row}, {column}) is {ours} and entry ({column}, {row}) is {mirrored}"
            ));
        }
        if diagonal[i] + diagonal[j] - 2.0 * ours < -10.0 * slack {
            return fault(format!(
                "positive semi-definite, but entry ({row}, {column}) exceeds the mean of their diagonal \
                 entries; it should hold similarities, not distances"
            ));
        }
        Ok(())
    };
    let check_strip = |strip: Range<usize>| {
        (0..strip.end).step_by(BLOCK).try_for_each(|start| {
            let check_row =
                |i: usize| (start..i.min(start + BLOCK)).try_for_each(|j| check_pair(i, j));
            strip.clone().try_for_each(check_row)
        })
    };
    parallel::map_chunks(rows.len(), BLOCK, check_strip).into_iter().collect()
}

/// Hands `conclude` each row's `Σ βᵢ x[i]` for every machine, with that row's equal share of `items`.
pub(crate) fn decide<T: Send>(
    machines: &[Machine],
    x: Rows<'_>,
    items: &mut [T],
    conclude: impl Fn(&mut [f64], &mut [T]) + Sync,
) -> Result<()> {
    let support = || machines.iter().flat_map(Machine::support);
    check::intact(support().all(|&row| row < x.width()), "a support vector has no column")?;
    let share = (items.len() / x.len().max(1)).max(1);
    let chunk = parallel::chunk_for(32 * support().count()) * share;
    let tasks = parallel::update_chunks(items, chunk, |start, items| {
        let mut sums = vec![0.0; machines.len()];
        (start / share..).zip(items.chunks_exact_mut(share)).try_for_each(|(row, items)| {
            for (sum, machine) in sums.iter_mut().zip(machines) {
                let terms = machine.support.iter().zip(&machine.coefficients);
                *sum = terms.map(|(&column, beta)| beta * x.value(row, column)).sum();
            }
            conclude(&mut sums, items);
            check::no_overflow("the decision function", &sums)
        })
    });
    tasks.into_iter().collect()
}
