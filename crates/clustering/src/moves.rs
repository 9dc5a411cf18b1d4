//! Keeping sums over clusters up to date from the rows that change cluster.

use mercer_core::Weights;

/// A row that changes cluster.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Move {
    pub(crate) row: usize,
    pub(crate) from: u32,
    pub(crate) to: u32,
}

impl Move {
    pub(crate) fn between(before: &[u32], after: &[u32]) -> Vec<Self> {
        let changes = before.iter().zip(after).enumerate().filter(|(_, (from, to))| from != to);
        changes.map(|(row, (&from, &to))| Self { row, from, to }).collect()
    }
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

/// Adds to each cluster's drift the most that these shifts of the centres can take off the lead by
/// which one of its rows prefers it (Hamerly).
pub(crate) fn add_drifts(drifts: &mut [f64], shifts: &[f64]) {
    let (mut largest, mut second) = (0.0f64, 0.0f64);
    for &shift in shifts {
        (largest, second) = (largest.max(shift), second.max(largest.min(shift)));
    }
    for (drift, &shift) in drifts.iter_mut().zip(shifts) {
        *drift += shift + if shift == largest { second } else { largest };
    }
}
