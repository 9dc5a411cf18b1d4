//! The assignment step, for only the rows that could have changed cluster.
//!
//! A row whose centre leads all others by some distance keeps it until that centre's moves and the
//! largest of the others' add up to the lead (Hamerly). Each cluster totals these moves as its
//! drift, and each row notes the drift at which its lead expires.

use mercer_core::Result;
use mercer_linalg_utils::{Nearest, NearestCenter, parallel};

use super::means::Means;
use crate::moves::{Move, add_drifts};
use crate::seeding;

/// Covers the rounding in the shifts and in their running totals.
const DRIFT_MARGIN: f64 = 1.0 + 1e-10;

pub(super) struct Assignment {
    labels: Vec<u32>,
    expiries: Vec<f64>,
    drifts: Vec<f64>,
    sizes: Vec<usize>,
    moves: Option<Vec<Move>>,
}

impl Assignment {
    pub(super) fn new(means: &mut Means<'_>) -> Result<Self> {
        let (n, k) = (means.points.rows.len(), means.centers.len());
        let (labels, expiries, drifts) = (vec![0; n], vec![0.0; n], vec![0.0; k]);
        let mut assignment = Self { labels, expiries, drifts, sizes: Vec::new(), moves: None };
        assignment.assign_expired(means);
        assignment.sizes = seeding::sizes(&assignment.labels, k);
        assignment.refill(means)?;
        Ok(assignment)
    }

    pub(super) fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// What the last step changed, unless it started afresh.
    pub(super) fn moves(&self) -> Option<&[Move]> {
        self.moves.as_deref()
    }

    /// Gives each row its nearest centre again, after the centres have moved by `shifts`.
    pub(super) fn refresh(&mut self, means: &mut Means<'_>, shifts: &[f64]) -> Result<()> {
        add_drifts(&mut self.drifts, shifts);
        let moves = self.assign_expired(means);
        for &Move { from, to, .. } in &moves {
            self.sizes[from as usize] -= 1;
            self.sizes[to as usize] += 1;
        }
        self.moves = Some(moves);
        self.refill(means)
    }

    fn assign_expired(&mut self, means: &Means<'_>) -> Vec<Move> {
        let first = self.sizes.is_empty();
        let nearest = NearestCenter::new(means.centers.rows());
        let (chunk, drifts) = (2 * nearest.rows_per_task(), self.drifts.as_slice());
        let mut tasks: Vec<_> =
            self.labels.chunks_mut(chunk).zip(self.expiries.chunks_mut(chunk)).collect();
        let moves = parallel::update_chunks(&mut tasks, 1, |index, task| {
            let ((labels, expiries), start) = (std::mem::take(&mut task[0]), index * chunk);
            if first {
                // Reading fresh memory before writing it would fault each page twice.
                labels.fill(0);
                expiries.fill(0.0);
            }
            let (mut expired, mut count) = (vec![0; labels.len()], 0);
            for (i, (&label, &expiry)) in labels.iter().zip(expiries.iter()).enumerate() {
                expired[count] = start + i;
                count += usize::from(expiry <= drifts[label as usize] * DRIFT_MARGIN);
            }
            let found = nearest.find(means.points.rows.pick(&expired), 0..count);
            // Writing every row, and keeping only those that count, avoids unpredictable branches.
            let (mut moves, mut moved) = (vec![Move::default(); count], 0);
            for (&row, Nearest { index: to, lead }) in expired.iter().zip(found) {
                let from = std::mem::replace(&mut labels[row - start], to);
                expiries[row - start] = drifts[to as usize] + lead;
                moves[moved] = Move { row, from, to };
                moved += usize::from(!first & (from != to));
            }
            moves[..moved].to_vec()
        });
        moves.concat()
    }

    fn refill(&mut self, means: &mut Means<'_>) -> Result<()> {
        if self.sizes.contains(&0) {
            let (k, distances) =
                (self.sizes.len(), means.distances(&self.labels, 0..self.labels.len()));
            for (cluster, row) in seeding::refill(&means.points, k, &mut self.labels, distances)? {
                means.points.rows.read(row, means.centers.row_mut(cluster));
            }
            self.sizes = seeding::sizes(&self.labels, k);
            self.expiries.fill(0.0);
            self.moves = None;
        }
        Ok(())
    }
}
