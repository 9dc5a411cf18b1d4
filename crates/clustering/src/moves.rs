//! Keeping sums over clusters up to date from the rows that change cluster.

use mercer_core::Weights;

/// A row that changes cluster.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Move {
    pub(crate) row: usize,
    pub(crate) from: u32,
    pub(crate) to: u32,
}

/// Each cluster's total weight.
pub(crate) struct Masses {
    pub(crate) now: Vec<f64>,
    /// All the weight that each cluster has held since it was last counted afresh.
    turnover: Vec<f64>,
}

impl Masses {
    pub(crate) fn count(labels: &[u32], weights: Weights<'_>, k: usize) -> Self {
        let mut now = vec![0.0; k];
        labels.iter().enumerate().for_each(|(row, &label)| now[label as usize] += weights.of(row));
        Self { turnover: now.clone(), now }
    }

    /// Applies the moves. False if so much has left a cluster that a running sum over it would be
    /// mostly rounding error, and everything must be counted afresh.
    pub(crate) fn follow(&mut self, moves: &[Move], weights: Weights<'_>) -> bool {
        for &Move { row, from, to } in moves {
            self.now[from as usize] -= weights.of(row);
            self.now[to as usize] += weights.of(row);
            self.turnover[to as usize] += weights.of(row);
        }
        self.now.iter().zip(&self.turnover).all(|(now, turnover)| 64.0 * now > *turnover)
    }
}
