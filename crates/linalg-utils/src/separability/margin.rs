//! The widest margin, by Goldfarb and Idnani's dual active-set method.
//!
//! It minimises `‖w‖` subject to `c·w ≥ 1`, where `c` is half of any row of one class less any row
//! of the other, each moved anywhere within its slack. These constraints are never listed: one pass
//! over the rows finds the one that is most violated. If they cannot all be met, the method ends
//! with a convex combination of them that is zero, which is a point common to both hulls.

use mercer_core::RowMajor;
use qd::Quad;

use super::basis::Basis;
use super::number::{Number, add_multiple, dot};

/// A constraint is met if it falls short by no more than this and its rounding.
const TOLERANCE: f64 = 1e-10;

/// Rows from −1 to 1, of which each class has at least one.
pub(super) struct Problem<'a> {
    pub(super) rows: &'a RowMajor,
    pub(super) slack: &'a [f64],
    pub(super) labels: &'a [bool],
}

pub(super) enum Verdict {
    Apart { weights: Vec<f64>, level: f64 },
    Touching,
}

/// A constraint, and its Lagrange multiplier.
struct Constraint<T> {
    normal: Vec<T>,
    multiplier: T,
}

impl Problem<'_> {
    /// `None` if this precision yields no certificate.
    pub(super) fn solve<T: Number>(&self) -> Option<Verdict> {
        let d = self.rows.width();
        let (mut w, mut basis) = (vec![T::ZERO; d], Basis::empty());
        let mut active: Vec<Constraint<T>> = Vec::new();
        for _ in 0..1000 + 100 * d {
            let (normal, level) = self.worst_constraint(&w);
            let size: f64 = w.iter().map(|weight| weight.rounded().abs()).sum();
            let noise = (d + 4) as f64 * T::ROUNDING * size;
            if noise > 1e-4 || noise.is_nan() {
                // The margin is at most 1/‖w‖, and that is now next to nothing.
                return self.touching(active.iter().map(|held| (held.multiplier, &held.normal)));
            }
            if dot(&normal, &w).rounded() >= 1.0 - TOLERANCE - noise {
                let weights = w.into_iter().map(T::rounded).collect();
                return Some(Verdict::Apart { weights, level });
            }

            // Move towards the new constraint, and let go of those whose multipliers reach zero.
            let mut multiplier = T::ZERO;
            loop {
                let split = basis.split(&normal);
                let blocking = first_to_vanish(&active, &split.shares);
                let full_step = (split.rest_length.rounded() > T::NEGLIGIBLE).then(|| {
                    (T::from(1.0) - dot(&normal, &w)) / (split.rest_length * split.rest_length)
                });
                let (step, dropped) = match (full_step, blocking) {
                    (Some(full), Some((_, partial))) if full <= partial => (full, None),
                    (_, Some((index, partial))) => (partial, Some(index)),
                    (Some(full), None) => (full, None),
                    (None, None) => {
                        let held = split.shares.iter().zip(&active);
                        let held = held.map(|(&share, held)| (T::ZERO - share, &held.normal));
                        return self.touching(held.chain([(T::from(1.0), &normal)]));
                    }
                };
                if full_step.is_some() {
                    add_multiple(&mut w, step, &split.rest);
                }
                for (held, &share) in active.iter_mut().zip(&split.shares) {
                    held.multiplier = held.multiplier - step * share;
                }
                multiplier = multiplier + step;
                let Some(index) = dropped else {
                    basis.push(split);
                    break;
                };
                basis.remove(index);
                active.remove(index);
            }
            active.push(Constraint { normal, multiplier });
        }
        None
    }

    /// The `c` with the least `c·w`, and the level that puts the hyperplane midway between its rows.
    fn worst_constraint<T: Number>(&self, w: &[T]) -> (Vec<T>, f64) {
        let mut nearest = [-f64::MAX, f64::MAX].map(|score| (T::from(score), self.rows.row(0)));
        for (row, &label) in self.rows.iter().zip(self.labels) {
            let (score, nearest) = (dot(w, row), &mut nearest[usize::from(label)]);
            if (label & (score < nearest.0)) | (!label & (score > nearest.0)) {
                *nearest = (score, row);
            }
        }
        let [(high, below), (low, above)] = nearest;
        let entry = |j: usize| {
            let against = f64::from(w[j] < T::ZERO) - f64::from(w[j] > T::ZERO);
            (T::from(above[j]) - T::from(below[j])) * T::from(0.5)
                + T::from(against * self.slack[j])
        };
        ((0..w.len()).map(entry).collect(), -(low + high).rounded() / 2.0)
    }

    /// Checks that a convex combination of constraints is zero, to within the slack once more.
    fn touching<'c, T: Number + 'c>(
        &self,
        terms: impl Iterator<Item = (T, &'c Vec<T>)>,
    ) -> Option<Verdict> {
        let (mut sum, mut total) = (vec![Quad::from(0.0); self.slack.len()], 0.0);
        for (share, normal) in terms.filter(|(share, _)| *share > T::ZERO) {
            total += share.rounded();
            sum.iter_mut().zip(normal).for_each(|(sum, entry)| *sum += share.wide() * entry.wide());
        }
        let zero = sum.iter().zip(self.slack).all(|(sum, slack)| sum.0.abs() < slack * total);
        zero.then_some(Verdict::Touching)
    }
}

/// The constraint whose multiplier reaches zero first, and the step at which it does.
fn first_to_vanish<T: Number>(active: &[Constraint<T>], shares: &[T]) -> Option<(usize, T)> {
    let falling = shares.iter().enumerate().filter(|(_, share)| share.rounded() > T::NEGLIGIBLE);
    let steps = falling.map(|(index, &share)| (index, active[index].multiplier / share));
    steps.reduce(|least, next| if next.1 < least.1 { next } else { least })
}
