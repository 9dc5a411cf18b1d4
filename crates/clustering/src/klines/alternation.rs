//! Giving each row to its best line, and refitting the lines.

use faer::Mat;
use mercer_core::random::Rng;
use mercer_core::{
    Context, Ending, Error, Result, RowMajor, Rows, Sample, Stop, Weights, check, members,
};
use mercer_linalg_utils::regression::{Design, Penalty};
use mercer_linalg_utils::{AffineMap, Moments, dense, products};
use rand::seq::index;

use crate::labels::{claim, sizes};

pub(super) struct Data<'a> {
    rows: Rows<'a>,
    y: &'a [f64],
    weights: Weights<'a>,
    k: usize,
    origin: Vec<f64>,
}

impl<'a> Data<'a> {
    pub(super) fn new(sample: &'a Sample<'_>, y: &'a [f64], k: usize) -> Self {
        let (rows, weights) = (sample.rows(), sample.weights());
        Self { rows, y, weights, k, origin: Moments::of(rows, weights).mean() }
    }

    /// Neither step can raise the error, and a step that does not lower it ends the run.
    pub(super) fn alternate(
        &self,
        mut labels: Vec<u32>,
        stop: Stop,
        context: Context<'_>,
    ) -> Result<(AffineMap, Ending)> {
        let (mut best, mut squares) = (None::<(AffineMap, f64)>, vec![0.0; labels.len()]);
        let (iterations, converged) = stop.iterate(|iteration| {
            self.feed_small_clusters(&mut labels, &squares);
            let lines = self.lines_through(&members(&labels, self.k))?;
            let next;
            (next, squares) = nearest_lines(&lines, self.rows, self.y)?;
            let error: f64 =
                squares.iter().enumerate().map(|(row, square)| self.weights.of(row) * square).sum();
            check::no_overflow("the error", &[error])?;
            if best.as_ref().is_some_and(|best| error >= best.1) {
                return Ok(true);
            }
            let intercepts = lines.intercepts();
            let parameters = Mat::from_fn(self.k, self.origin.len() + 1, |c, j| {
                if j == 0 { intercepts[c] } else { lines.weights.row(c)[j - 1] }
            });
            context.report(iteration, &|| error, &next, Some(parameters.as_ref()));
            best = Some((lines, error));
            Ok(std::mem::replace(&mut labels, next) == labels)
        })?;
        let (lines, objective) = best.ok_or(Error::Empty("rows"))?;
        Ok((lines, Ending { iterations, objective, converged }))
    }

    /// Each line goes through a few rows, drawn from those that the earlier lines fit worst.
    pub(super) fn start(&self, rng: &mut Rng) -> Result<Vec<u32>> {
        let (n, mut members) = (self.y.len(), Vec::new());
        let (mut labels, mut squares) = (Vec::new(), vec![1.0f64; n]);
        for _ in 0..self.k {
            let largest = squares.iter().fold(f64::MIN_POSITIVE, |a, &b| b.max(a));
            let chance =
                |row: usize| (self.weights.of(row) * (squares[row] / largest + 1e-12)).max(1e-300);
            let drawn = index::sample_weighted(rng, n, chance, self.origin.len() + 1)
                .map_err(|_| Error::Overflow("the error"))?;
            members.push(drawn.into_vec());
            (labels, squares) = nearest_lines(&self.lines_through(&members)?, self.rows, self.y)?;
        }
        Ok(labels)
    }

    /// A line through at most `d + 1` rows fits them exactly, so taking rows for it costs nothing.
    fn feed_small_clusters(&self, labels: &mut [u32], squares: &[f64]) {
        let (needed, mut sizes) = (self.origin.len() + 1, sizes(labels, self.k));
        if sizes.iter().all(|&size| size >= needed) {
            return;
        }
        let mut worst = Vec::from_iter(0..labels.len());
        worst.sort_by(|&a, &b| squares[b].total_cmp(&squares[a]));
        for row in worst {
            let Some(small) = sizes.iter().position(|&size| size < needed) else { break };
            if sizes[labels[row] as usize] > needed {
                sizes[labels[row] as usize] -= 1;
                (labels[row], sizes[small]) = (small as u32, sizes[small] + 1);
            }
        }
    }

    fn lines_through(&self, members: &[Vec<usize>]) -> Result<AffineMap> {
        let (mut weights, mut levels) =
            (RowMajor::zeros(members.len(), self.origin.len()), Vec::new());
        for (members, slopes) in members.iter().zip(weights.iter_mut()) {
            let (y, w): (Vec<f64>, Vec<f64>) =
                members.iter().map(|&row| (self.y[row], self.weights.of(row))).unzip();
            let design = Design::of_checked(
                self.rows.pick(members),
                dense::column(&y).into(),
                Weights(self.weights.0.map(|_| &w[..])),
                true,
            )?;
            let line =
                design.solve(0, &design.factor(Penalty::default()), Penalty::default())?.line;
            let shift: Vec<f64> =
                self.origin.iter().zip(&line.origin).map(|(to, from)| to - from).collect();
            levels.push(line.level + products::dot(&line.coefficients, &shift));
            slopes.copy_from_slice(&line.coefficients);
        }
        Ok(AffineMap { origin: self.origin.clone(), weights, levels })
    }
}

/// Each row's best line, and its squared residual there.
pub(super) fn nearest_lines(
    lines: &AffineMap,
    x: Rows<'_>,
    y: &[f64],
) -> Result<(Vec<u32>, Vec<f64>)> {
    let values = lines.apply(x)?;
    let (mut labels, mut squares) = (vec![0; y.len()], vec![f64::INFINITY; y.len()]);
    for line in 0..values.ncols() {
        let residuals: Vec<f64> =
            values.col_as_slice(line).iter().zip(y).map(|(value, y)| (y - value).powi(2)).collect();
        claim(line, &residuals, &mut labels, &mut squares);
    }
    Ok((labels, squares))
}
