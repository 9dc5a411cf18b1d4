//! The assignment step, for only the rows that could have changed cluster.
//!
//! A row whose centre leads all others by some distance keeps it until that centre's moves and the
//! largest of the others' add up to the lead (Hamerly). Each cluster totals these moves as its
//! drift, and each row notes the drift at which its lead expires.

use mercer_core::Result;
use mercer_linalg_utils::{Nearest, NearestCenter, parallel};

use super::means::Means;
use crate::labels::sizes;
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
        assignment.sizes = sizes(&assignment.labels, k);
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
        let limits = &Vec::from_iter(drifts.iter().map(|drift| drift * DRIFT_MARGIN));
        let chunks = self.labels.chunks_mut(chunk).zip(self.expiries.chunks_mut(chunk));
        let parts = chunks.zip((0..).step_by(chunk));
        let mut parts = Vec::from_iter(parts.map(|((labels, expiries), start)| Part {
            start,
            labels,
            expiries,
        }));
        let moves = parallel::update_chunks(&mut parts, 1, |_, part| {
            let (part, rows) = (&mut part[0], means.points.rows);
            if first {
                part.assign(nearest.find(rows, part.start..part.start + part.labels.len()));
                return Vec::new();
            }
            let expired = part.expired(limits);
            part.reassign(&expired, nearest.find(rows.pick(&expired), 0..expired.len()), drifts)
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
            self.sizes = sizes(&self.labels, k);
            self.expiries.fill(0.0);
            self.moves = None;
        }
        Ok(())
    }
}

/// One task's rows, from `start` on.
struct Part<'a> {
    start: usize,
    labels: &'a mut [u32],
    expiries: &'a mut [f64],
}

impl Part<'_> {
    /// Before any centre has drifted, a lead expires at its own size.
    fn assign(&mut self, found: Nearest) {
        self.labels.copy_from_slice(&found.labels);
        self.expiries.copy_from_slice(&found.leads);
    }

    /// The rows whose expiry their cluster's limit has reached.
    #[inline(never)]
    fn expired(&self, limits: &[f64]) -> Vec<usize> {
        // Writing every row, and keeping only those that count, avoids unpredictable branches.
        let (mut rows, mut count) = (vec![0; self.labels.len()], 0);
        for (row, (&label, &expiry)) in (self.start..).zip(self.labels.iter().zip(&*self.expiries))
        {
            rows[count] = row;
            count += usize::from(expiry <= limits[label as usize]);
        }
        rows.truncate(count);
        rows
    }

    #[inline(never)]
    fn reassign(&mut self, rows: &[usize], found: Nearest, drifts: &[f64]) -> Vec<Move> {
        let (start, labels) = (self.start, &mut *self.labels);
        let expiries = &mut self.expiries[..labels.len()];
        let (mut moves, mut moved) = (vec![Move::default(); rows.len()], 0);
        for (&row, (&to, lead)) in rows.iter().zip(found.labels.iter().zip(&found.leads)) {
            let from = std::mem::replace(&mut labels[row - start], to);
            expiries[row - start] = drifts[to as usize] + lead;
            moves[moved] = Move { row, from, to };
            moved += usize::from(from != to);
        }
        moves[..moved].to_vec()
    }
}
