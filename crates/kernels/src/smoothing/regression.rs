use faer::Mat;
#[cfg(doc)]
use mercer_core::Error;
use mercer_core::{Context, Fit, Predict, Real, Result, RowMajor, Rows, Sample, check};
use mercer_linalg_utils::dense;
use mercer_linalg_utils::tiles::Frame;

use super::bumps::Bumps;
use super::moments::{Local, Order};
use super::{Bandwidth, local_linear};
use crate::copies::Copies;

/// Predicts at each `x` from the constant or plane `f` that minimises
/// `Σᵢ wᵢ exp(−‖x − xᵢ‖² / 2h²) (yᵢ − f(xᵢ))²`.
///
/// Nadaraya–Watson fits a constant: a weighted mean of the targets, which far from the data tends to
/// the nearest row's. Local linear regression fits a plane, so it is exact on linear data, unbiased
/// at the edges, and goes on along the nearest rows' slope.
///
/// By default the bandwidth `h` is [`Bandwidth::LeaveOneOut`]. Several targets share one, which
/// minimises the sum of their squared errors. A row is left out together with its copies, unless
/// some of them have other targets.
///
/// # Cost
///
/// The model holds the rows. A query costs at most `O(nd)`, or `O(d²(n + d))` for a plane. Choosing the
/// bandwidth by leave-one-out makes up to 4,096 queries for each of a few dozen bandwidths.
///
/// # Errors
///
/// Beside those of [any fit](Fit::fit_with):
///
/// - [`Error::Parameter`] if the bandwidth is not between 10⁻¹⁵² and 10¹⁵², or is to be chosen from
///   rows that are all the same.
///
/// # Example
///
/// ```
/// use mercer_kernels::prelude::*;
///
/// let (x, y) = (mat![[0.0], [2.0]], [1.0, 3.0]);
/// let flat = KernelRegression::nadaraya_watson().bandwidth(1.0).fit(&x, &y)?;
/// let sloped = KernelRegression::local_linear().bandwidth(1.0).fit(&x, &y)?;
/// assert_eq!(flat.predict(&mat![[1.0], [500.0]])?, [2.0, 3.0]);
/// assert!((sloped.predict(&mat![[500.0]])?[0] - 501.0).abs() < 1e-9);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct KernelRegression {
    linear: bool,
    bandwidth: Bandwidth,
}

impl KernelRegression {
    /// Fits a constant around each query.
    pub fn nadaraya_watson() -> Self {
        Self { linear: false, bandwidth: Bandwidth::LeaveOneOut }
    }

    /// Fits a plane around each query.
    pub fn local_linear() -> Self {
        Self { linear: true, ..Self::nadaraya_watson() }
    }

    /// Sets the bandwidth, or how to choose it.
    pub fn bandwidth(self, bandwidth: impl Into<Bandwidth>) -> Self {
        Self { bandwidth: bandwidth.into(), ..self }
    }

    fn fit_targets(
        &self,
        sample: &Sample<'_>,
        targets: Rows<'_>,
    ) -> Result<KernelRegressionsModel> {
        // A plane's slope is a difference of sums, which an offset in the targets would swamp.
        let levels =
            if self.linear { Frame::amid(targets) } else { Frame::identity(targets.width()) }
                .origin;
        let (rows, weights) = (sample.rows(), sample.weights());
        let fill = |row, weight, load: &mut [f64]| {
            load[0] = weight;
            targets.zip(row, load[1..].iter_mut().zip(&levels), |(slot, level), value| {
                *slot = value - level
            });
        };
        let bumps = if self.bandwidth == Bandwidth::LeaveOneOut {
            let (distinct, weights) = Copies::of(rows).merged(targets, weights);
            let load = |i: usize, load: &mut [f64]| fill(distinct[i], weights[i], load);
            Bumps::new(rows.pick(&distinct), targets.width(), load)
        } else {
            Bumps::new(rows, targets.width(), |row, load| fill(row, weights.of(row), load))
        };
        let columns = self.linear.then(|| local_linear::independent_columns(sample)).transpose()?;
        let mut model = KernelRegressionsModel { bandwidth: 0.0, bumps, levels, columns };
        model.bandwidth = self.bandwidth.choose(sample, &model.bumps, |bandwidth, rows| {
            model.bumps.sum_others(bandwidth, model.order(), rows, |row, local| {
                let mut fits = vec![0.0; targets.width()];
                model.fit_at(
                    bandwidth,
                    (model.bumps.rows.rows(), row),
                    Some(row),
                    local,
                    &mut fits,
                );
                fits.iter()
                    .zip(&model.bumps.loads.row(row)[1..])
                    .map(|(fit, target)| (fit - target).powi(2))
                    .sum()
            })
        })?;
        Ok(model)
    }
}

impl<T: Real> Fit<[T]> for KernelRegression {
    type Model = KernelRegressionModel;

    fn fit_with(
        &self,
        x: Rows<'_>,
        y: &[T],
        context: Context<'_>,
    ) -> Result<KernelRegressionModel> {
        let sample = Sample::new(x, context)?;
        self.fit_targets(&sample, dense::column(&sample.targets(y)?).into())
            .map(KernelRegressionModel)
    }
}

impl Fit<Mat<f64>> for KernelRegression {
    type Model = KernelRegressionsModel;

    fn fit_with(
        &self,
        x: Rows<'_>,
        y: &Mat<f64>,
        context: Context<'_>,
    ) -> Result<KernelRegressionsModel> {
        let sample = Sample::new(x, context)?;
        self.fit_targets(&sample, sample.target_rows(y.into())?.rows())
    }
}

/// A smoother of one target, which holds the training rows.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct KernelRegressionModel(KernelRegressionsModel);

impl KernelRegressionModel {
    /// `h`.
    pub fn bandwidth(&self) -> f64 {
        self.0.bandwidth
    }
}

impl Predict for KernelRegressionModel {
    type Output = f64;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        Ok(self.0.values(x)?.col_as_slice(0).to_vec())
    }
}

/// A smoother of several targets, which holds the training rows.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KernelRegressionsModel {
    bandwidth: f64,
    /// Their values are the targets less the levels.
    bumps: Bumps,
    levels: Vec<f64>,
    /// The columns that a plane slopes along; `None` for a constant.
    columns: Option<Vec<usize>>,
}

impl KernelRegressionsModel {
    /// `h`.
    pub fn bandwidth(&self) -> f64 {
        self.bandwidth
    }

    /// The predictions, a column for each target.
    pub fn values<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let (x, targets) = (x.into(), self.levels.len());
        self.bumps.check(x, self.bandwidth)?;
        let sound = targets > 0
            && self.bumps.loads.width() == 1 + targets
            && self.columns.iter().flatten().all(|&j| j < x.width());
        check::intact(sound, "its targets or columns do not match its rows")?;
        let mut fits = RowMajor::zeros(x.len(), targets);
        self.bumps.sum(self.bandwidth, self.order(), x, fits.values_mut(), |query, local, fits| {
            self.fit_at(self.bandwidth, (x, query), None, local, fits);
        });
        check::no_overflow("the distance to a row", fits.values())?;
        // Rounding must not take a mean outside the range of its terms.
        let range = |t: usize| {
            let values = || self.bumps.loads.iter().map(|load| load[1 + t]);
            if self.columns.is_some() {
                (f64::MIN, f64::MAX)
            } else {
                (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max))
            }
        };
        let ranges: Vec<(f64, f64)> = (0..targets).map(range).collect();
        Ok(Mat::from_fn(x.len(), targets, |i, t| {
            fits.row(i)[t].clamp(ranges[t].0, ranges[t].1) + self.levels[t]
        }))
    }

    fn order(&self) -> Order {
        if self.columns.is_some() { Order::Second } else { Order::Zeroth }
    }

    fn fit_at(
        &self,
        bandwidth: f64,
        (queries, query): (Rows<'_>, usize),
        left_out: Option<usize>,
        local: Local<'_>,
        fits: &mut [f64],
    ) {
        fits.copy_from_slice(local.values());
        if let Some(columns) = &self.columns
            && !local_linear::from_moments(local, columns, fits)
        {
            local_linear::from_rows(&self.bumps, bandwidth, &queries.row(query), left_out, fits);
        }
    }
}

impl Predict for KernelRegressionsModel {
    type Output = Vec<f64>;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<Vec<f64>>> {
        Ok(self.values(x)?.row_iter().map(|row| row.iter().copied().collect()).collect())
    }
}
