//! Work spread over threads, with the same bits on any number of them.
//!
//! The caller fixes the chunk size, from the data alone, and results combine in a fixed order. Work
//! of a single chunk runs on the calling thread, so small jobs pay nothing for threads.

use std::ops::Range;

use faer::MatMut;
use rayon::prelude::*;

/// About the multiply-adds that make a task worth handing to another thread.
const TASK_COST: usize = 1 << 21;

/// The chunk size for items that cost about `cost` multiply-adds each.
pub fn chunk_for(cost: usize) -> usize {
    TASK_COST.div_ceil(cost.max(1))
}

/// Maps each chunk of `0..n` and merges the results, earlier with later, in a balanced tree.
/// With `n` zero, maps the empty range.
pub fn reduce_chunks<R: Send>(
    n: usize,
    chunk: usize,
    map: impl Fn(Range<usize>) -> R + Sync,
    merge: impl Fn(R, R) -> R + Sync,
) -> R {
    fn reduce<R: Send>(
        range: Range<usize>,
        chunk: usize,
        map: &(dyn Fn(Range<usize>) -> R + Sync),
        merge: &(dyn Fn(R, R) -> R + Sync),
    ) -> R {
        let chunks = range.len().div_ceil(chunk);
        if chunks <= 1 {
            return map(range);
        }
        let middle = range.start + chunks / 2 * chunk;
        let (earlier, later) = rayon::join(
            || reduce(range.start..middle, chunk, map, merge),
            || reduce(middle..range.end, chunk, map, merge),
        );
        merge(earlier, later)
    }
    reduce(0..n, chunk.max(1), &map, &merge)
}

/// Maps each chunk of `0..n`, and gives the results in order.
pub fn map_chunks<R: Send>(
    n: usize,
    chunk: usize,
    map: impl Fn(Range<usize>) -> R + Sync,
) -> Vec<R> {
    let chunk = chunk.max(1);
    let run = |index: usize| map(index * chunk..n.min((index + 1).saturating_mul(chunk)));
    match n.div_ceil(chunk) {
        chunks @ (0 | 1) => (0..chunks).map(run).collect(),
        chunks => (0..chunks).into_par_iter().with_max_len(1).map(run).collect(),
    }
}

/// Hands each chunk of `items` to `update`, with the index of its first item, and gives the
/// results in order.
pub fn update_chunks<T: Send, R: Send>(
    items: &mut [T],
    chunk: usize,
    update: impl Fn(usize, &mut [T]) -> R + Sync,
) -> Vec<R> {
    let chunk = chunk.max(1);
    let run = |(index, items)| update(index * chunk, items);
    if items.len() <= chunk {
        items.chunks_mut(chunk).enumerate().map(run).collect()
    } else {
        items.par_chunks_mut(chunk).with_max_len(1).enumerate().map(run).collect()
    }
}

/// The same for chunks of a matrix's rows.
pub fn update_rows<R: Send>(
    mut rest: MatMut<'_, f64>,
    chunk: usize,
    update: impl Fn(usize, MatMut<'_, f64>) -> R + Sync,
) -> Vec<R> {
    let (chunk, mut tasks) = (chunk.max(1), Vec::new());
    while rest.nrows() > 0 {
        let count = chunk.min(rest.nrows());
        let (task, later) = rest.split_at_row_mut(count);
        tasks.push(task);
        rest = later;
    }
    update_chunks(&mut tasks, 1, |index, task| update(index * chunk, task[0].as_mut()))
}

/// Runs many short rounds of parallel work, of about `cost` multiply-adds in all, from inside the
/// pool. From outside it, each round would put the caller to sleep and wake it again. Work that is
/// too little for its rounds to be split stays on the calling thread.
pub fn in_pool<R: Send>(cost: usize, work: impl FnOnce() -> R + Send) -> R {
    if cost < 32 * TASK_COST { work() } else { rayon::scope(|_| work()) }
}
