//! Which rows a phase works on, and which of those each round optimises.

use crate::problem::{Offsets, Problem, Rates};

/// A working set takes an eighth of the active rows, within these sizes. Larger ones need fewer
/// rounds, but their Gram matrix and its SMO then cost more than updating the residuals.
const SMALLEST: usize = 256;
const LARGEST: usize = 1024;

/// The rows of one round, and their residuals.
pub(super) struct WorkingSet {
    pub(super) rows: Vec<usize>,
    pub(super) residuals: Vec<f64>,
    /// The violation at which to stop: solving a set exactly is wasted if others will disturb it.
    pub(super) goal: f64,
}

/// The rows of one phase.
pub(super) struct Active {
    pub(super) rows: Vec<usize>,
    pub(super) residuals: Vec<f64>,
    /// As each group sees them.
    offsets: Vec<Vec<Offsets>>,
    /// Positions in `rows` of the last working set, newest first; after [`Self::note`], its free ones.
    last: Vec<usize>,
}

impl Active {
    /// The rows that are free or part of a violating pair, and the rest.
    pub(super) fn split(problem: &Problem, beta: &[f64], residuals: &[f64]) -> (Self, Vec<usize>) {
        let best = Vec::from_iter(problem.groups().map(|it| problem.rates(it, beta, residuals)));
        let (rows, resting): (Vec<usize>, _) = (0..problem.len()).partition(|&row| {
            let (Offsets { rise, fall }, best) =
                (problem.offsets(row, beta[row]), best[problem.group(row)]);
            problem.len() <= SMALLEST
                || residuals[row] + rise >= best.fall
                || residuals[row] + fall <= best.rise
        });
        let residuals = rows.iter().map(|&row| residuals[row]).collect();
        let offsets_in =
            |group| rows.iter().map(|&row| problem.offsets_in(group, row, beta[row])).collect();
        let offsets = problem.groups().map(offsets_in).collect();
        (Self { rows, residuals, offsets, last: Vec::new() }, resting)
    }

    /// The worst violators in each direction, with free rows of the last set to prevent zigzags.
    /// `None` once the violation is down to `goal`.
    pub(super) fn next_working_set(&mut self, goal: f64) -> Option<WorkingSet> {
        let rows =
            |group: usize| self.residuals.iter().copied().zip(self.offsets[group].iter().copied());
        let best = Vec::from_iter((0..self.offsets.len()).map(|group| Rates::best(rows(group))));
        let violation = best.iter().map(|rates| rates.violation()).fold(0.0, f64::max);
        if violation <= goal {
            return None;
        }
        let size = (self.rows.len() / 8).clamp(SMALLEST, LARGEST);
        let whole = self.rows.len() <= 2 * size;
        if whole {
            self.last = (0..self.rows.len()).collect();
        } else {
            self.last.truncate(size / 2);
            let each = (size - self.last.len()) / (2 * best.len());
            let mut taken = vec![false; self.rows.len()];
            self.last.iter().for_each(|&position| taken[position] = true);
            let mut chosen = Vec::new();
            for (group, best) in best.iter().enumerate() {
                let rising = rows(group).map(|(r, offsets)| r + offsets.rise - best.fall);
                chosen.extend(greatest(each, rising, &mut taken));
                let falling = rows(group).map(|(r, offsets)| best.rise - (r + offsets.fall));
                chosen.extend(greatest(each, falling, &mut taken));
            }
            self.last.splice(0..0, chosen);
        }
        Some(WorkingSet {
            rows: self.last.iter().map(|&position| self.rows[position]).collect(),
            residuals: self.last.iter().map(|&position| self.residuals[position]).collect(),
            goal: if whole { goal / 4.0 } else { violation / 10.0 },
        })
    }

    /// Takes in the last working set's new coefficients.
    pub(super) fn note(&mut self, problem: &Problem, beta: &[f64]) {
        self.last.retain(|&position| {
            let row = self.rows[position];
            self.offsets[problem.group(row)][position] = problem.offsets(row, beta[row]);
            problem.is_free(row, beta[row])
        });
    }
}

/// Takes the positions of the `count` greatest positive scores that are not yet taken.
fn greatest(count: usize, scores: impl Iterator<Item = f64>, taken: &mut [bool]) -> Vec<usize> {
    let mut best: Vec<(f64, usize)> = Vec::with_capacity(4 * count);
    let prune = |best: &mut Vec<(f64, usize)>| {
        let threshold = best.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0)).1.0;
        best.truncate(count);
        threshold
    };
    let mut threshold = 0.0;
    for (position, score) in scores.enumerate() {
        if score > threshold && !taken[position] {
            best.push((score, position));
            if best.len() == 4 * count {
                threshold = prune(&mut best);
            }
        }
    }
    if best.len() > count {
        prune(&mut best);
    }
    best.iter().for_each(|&(_, position)| taken[position] = true);
    best.into_iter().map(|(_, position)| position).collect()
}
