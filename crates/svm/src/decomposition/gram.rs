//! The Gram matrix, computed as it is needed, with a bounded cache of its columns.

use faer::Mat;
use mercer_core::{Result, RowMajor, Rows, check};
use mercer_kernels::{Kernel, KernelSums, Term, gram_factor};
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::simd::{LANES, vectorized};

use crate::source::Source;

/// Below this width, computing a kernel value again is faster than fetching it from memory.
const WIDTH_WORTH_CACHING: usize = 64;

pub(super) struct Gram<'a> {
    source: Source<'a>,
    rows: Rows<'a>,
    diagonal: Vec<f64>,
    /// The first columns to be needed stay. Rounds sweep over the free rows again and again, and on
    /// such a pattern evicting the least recently used column would miss every time.
    columns: Vec<Option<Box<[f64]>>>,
    capacity: usize,
    held: usize,
}

impl<'a> Gram<'a> {
    pub(super) fn new(source: Source<'a>, rows: Rows<'a>, budget: usize) -> Result<Self> {
        let worthwhile = matches!(source, Source::Computed(space)
            if rows.width() >= WIDTH_WORTH_CACHING || matches!(space.kernel(), Kernel::Custom(_)));
        let capacity = if worthwhile { budget / rows.len() } else { 0 };
        Ok(Self {
            source,
            rows,
            diagonal: source.diagonal(rows)?,
            columns: Vec::new(),
            capacity,
            held: 0,
        })
    }

    pub(super) fn diagonal(&self) -> &[f64] {
        &self.diagonal
    }

    pub(super) fn cost(&self) -> usize {
        self.source.cost(self.rows)
    }

    pub(super) fn factor(&mut self, most: usize) -> Result<Option<Mat<f64>>> {
        (self.columns, self.held) = (Vec::new(), 0);
        let all = Vec::from_iter(0..self.rows.len());
        gram_factor(&self.diagonal, |row, column| self.store(&all, &[row], &mut [column]), most)
    }

    /// The Gram matrix of some rows, each of its rows padded with zeros to a whole number of lanes.
    pub(super) fn block(&self, set: &[usize]) -> Result<RowMajor> {
        let mut block = RowMajor::zeros(set.len(), set.len().next_multiple_of(LANES));
        let (mut missing, mut slots) = (Vec::new(), Vec::new());
        for (&row, slot) in set.iter().zip(block.iter_mut()) {
            if let Some(column) = self.column(row) {
                slot.iter_mut().zip(set).for_each(|(slot, &other)| *slot = column[other]);
            } else {
                missing.push(row);
                slots.push(&mut slot[..set.len()]);
            }
        }
        self.store(set, &missing, &mut slots)?;
        Ok(block)
    }

    /// Subtracts `Σ change · K[target, row]` from each target's residual. Targets are ascending.
    pub(super) fn subtract(
        &mut self,
        changes: &[(usize, f64)],
        targets: &[usize],
        residuals: &mut [f64],
    ) -> Result<()> {
        if targets.is_empty() {
            return Ok(());
        }
        let space = match self.source {
            Source::Computed(space) => space,
            Source::Given(columns) => {
                return subtract_given(self.rows, columns, changes, targets, residuals);
            }
        };
        self.admit(changes.iter().map(|&(row, _)| row))?;
        let (mut cached, mut missing) = (Vec::new(), Vec::new());
        for &(row, weight) in changes {
            match self.column(row) {
                Some(column) => cached.push((column, weight)),
                None => missing.push((row, weight)),
            }
        }
        if !cached.is_empty() {
            subtract_columns(&cached, targets, residuals);
        }
        for batch in missing.chunks(self.rows_at_once()) {
            let rows: Vec<usize> = batch.iter().map(|change| change.0).collect();
            let terms =
                batch.iter().enumerate().map(|(row, &(_, weight))| Term { row, output: 0, weight });
            let sums = KernelSums::new(space, self.rows.pick(&rows), 1, terms.collect())?;
            sums.update(self.rows.pick(targets), residuals, |sum, residual| residual[0] -= sum[0])?;
        }
        check::no_overflow("the decision function", residuals)
    }

    /// The tiles copy the rows whose columns they compute. This many keep the copy to a few megabytes.
    fn rows_at_once(&self) -> usize {
        ((1 << 20) / self.rows.width()).max(96)
    }

    fn store(&self, targets: &[usize], rows: &[usize], columns: &mut [&mut [f64]]) -> Result<()> {
        let space = match self.source {
            Source::Computed(space) => space,
            Source::Given(places) => {
                for (&row, column) in rows.iter().zip(columns) {
                    let slots = column.iter_mut().zip(targets);
                    slots.for_each(|(slot, &target)| *slot = self.rows.value(row, places[target]));
                }
                return Ok(());
            }
        };
        let mut batches =
            rows.chunks(self.rows_at_once()).zip(columns.chunks_mut(self.rows_at_once()));
        batches.try_for_each(|(rows, columns)| {
            space.store(self.rows.pick(targets), self.rows.pick(rows), columns)
        })
    }

    fn column(&self, row: usize) -> Option<&[f64]> {
        self.columns.get(row)?.as_deref()
    }

    /// Computes and keeps those of the rows' columns that are missing, while there is room.
    fn admit(&mut self, rows: impl Iterator<Item = usize>) -> Result<()> {
        let missing = rows.filter(|&row| self.column(row).is_none());
        let (admitted, n): (Vec<usize>, _) =
            (missing.take(self.capacity - self.held).collect(), self.rows.len());
        if !admitted.is_empty() {
            let mut columns = vec![vec![0.0; n].into_boxed_slice(); admitted.len()];
            let mut slots: Vec<&mut [f64]> =
                columns.iter_mut().map(|column| &mut **column).collect();
            self.store(&Vec::from_iter(0..n), &admitted, &mut slots)?;
            self.columns.resize(n, None);
            admitted
                .iter()
                .zip(columns)
                .for_each(|(&row, column)| self.columns[row] = Some(column));
            self.held += admitted.len();
        }
        Ok(())
    }
}

/// [`Gram::subtract`] among the rows of a block, which already has every value.
pub(super) fn subtract_block(
    block: &RowMajor,
    changes: &[(usize, f64)],
    residuals: &mut [f64],
) -> Result<()> {
    let columns = Vec::from_iter(changes.iter().map(|&(row, weight)| (block.row(row), weight)));
    subtract_columns(&columns, &Vec::from_iter(0..residuals.len()), residuals);
    check::no_overflow("the decision function", residuals)
}

fn subtract_given(
    rows: Rows<'_>,
    columns: &[usize],
    changes: &[(usize, f64)],
    targets: &[usize],
    residuals: &mut [f64],
) -> Result<()> {
    let chunk = parallel::chunk_for(32 * changes.len()).max(512);
    parallel::update_chunks(residuals, chunk, |start, residuals| {
        for &(row, weight) in changes {
            for (residual, &target) in residuals.iter_mut().zip(&targets[start..]) {
                *residual -= weight * rows.value(row, columns[target]);
            }
        }
    });
    check::no_overflow("the decision function", residuals)
}

fn subtract_columns(columns: &[(&[f64], f64)], targets: &[usize], residuals: &mut [f64]) {
    let chunk = parallel::chunk_for(16 * columns.len()).max(512);
    parallel::update_chunks(residuals, chunk, |start, residuals| {
        let targets = &targets[start..][..residuals.len()];
        let span = targets[0]..targets[targets.len() - 1] + 1;
        // Memory delivers whole lines, so unless the targets are sparse their span costs no more.
        if span.len() > 8 * targets.len() {
            for (column, weight) in columns {
                residuals
                    .iter_mut()
                    .zip(targets)
                    .for_each(|(residual, &row)| *residual -= weight * column[row]);
            }
            return;
        }
        let mut sums = vec![0.0; span.len()];
        vectorized(
            #[inline(always)]
            || {
                for &(column, weight) in columns {
                    sums.iter_mut()
                        .zip(&column[span.clone()])
                        .for_each(|(sum, value)| *sum += weight * value);
                }
            },
        );
        residuals
            .iter_mut()
            .zip(targets)
            .for_each(|(residual, row)| *residual -= sums[row - span.start]);
    });
}
