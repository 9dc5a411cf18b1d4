//! Clusterwise regression.

use faer::{Mat, MatRef};
use mercer_core::random::{self, Rng};
use mercer_core::{
    Context, Ending, Error, Fit, Predict, Real, Result, RowMajor, Rows, Sample, Stop, Weights,
    check,
};
use mercer_linalg_utils::regression::{Design, Penalty};
use mercer_linalg_utils::{AffineMap, Moments, dense, products};
use rand::seq::index;

use crate::search::{Search, starting_labels};
use crate::seeding::sizes;

/// Finds `k` lines, or hyperplanes, with a locally least error `Σᵢ wᵢ min꜀ (yᵢ − b꜀ − w꜀·xᵢ)²`.
///
/// It alternates between giving each row to the line that fits it best and refitting each line by
/// least squares. A line left with too few rows to settle it takes the worst-fitted ones, so there
/// must be `k (d + 1)` rows. By default it keeps the best of 30 runs, from lines through random rows.
///
/// ```
/// use mercer_clustering::prelude::*;
///
/// let x = Mat::from_fn(8, 1, |i, _| i as f64);
/// let y = [0.0, 6.0, 2.0, 4.0, 4.0, 2.0, 6.0, 0.0];
/// let model = KLines::new(2).fit(&x, &y)?;
/// assert!((model.coefficients() - mat![[1.0], [-1.0]]).norm_max() < 1e-12);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KLines {
    search: Search,
    init_labels: Option<Vec<usize>>,
}

impl KLines {
    /// Looks for `k` lines.
    pub fn new(k: usize) -> Self {
        Self { search: Search { restarts: 30, ..Search::new(k) }, init_labels: None }
    }

    /// Makes a single run, from a line below `k` for each row.
    pub fn init_labels(self, labels: &[usize]) -> Self {
        Self { init_labels: Some(labels.to_vec()), ..self }
    }

    crate::search::builders!();

    fn fit_targets(
        &self,
        sample: &Sample<'_>,
        y: &[f64],
        context: Context<'_>,
    ) -> Result<KLinesModel> {
        let (rows, weights, Search { k, seed, stop, .. }) =
            (sample.rows(), sample.weights(), self.search);
        self.search.check_settings()?;
        let most = format_args!(
            "at most {}: each line needs {} rows",
            y.len() / (rows.width() + 1),
            rows.width() + 1
        );
        check::require(k * (rows.width() + 1) <= y.len(), "k", k, most)?;
        let data = Data { rows, y, weights, k, origin: Moments::of(rows, weights).mean() };

        let (lines, ending) = match &self.init_labels {
            Some(labels) => data.alternate(starting_labels(sample, labels, k)?, stop, context)?,
            None => self.search.best_run(
                20 * (y.len() + 2000 * k) * (rows.width() + 8).pow(2),
                |run| {
                    data.alternate(
                        data.start(&mut random::stream(seed, run))?,
                        stop,
                        context.run(run),
                    )
                },
            )?,
        };
        let mut order = Vec::from_iter(0..k);
        order.sort_by(|&a, &b| {
            lines
                .weights
                .row(b)
                .partial_cmp(lines.weights.row(a))
                .unwrap_or(std::cmp::Ordering::Equal)
                .then(lines.levels[b].total_cmp(&lines.levels[a]))
        });
        let (weights, levels) = (
            RowMajor::copy_of(lines.weights.rows().pick(&order)),
            order.iter().map(|&line| lines.levels[line]).collect(),
        );
        Ok(KLinesModel { lines: AffineMap { weights, levels, ..lines }, ending })
    }
}

impl<T: Real> Fit<[T]> for KLines {
    type Model = KLinesModel;

    fn fit_with(&self, x: Rows<'_>, y: &[T], context: Context<'_>) -> Result<KLinesModel> {
        let sample = Sample::new(x, context)?;
        self.fit_targets(&sample, &sample.targets(y)?, context)
    }
}

struct Data<'a> {
    rows: Rows<'a>,
    y: &'a [f64],
    weights: Weights<'a>,
    k: usize,
    origin: Vec<f64>,
}

impl Data<'_> {
    /// Neither step can raise the error, and a step that does not lower it ends the run.
    fn alternate(
        &self,
        mut labels: Vec<u32>,
        stop: Stop,
        context: Context<'_>,
    ) -> Result<(AffineMap, Ending)> {
        let (mut best, mut squares) = (None::<(AffineMap, f64)>, vec![0.0; labels.len()]);
        let (iterations, converged) = stop.iterate(|iteration| {
            self.feed_small_clusters(&mut labels, &squares);
            let mut members = vec![Vec::new(); self.k];
            labels.iter().enumerate().for_each(|(row, &label)| members[label as usize].push(row));
            let lines = self.lines_through(&members)?;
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
    fn start(&self, rng: &mut Rng) -> Result<Vec<u32>> {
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
fn nearest_lines(lines: &AffineMap, x: Rows<'_>, y: &[f64]) -> Result<(Vec<u32>, Vec<f64>)> {
    let values = lines.apply(x)?;
    let (mut labels, mut squares) = (vec![0; y.len()], vec![f64::INFINITY; y.len()]);
    for line in 0..values.ncols() {
        let residuals: Vec<f64> =
            values.col_as_slice(line).iter().zip(y).map(|(value, y)| (y - value).powi(2)).collect();
        crate::seeding::claim(line, &residuals, &mut labels, &mut squares);
    }
    Ok((labels, squares))
}

/// Fitted lines, by falling slope along the first column. It predicts every line's value.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KLinesModel {
    lines: AffineMap,
    ending: Ending,
}

impl KLinesModel {
    /// The slopes, a row for each line.
    pub fn coefficients(&self) -> MatRef<'_, f64> {
        self.lines.weights.view()
    }

    /// Each line's value at zero.
    pub fn intercepts(&self) -> Vec<f64> {
        self.lines.intercepts()
    }

    /// How the best run ended. The objective is the error. An observer sees, at each step, the
    /// labels and a row for each line: its intercept and then its slopes.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// Every line's value, a column each.
    pub fn values<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.lines.apply(x.into())
    }

    /// The line that fits each row and its target best; of equals, the first.
    pub fn assign<'a>(&self, x: impl Into<Rows<'a>>, y: &[f64]) -> Result<Vec<usize>> {
        let x = x.into();
        check::length("targets", x.len(), y.len())?;
        check::rows("the targets", dense::column(y).into(), 1)?;
        Ok(nearest_lines(&self.lines, x, y)?.0.into_iter().map(|label| label as usize).collect())
    }
}

impl Predict for KLinesModel {
    type Output = Vec<f64>;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<Vec<f64>>> {
        Ok(self.values(x)?.row_iter().map(|row| row.iter().copied().collect()).collect())
    }
}
