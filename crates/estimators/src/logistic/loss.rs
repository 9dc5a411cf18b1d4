//! The objective and its gradient, in one pass over the rows.

use faer::{MatMut, MatRef};
use mercer_core::{Result, RowMajor, Rows, Sample, Weights, check};
use mercer_linalg_utils::products::{add, centre_into, dot};
use mercer_linalg_utils::{Factor, Moments, Scatter, dense, parallel};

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

    /// The same objective, in proportion, on some of its rows.
    pub(super) fn on<'b>(
        &self,
        rows: Rows<'b>,
        weights: Weights<'b>,
        codes: &'b [u32],
    ) -> Loss<'b> {
        let scatter = Scatter::of(rows, weights);
        let moments = scatter.moments().clone();
        let columns = self.aliased.iter().zip(moments.variances());
        Loss {
            rows,
            weights,
            codes,
            k: self.k,
            lambda: self.lambda * (moments.weight() / self.moments.weight()),
            origin: self.origin.clone(),
            aliased: columns.map(|(&aliased, variance)| aliased || variance == 0.0).collect(),
            moments,
            scatter: Some(scatter),
        }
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
        let mut odds = vec![0.0; self.k];
        let doubts: Vec<f64> =
            point.scores.iter().map(|scores| softmax(scores, &mut odds).1).collect();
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
        let block = (8192 / d).clamp(32, 512);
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
        let (mut centred, mut residuals, mut odds) =
            (vec![0.0; block * d], vec![0.0; block * m], vec![0.0; self.k]);
        let (mut value, mut gradient, mut separates) = (0.0, vec![0.0; theta.len()], true);
        for (start, scores) in (first..).step_by(block).zip(scores.chunks_mut(block * m)) {
            let count = scores.len() / m;
            centre_into(self.rows, start..start + count, &self.origin, Weights(None), &mut centred);
            let x = MatRef::from_row_major_slice(&centred[..count * d], count, d);
            for scores in scores.chunks_exact_mut(m) {
                scores
                    .iter_mut()
                    .enumerate()
                    .for_each(|(class, score)| *score = theta[class * (d + 1) + d]);
            }
            dense::add_product(MatMut::from_row_major_slice_mut(scores, count, m), 1.0, x, slopes);

            for ((row, scores), residuals) in
                (start..).zip(scores.chunks_exact(m)).zip(residuals.chunks_exact_mut(m))
            {
                let (own, weight) = (self.codes[row] as usize, self.weights.of(row));
                let (top, rest) = softmax(scores, &mut odds);
                let others = odds[..own].iter().chain(&odds[own + 1..]).sum::<f64>();
                value += weight
                    * (top - own.checked_sub(1).map_or(0.0, |column| scores[column])
                        + if rest > 0.01 { (1.0 + rest).ln() } else { rest.ln_1p() });
                separates &= others < 0.9 * odds[own];
                // Taking 1 from a probability near 1 would leave only rounding.
                odds[own] = -others;
                for (class, residual) in residuals.iter_mut().enumerate() {
                    *residual = odds[class + 1] * (weight / (1.0 + rest));
                    gradient[class * (d + 1) + d] += *residual;
                }
            }
            let sums =
                MatMut::from_column_major_slice_mut(&mut gradient, d + 1, m).subrows_mut(0, d);
            dense::add_product(
                sums,
                1.0,
                x.transpose(),
                MatRef::from_row_major_slice(&residuals[..count * m], count, m),
            );
        }
        (value, gradient, separates)
    }
}

/// Writes each class's odds against the top one. Gives the top score, and the sum of the other odds.
#[inline(always)]
pub(super) fn softmax(scores: &[f64], odds: &mut [f64]) -> (f64, f64) {
    let (mut leader, mut top) = (0, 0.0);
    odds[0] = 0.0;
    for (class, &score) in (1..).zip(scores) {
        (leader, top) = std::hint::select_unpredictable(score > top, (class, score), (leader, top));
        odds[class] = score;
    }
    let mut rest = 0.0;
    for other in 0..scores.len() {
        let class = other + usize::from(other >= leader);
        odds[class] = (odds[class] - top).exp();
        rest += odds[class];
    }
    odds[leader] = 1.0;
    (top, rest)
}
