//! The objective and its gradient, in one pass over the rows.

use faer::{Mat, MatMut, MatRef};
use mercer_core::{Result, RowMajor, Rows, Sample, Weights, check};
use mercer_linalg_utils::products::{add, centre_into, dot};
use mercer_linalg_utils::simd::{LANES, Lanes, vectorized};
use mercer_linalg_utils::{Factor, Moments, Scatter, dense, parallel};

use super::odds::{Odds, Verdict, probabilities};
use crate::lanes::each;

/// The first class's score is held at zero. Each other class has, in `θ`, a weight for each column
/// and then its score at the origin.
pub(super) struct Loss<'a> {
    pub(super) rows: Rows<'a>,
    pub(super) weights: Weights<'a>,
    pub(super) codes: &'a [u32],
    pub(super) k: usize,
    pub(super) lambda: f64,
    pub(super) origin: Vec<f64>,
    pub(super) moments: Moments,
    /// The rows' own scatter, unless it is too dear.
    pub(super) scatter: Option<Scatter>,
    /// The columns that are left out, because nothing else would settle their coefficients.
    pub(super) aliased: Vec<bool>,
}

/// The objective at some `θ`.
pub(super) struct Point {
    pub(super) theta: Vec<f64>,
    pub(super) value: f64,
    pub(super) gradient: Vec<f64>,
    /// Each row's score for every class but the first.
    pub(super) scores: RowMajor,
    /// Whether every row's own class scores highest.
    pub(super) separates: bool,
}

impl<'a> Loss<'a> {
    pub(super) fn new(
        sample: &'a Sample<'a>,
        codes: &'a [u32],
        k: usize,
        lambda: f64,
    ) -> Result<Self> {
        let (rows, weights) = (sample.rows(), sample.weights());
        check::memory("the scores", rows.len(), 4 * k)?;
        let d = rows.width();
        let scatter =
            (d <= rows.len() && (d <= 256 || lambda == 0.0)).then(|| Scatter::of(rows, weights));
        let moments = scatter
            .as_ref()
            .map_or_else(|| Moments::of(rows, weights), |scatter| scatter.moments().clone());
        moments.vouch_for(sample)?;
        check::no_overflow("the variance", &moments.variances())?;
        let aliased: Vec<bool> =
            moments.variances().iter().map(|&variance| variance == 0.0).collect();
        Ok(Self {
            rows,
            weights,
            codes,
            k,
            lambda,
            origin: moments.mean(),
            moments,
            scatter,
            aliased,
        })
    }

    /// Leaves out the columns that are combinations of earlier ones.
    pub(super) fn find_aliases(&mut self) {
        let (root, rounding) =
            (|| Scatter::root(&[self.rows], self.weights), self.moments.rounding(self.rows));
        let factor = match &self.scatter {
            Some(scatter) => Factor::new(scatter.matrix().as_ref(), &rounding, 1e-6, root),
            None => Factor::of_root(root(), &rounding),
        };
        factor.dropped().for_each(|column| self.aliased[column] = true);
    }

    /// If the rows still in doubt huddle far from the origin, their rounding can drown the pull of
    /// all the others. This moves the origin to them, and gives the same point's new `θ`.
    pub(super) fn recentre(&mut self, point: &Point) -> Option<Vec<f64>> {
        if point.scores.values().iter().all(|score| score.abs() < 20.0) {
            return None;
        }
        let beside_the_top = |row: &[f64]| {
            let top = (0..self.k).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(0);
            row[..top].iter().chain(&row[top + 1..]).sum::<f64>() / row[top]
        };
        let doubts =
            Vec::from_iter(probabilities(self.k, point.scores.values()).iter().map(beside_the_top));
        let doubtful = Moments::of(self.rows, Weights(Some(&doubts)));
        let shift = doubtful.mean_from(&self.origin);
        if !shift
            .iter()
            .zip(doubtful.variances())
            .any(|(shift, variance)| shift * shift > 1e6 * variance)
        {
            return None;
        }
        let (origin, d) = (doubtful.mean(), self.rows.width());
        let shift: Vec<f64> = origin.iter().zip(&self.origin).map(|(new, old)| new - old).collect();
        let mut theta = point.theta.clone();
        theta.chunks_mut(d + 1).for_each(|part| part[d] += dot(&part[..d], &shift));
        self.origin = origin;
        Some(theta)
    }

    /// The length of one class's part of `θ`.
    pub(super) fn stride(&self) -> usize {
        self.rows.width() + 1
    }

    /// The best `θ` with all weights zero.
    pub(super) fn start(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.k];
        self.codes
            .iter()
            .enumerate()
            .for_each(|(row, &class)| totals[class as usize] += self.weights.of(row));
        let part = |total: &f64| {
            std::iter::repeat_n(0.0, self.rows.width()).chain([total.ln() - totals[0].ln()])
        };
        totals[1..].iter().flat_map(part).collect()
    }

    /// The penalty is `λ Σₐᵦ coupling(a, b) wₐ·wᵦ`. With more than two classes, that is `λ‖w‖²` summed
    /// over all of them once the mean of their weights, which changes no probability, is taken off.
    pub(super) fn coupling(&self, a: usize, b: usize) -> f64 {
        f64::from(a == b) - if self.k > 2 { 1.0 / self.k as f64 } else { 0.0 }
    }

    pub(super) fn at(&self, theta: Vec<f64>) -> Point {
        let (d, m) = (self.rows.width(), self.k - 1);
        let mut scores = RowMajor::zeros(self.rows.len(), m);
        let block = (8192 / d).clamp(LANES, 512).next_multiple_of(LANES);
        let chunk = parallel::chunk_for(d * (16 + 2 * m) + 128 * m)
            .max(self.rows.len() / 16)
            .next_multiple_of(block);
        let parts = parallel::update_chunks(scores.values_mut(), chunk * m, |start, scores| {
            self.part(&theta, start / m, block, scores)
        });

        let mut point =
            Point { value: 0.0, gradient: vec![0.0; theta.len()], theta, scores, separates: true };
        for (value, gradient, separates) in parts {
            point.value += value;
            point.separates &= separates;
            add(&mut point.gradient, &gradient);
        }
        let mut mean = vec![0.0; d];
        point.theta.chunks(d + 1).for_each(|w| add(&mut mean, w));
        mean.iter_mut().for_each(|sum| *sum *= -self.coupling(0, 1));
        for (w, gradient) in point.theta.chunks(d + 1).zip(point.gradient.chunks_mut(d + 1)) {
            let pull: Vec<f64> =
                w.iter().zip(&mean).map(|(w, mean)| 2.0 * self.lambda * (w - mean)).collect();
            point.value += dot(&pull, &w[..d]) / 2.0;
            add(gradient, &pull);
        }
        point
    }

    /// The log loss of the rows from `first` on, its gradient, and whether they are all right.
    fn part(
        &self,
        theta: &[f64],
        first: usize,
        block: usize,
        scores: &mut [f64],
    ) -> (f64, Vec<f64>, bool) {
        let (d, m) = (self.rows.width(), self.k - 1);
        let slopes = MatRef::from_column_major_slice(theta, d + 1, m).subrows(0, d);
        let block = block.min(scores.len() / m);
        let (mut centred, mut gradient) = (vec![0.0; block * d], vec![0.0; theta.len()]);
        let (mut odds, mut tally) = (Odds::new(self.k), Tally::new(m, block));
        for (start, scores) in (first..).step_by(block).zip(scores.chunks_mut(block * m)) {
            let count = scores.len() / m;
            centre_into(self.rows, start..start + count, &self.origin, Weights(None), &mut centred);
            let x = MatRef::from_row_major_slice(&centred[..count * d], count, d);
            for (class, part) in theta.chunks(d + 1).enumerate() {
                scores.chunks_exact_mut(m).for_each(|scores| scores[class] = part[d]);
            }
            dense::add_product(MatMut::from_row_major_slice_mut(scores, count, m), 1.0, x, slopes);

            vectorized(
                #[inline(always)]
                || {
                    for (panel, scores) in scores.chunks(LANES * m).enumerate() {
                        let (mut own, mut weights) = (Lanes::default(), Lanes::default());
                        let rows =
                            start + panel * LANES..(start + count).min(start + (panel + 1) * LANES);
                        own.iter_mut()
                            .zip(&self.codes[rows.clone()])
                            .for_each(|(lane, &code)| *lane = f64::from(code));
                        weights
                            .iter_mut()
                            .zip(rows)
                            .for_each(|(lane, row)| *lane = self.weights.of(row));
                        odds.load(scores);
                        tally.add(panel, &odds, &own, &weights);
                    }
                },
            );
            let sums =
                MatMut::from_column_major_slice_mut(&mut gradient, d + 1, m).subrows_mut(0, d);
            dense::add_product(sums, 1.0, x.transpose(), tally.residuals.subrows(0, count));
        }
        for (part, sums) in gradient.chunks_mut(d + 1).zip(&tally.residual_sums) {
            part[d] = sums.iter().sum();
        }
        (tally.losses.iter().sum(), gradient, tally.separates)
    }
}

/// Weighted sums over rows, lane by lane.
struct Tally {
    losses: Lanes<f64>,
    /// For the block at hand, each row's pull on every class but the first.
    residuals: Mat<f64>,
    residual_sums: Vec<Lanes<f64>>,
    separates: bool,
}

impl Tally {
    fn new(m: usize, block: usize) -> Self {
        let residuals = Mat::zeros(block.next_multiple_of(LANES), m);
        Self {
            losses: Lanes::default(),
            residuals,
            residual_sums: vec![Lanes::default(); m],
            separates: true,
        }
    }

    /// Adds a panel of the block. Lanes without a row have the weight 0.
    #[inline(always)]
    fn add(&mut self, panel: usize, odds: &Odds, own: &Lanes<f64>, weights: &Lanes<f64>) {
        let Verdict { loss, own_odds, other_odds } = odds.judge(own);
        self.losses = each(|lane| self.losses[lane] + weights[lane] * loss[lane]);
        self.separates = self.separates
            && (0..LANES)
                .all(|lane| other_odds[lane] < 0.9 * own_odds[lane] || weights[lane] == 0.0);
        let share = each(|lane| weights[lane] / (own_odds[lane] + other_odds[lane]));
        for (class, sums) in (1..).zip(&mut self.residual_sums) {
            let odds = &odds.by_class[class];
            // Taking 1 from a probability near 1 would leave only rounding.
            let pull = |lane: usize| {
                if own[lane] == class as f64 { -other_odds[lane] } else { odds[lane] }
            };
            let residuals = each(|lane| pull(lane) * share[lane]);
            *sums = each(|lane| sums[lane] + residuals[lane]);
            self.residuals.col_as_slice_mut(class - 1)[panel * LANES..][..LANES]
                .copy_from_slice(&*residuals);
        }
    }
}
