use faer::Mat;
use mercer_core::{Result, RowMajor, Rows, check};
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::simd::{LANES, Lanes, vectorized};
use mercer_linalg_utils::tiles::{TILE_REFERENCES, Tile};

use crate::FeatureSpace;
use crate::prepared::Prepared;

/// One term of a kernel sum: `weight · k(x, rows[row])` adds to sum number `output`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// The kernel's second argument, among the rows of the sums.
    pub row: usize,
    /// The sum that it adds to.
    pub output: usize,
    /// What the kernel's value is multiplied by.
    pub weight: f64,
}

/// Several weighted sums of a kernel against the same rows.
///
/// Each kernel value is computed once, in a tile, and added to every sum that has a term for it, so
/// memory is the rows and the terms, whatever the number of queries.
///
/// ```
/// use mercer_kernels::{FeatureSpace, KernelSums, Term, Weights, prelude::*};
///
/// let z = mat![[0.0], [1.0]];
/// let space = FeatureSpace::new(&Kernel::rbf(1.0), (&z).into(), Weights::default())?;
/// let terms = (0..2).map(|row| Term { row, output: 0, weight: 0.5 }).collect();
/// let mean = KernelSums::new(&space, (&z).into(), 1, terms)?.evaluate(&mat![[0.0]])?;
/// assert!((mean[(0, 0)] - (1.0 + (-1.0f64).exp()) / 2.0).abs() < 1e-15);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KernelSums<'a> {
    prepared: Prepared<'a>,
    outputs: usize,
    /// Ordered by tile, and within a tile by output, so that a sum stays in registers for a run.
    terms: Vec<Term>,
}

impl<'a> KernelSums<'a> {
    /// Prepares `outputs` sums over rows of the space.
    pub fn new(
        space: &'a FeatureSpace,
        rows: Rows<'_>,
        outputs: usize,
        mut terms: Vec<Term>,
    ) -> Result<Self> {
        check::at_least("the number of sums", outputs, 1)?;
        check::intact(
            rows.width() == space.origin.len(),
            "its rows and its kernel differ in width",
        )?;
        let in_range = terms.iter().all(|term| term.row < rows.len() && term.output < outputs);
        check::intact(in_range, "a kernel sum names a row or an output that does not exist")?;
        terms.sort_by_key(|term| (term.row / TILE_REFERENCES, term.output));
        Ok(Self { prepared: Prepared::new(space, rows), outputs, terms })
    }

    /// The sums, a row for each query.
    pub fn evaluate<'q>(&self, queries: impl Into<Rows<'q>>) -> Result<Mat<f64>> {
        let queries = queries.into();
        self.prepared.space.check(queries)?;
        check::memory("the kernel sums", queries.len(), 2 * self.outputs)?;
        let mut sums = RowMajor::zeros(queries.len(), self.outputs);
        self.update(queries, sums.values_mut(), |sums, row| row.copy_from_slice(sums))?;
        Ok(sums.view().to_owned())
    }

    /// Hands `update` each checked query's sums, which it may overwrite, with that query's equal share of `items`, on all
    /// threads.
    pub fn update<T: Send>(
        &self,
        queries: Rows<'_>,
        items: &mut [T],
        update: impl Fn(&mut [f64], &mut [T]) + Sync,
    ) -> Result<()> {
        let Self { prepared, outputs, .. } = self;
        let share = (items.len() / queries.len().max(1)).max(1);
        check::length("items", share * queries.len(), items.len())?;
        let chunk = prepared.references.queries_per_task() * share;
        let tasks = parallel::update_chunks(items, chunk, |start, items| {
            let range = start / share..(start + items.len()) / share;
            let mut sums = vec![Lanes::default(); range.len().div_ceil(LANES) * outputs];
            prepared.references.compare(queries, range.clone(), &mut |mut tile| {
                prepared.finish(&mut tile, queries, range.clone());
                self.accumulate(&tile, &mut sums[tile.panel * outputs..]);
            });
            let mut row = vec![0.0; *outputs];
            items.chunks_exact_mut(share).enumerate().try_for_each(|(query, items)| {
                let panel = &sums[query / LANES * outputs..];
                row.iter_mut().zip(panel).for_each(|(sum, lanes)| *sum = lanes[query % LANES]);
                update(&mut row, items);
                prepared.space.check_values(&row)
            })
        });
        tasks.into_iter().collect()
    }

    fn accumulate(&self, tile: &Tile<f64>, sums: &mut [Lanes<f64>]) {
        let before = |row: usize| self.terms.partition_point(|term| term.row < row);
        let terms = &self.terms[before(tile.first)..before(tile.first + TILE_REFERENCES)];
        vectorized(
            #[inline(always)]
            || {
                let mut terms = terms.iter().peekable();
                while let Some(&&Term { output, .. }) = terms.peek() {
                    let mut sum = sums[output];
                    while let Some(term) = terms.next_if(|term| term.output == output) {
                        let values = &tile.values[term.row - tile.first];
                        for (sum, value) in sum.iter_mut().zip(values.iter()) {
                            *sum += term.weight * value;
                        }
                    }
                    sums[output] = sum;
                }
            },
        );
    }
}
