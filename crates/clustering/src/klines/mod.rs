//! Clusterwise regression.

mod alternation;
mod model;

use alternation::Data;
#[cfg(doc)]
use mercer_core::Error;
use mercer_core::{Context, Fit, Real, Result, Rows, Sample, check, random};
pub use model::KLinesModel;

use crate::labels::starting_labels;
use crate::search::Search;

/// Finds `k` lines, or hyperplanes, with a locally least error `Σᵢ wᵢ min꜀ (yᵢ − b꜀ − w꜀·xᵢ)²`.
///
/// It alternates between giving each row to the line that fits it best and refitting each line by
/// least squares. A line left with too few rows to settle it takes the worst-fitted ones. By default
/// it keeps the best of 30 runs, from lines through random rows.
///
/// # Cost
///
/// An iteration costs `O(nd(d + k))`, and holds every line's value at every row.
///
/// # Errors
///
/// Beside those of [any fit](Fit::fit_with):
///
/// - [`Error::Parameter`] if `k`, `restarts` or `max_iter` is 0, or there are fewer than `k (d +
///   1)` rows;
/// - [`Error::Length`] or [`Error::Entry`] unless a given start has a line below `k` for each row;
/// - [`Error::NotConverged`] if a run takes 100,000 iterations and `max_iter` was not set.
///
/// # Example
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
        let (rows, Search { k, seed, stop, .. }) = (sample.rows(), self.search);
        self.search.check_settings()?;
        let needed = rows.width() + 1;
        let most = format_args!("at most {}: each line needs {needed} rows", y.len() / needed);
        check::require(k * needed <= y.len(), "k", k, most)?;
        let data = Data::new(sample, y, k);
        let cost = 20 * (y.len() + 2000 * k) * (rows.width() + 8).pow(2);
        let (lines, ending) =
            self.search.once_if(self.init_labels.is_some()).best_run(cost, |run| {
                let labels = match &self.init_labels {
                    Some(labels) => starting_labels(sample, labels, k)?,
                    None => data.start(&mut random::stream(seed, run))?,
                };
                data.alternate(labels, stop, context.run(run))
            })?;
        Ok(KLinesModel::sorted(lines, ending))
    }
}

impl<T: Real> Fit<[T]> for KLines {
    type Model = KLinesModel;

    fn fit_with(&self, x: Rows<'_>, y: &[T], context: Context<'_>) -> Result<KLinesModel> {
        let sample = Sample::new(x, context)?;
        self.fit_targets(&sample, &sample.targets(y)?, context)
    }
}
