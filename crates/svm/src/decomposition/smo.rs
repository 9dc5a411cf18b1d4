//! Sequential minimal optimisation of one working set, with the second-order choice of pairs of
//! Fan, Chen and Lin (2005), on vector instructions.

use mercer_core::RowMajor;
use mercer_linalg_utils::simd::{Simd, Vector, WithSimd, dispatch};

use super::working_set::WorkingSet;
use crate::problem::{Bounds, Offsets, Problem};

/// The working set's new coefficients, and the steps taken. The Gram matrix's rows are padded to a
/// whole number of registers.
pub(super) fn solve(
    problem: &Problem,
    set: &WorkingSet,
    gram: &RowMajor,
    beta: Vec<f64>,
    tolerance: f64,
) -> (Vec<f64>, usize) {
    let padded = |value_of: &dyn Fn(usize) -> f64, padding: f64| {
        (0..gram.width()).map(|i| if i < set.rows.len() { value_of(i) } else { padding }).collect()
    };
    let offsets = |group, i: usize| problem.offsets_in(group, set.rows[i], beta[i]);
    let rises = |group| padded(&|i| offsets(group, i).rise, f64::NEG_INFINITY);
    let falls = |group| padded(&|i| offsets(group, i).fall, f64::INFINITY);
    dispatch(Smo {
        problem,
        rows: &set.rows,
        gram,
        goal: set.goal.max(tolerance / 2.0),
        residuals: padded(&|i| set.residuals[i], 0.0),
        diagonal: padded(&|i| gram.row(i)[i], 1.0),
        rises: problem.groups().map(rises).collect(),
        falls: problem.groups().map(falls).collect(),
        positions: padded(&|i| i as f64, 0.0),
        beta,
    })
}

/// Repeated rows have no curvature between them. This share of their squared lengths stands in.
const LEAST_CURVATURE: f64 = 1e-15;

struct Smo<'a> {
    problem: &'a Problem,
    rows: &'a [usize],
    gram: &'a RowMajor,
    goal: f64,
    beta: Vec<f64>,
    residuals: Vec<f64>,
    diagonal: Vec<f64>,
    /// The offsets, as each group sees them.
    rises: Vec<Vec<f64>>,
    falls: Vec<Vec<f64>>,
    positions: Vec<f64>,
}

impl WithSimd for Smo<'_> {
    type Output = (Vec<f64>, usize);

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) -> Self::Output {
        let (mut last_step, limit) = ((0, 0, 0.0), 20 * self.rows.len() + 1000);
        for steps in 0..limit {
            let (mut group, mut first) = (0, self.update_and_choose_first(simd, 0, last_step));
            if self.rises.len() == 2 {
                let other = self.update_and_choose_first(simd, 1, (0, 0, 0.0));
                if other.1 - other.2 > first.1 - first.2 {
                    (group, first) = (1, other);
                }
            }
            let (i, rise, fall) = first;
            if rise - fall <= self.goal || (rise - fall).is_nan() {
                return (self.beta, steps);
            }
            let j = self.choose_second(simd, group, i, rise);
            last_step = (i, j, self.step(group, i, j));
        }
        (self.beta, limit)
    }
}

impl Smo<'_> {
    /// Applies the last step to the residuals. Gives a group's best row to raise, its rate, and the
    /// best rate for lowering a row.
    #[inline(always)]
    fn update_and_choose_first<S: Simd>(
        &mut self,
        simd: S,
        group: usize,
        (i, j, step): (usize, usize, f64),
    ) -> (usize, f64, f64) {
        let (width, step) = (Vector::<f64, S>::WIDTH, Vector::splat(simd, step));
        let (mut best, mut least) = (Greatest::new(simd), Vector::splat(simd, f64::INFINITY));
        let columns =
            self.gram.row(i).chunks_exact(width).zip(self.gram.row(j).chunks_exact(width));
        let offsets =
            self.rises[group].chunks_exact(width).zip(self.falls[group].chunks_exact(width));
        let rows = self.residuals.chunks_exact_mut(width).zip(self.positions.chunks_exact(width));
        for (((residuals, positions), (rises, falls)), (raised, lowered)) in
            rows.zip(offsets).zip(columns)
        {
            let change = Vector::load(simd, lowered) - Vector::load(simd, raised);
            let updated = change.mul_add(step, Vector::load(simd, residuals));
            updated.store(residuals);
            best.offer(updated + Vector::load(simd, rises), Vector::load(simd, positions));
            least = least.min(updated + Vector::load(simd, falls));
        }
        let (row, rise) = best.winner();
        (row, rise, least.values().iter().fold(f64::INFINITY, |a, &b| if b < a { b } else { a }))
    }

    /// The row to lower that, with row `i`, promises the largest gain: violation² / curvature.
    #[inline(always)]
    fn choose_second<S: Simd>(&self, simd: S, group: usize, i: usize, rise: f64) -> usize {
        let width = Vector::<f64, S>::WIDTH;
        let (zero, tiny) = (Vector::splat(simd, 0.0), Vector::splat(simd, f64::MIN_POSITIVE));
        let (own, least) =
            (Vector::splat(simd, self.diagonal[i]), Vector::splat(simd, LEAST_CURVATURE));
        let (unit, rise) =
            (Vector::splat(simd, self.problem.scale.recip()), Vector::splat(simd, rise));
        let mut best = Greatest::new(simd);
        let kernel = self.gram.row(i).chunks_exact(width).zip(self.diagonal.chunks_exact(width));
        let rates = self.residuals.chunks_exact(width).zip(self.falls[group].chunks_exact(width));
        for (((residuals, falls), (cross, diagonal)), positions) in
            rates.zip(kernel).zip(self.positions.chunks_exact(width))
        {
            let violation = (rise - (Vector::load(simd, residuals) + Vector::load(simd, falls)))
                .max(zero)
                * unit;
            let (lengths, cross) = (own + Vector::load(simd, diagonal), Vector::load(simd, cross));
            let curvature = (lengths - cross - cross).max(lengths.abs().mul_add(least, tiny));
            best.offer(violation * violation / curvature, Vector::load(simd, positions));
        }
        best.winner().0
    }

    /// Raises `βᵢ` and lowers `βⱼ` alike, to the minimum or to the first kink or bound on the way.
    #[inline(always)]
    fn step(&mut self, group: usize, i: usize, j: usize) -> f64 {
        let (rises, falls) = (&mut self.rises[group], &mut self.falls[group]);
        let violation = (self.residuals[i] + rises[i]) - (self.residuals[j] + falls[j]);
        let lengths = self.diagonal[i] + self.diagonal[j];
        let curvature = (lengths - 2.0 * self.gram.row(i)[j])
            .max(LEAST_CURVATURE * lengths.abs() + f64::MIN_POSITIVE);
        let (Bounds { upper, .. }, Bounds { lower, .. }) =
            (self.problem.bounds[self.rows[i]], self.problem.bounds[self.rows[j]]);
        let ceiling = if self.beta[i] < 0.0 { 0.0 } else { upper };
        let floor = if self.beta[j] > 0.0 { 0.0 } else { lower };
        let step =
            (violation.max(0.0) / curvature).min(ceiling - self.beta[i]).min(self.beta[j] - floor);
        // What comes within rounding of a limit is at it, or the row would count as free.
        let reaches = |room: f64| step >= room * (1.0 - 1e-13);
        self.beta[i] = if reaches(ceiling - self.beta[i]) { ceiling } else { self.beta[i] + step };
        self.beta[j] = if reaches(self.beta[j] - floor) { floor } else { self.beta[j] - step };
        for row in [i, j] {
            let Offsets { rise, fall } = self.problem.offsets(self.rows[row], self.beta[row]);
            (rises[row], falls[row]) = (rise, fall);
        }
        step
    }
}

/// The greatest value offered in each lane, and its position.
struct Greatest<S: Simd> {
    values: Vector<f64, S>,
    positions: Vector<f64, S>,
}

impl<S: Simd> Greatest<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { values: Vector::splat(simd, f64::NEG_INFINITY), positions: Vector::splat(simd, 0.0) }
    }

    #[inline(always)]
    fn offer(&mut self, values: Vector<f64, S>, positions: Vector<f64, S>) {
        self.positions = self.values.if_less(values, positions, self.positions);
        self.values = self.values.max(values);
    }

    #[inline(always)]
    fn winner(&self) -> (usize, f64) {
        let (values, mut best) = (self.values.values(), 0);
        for lane in 1..values.len() {
            best = std::hint::select_unpredictable(values[lane] > values[best], lane, best);
        }
        (self.positions.values()[best] as usize, values[best])
    }
}
