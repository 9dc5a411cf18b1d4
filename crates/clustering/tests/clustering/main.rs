//! Each clustering against its theorems.

mod kernel_kmeans;
mod klines;
mod kmeans;
mod kmedoids;
mod mean_shift;
mod mini_batch;
mod mixture;

use mercer_clustering::prelude::*;

fn never_rises(trace: Trace, slack: f64) -> bool {
    trace
        .into_steps()
        .windows(2)
        .all(|pair| pair[0].run != pair[1].run || pair[1].objective <= pair[0].objective + slack)
}
