//! A cluster for each row.

use mercer_core::{Error, Result, Sample};

/// Checks a cluster below `k` for each given row, and keeps those of the sample's rows.
pub(crate) fn starting_labels(sample: &Sample<'_>, labels: &[usize], k: usize) -> Result<Vec<u32>> {
    if let Some(row) = labels.iter().position(|&label| label >= k) {
        let (value, requirement) = (labels[row].to_string(), "a cluster from 0 to k − 1");
        return Err(Error::Entry { what: "starting label", row, value, requirement });
    }
    Ok(sample.keep("starting labels", labels)?.iter().map(|&label| label as u32).collect())
}

/// The number of rows in each cluster.
pub(crate) fn sizes(labels: &[u32], k: usize) -> Vec<usize> {
    let mut sizes = vec![0; k];
    labels.iter().for_each(|&label| sizes[label as usize] += 1);
    sizes
}

/// Gives a cluster the rows that are nearer to it than to their own.
pub(crate) fn claim(cluster: usize, distances: &[f64], labels: &mut [u32], nearest: &mut [f64]) {
    for ((&distance, label), nearest) in distances.iter().zip(labels).zip(nearest) {
        *label = std::hint::select_unpredictable(distance < *nearest, cluster as u32, *label);
        *nearest = nearest.min(distance);
    }
}
