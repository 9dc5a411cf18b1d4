use std::f64::consts::TAU;

use faer::Mat;
#[cfg(doc)]
use mercer_core::Error;
use mercer_core::random::Rng;
use mercer_core::{Context, Fit, Predict, Result, Rows, Sample, check};
use rand::distr::weighted::WeightedIndex;
use rand_distr::{Distribution, StandardNormal};

use super::Bandwidth;
use super::bumps::Bumps;
use super::moments::Order;
use crate::copies::Copies;

/// The Gaussian kernel density estimate `p(x) = Σᵢ wᵢ N(x; xᵢ, h²I) / Σᵢ wᵢ`.
///
/// The model predicts `ln p`, which does not underflow far from the data. By default the bandwidth `h`
/// is [`Bandwidth::Rule`]. Leaving a row out leaves out its copies too, so tied data cannot drive
/// the bandwidth to zero.
///
/// # Cost
///
/// Fitting sorts the rows and holds the distinct ones. A query costs at most `O(nd)`, and less when
/// most rows are many bandwidths away. [`Bandwidth::LeaveOneOut`] makes up to 4,096 queries for each
/// of a few dozen bandwidths.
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
/// let model = Kde::new().bandwidth(1.0).fit(&mat![[0.0]])?;
/// let far = model.predict(&mat![[100.0]])?[0];
/// assert!((far + 5000.0 + std::f64::consts::TAU.ln() / 2.0).abs() < 1e-9);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Kde {
    bandwidth: Bandwidth,
}

impl Default for Kde {
    fn default() -> Self {
        Self { bandwidth: Bandwidth::Rule }
    }
}

impl Kde {
    /// With the bandwidth of [`Bandwidth::Rule`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the bandwidth, or how to choose it.
    pub fn bandwidth(self, bandwidth: impl Into<Bandwidth>) -> Self {
        Self { bandwidth: bandwidth.into() }
    }
}

impl Fit for Kde {
    type Model = KdeModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<KdeModel> {
        let sample = Sample::new(x, context)?;
        let (rows, d) = (sample.rows(), x.width());
        let sorted = Copies::of(rows);
        let copies = Vec::from_iter(sorted.groups());
        let distinct: Vec<usize> = copies.iter().map(|copies| copies[0]).collect();
        let weigh = |i: usize, load: &mut [f64]| {
            load[0] = copies[i].iter().map(|&row| sample.weights().of(row)).sum()
        };
        let bumps = Bumps::new(rows.pick(&distinct), 0, weigh);

        let surprises = |h: f64, rows: &[usize]| {
            bumps.sum_others(h, Order::Zeroth, rows, |_, local| -local.log_total - log_peak(h, d))
        };
        Ok(KdeModel { bandwidth: self.bandwidth.choose(&sample, &bumps, surprises)?, bumps })
    }
}

fn log_peak(bandwidth: f64, width: usize) -> f64 {
    -(width as f64) * (bandwidth.ln() + TAU.ln() / 2.0)
}

/// A kernel density estimate, which holds the distinct training rows. It predicts the log density.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KdeModel {
    bandwidth: f64,
    bumps: Bumps,
}

/// The training rows as a point sees them, each weighted by its share of the density there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Neighborhood {
    /// The log density at the point.
    pub log_density: f64,
    /// The rows' mean less the point: the mean shift, which is `h²` times the log density's gradient.
    pub shift: Vec<f64>,
    /// The rows' covariance, row after row, if it was asked for. The Hessian of the log density is
    /// that over `h⁴`, less `I / h²`.
    pub covariance: Vec<f64>,
}

impl KdeModel {
    /// `h`.
    pub fn bandwidth(&self) -> f64 {
        self.bandwidth
    }

    /// The number of distinct training rows.
    pub fn distinct_rows(&self) -> usize {
        self.bumps.rows.len()
    }

    /// The gradient of the log density at each row.
    pub fn gradient<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let x = x.into();
        let around = self.neighborhoods(x, false)?;
        let gradient = Mat::from_fn(x.len(), x.width(), |i, j| {
            around[i].shift[j] / (self.bandwidth * self.bandwidth)
        });
        (0..x.width())
            .try_for_each(|j| check::no_overflow("the gradient", gradient.col_as_slice(j)))?;
        Ok(gradient)
    }

    /// What each row sees, from one fused sum.
    pub fn neighborhoods<'a>(
        &self,
        x: impl Into<Rows<'a>>,
        with_covariance: bool,
    ) -> Result<Vec<Neighborhood>> {
        let x = x.into();
        self.bumps.check(x, self.bandwidth)?;
        let (d, order) = (x.width(), if with_covariance { Order::Second } else { Order::First });
        let entries = if with_covariance { d * d } else { 0 };
        check::memory("the neighbourhoods", x.len() + 32, d + entries)?;
        let mut around = vec![Neighborhood::default(); x.len()];
        self.bumps.sum(self.bandwidth, order, x, &mut around, |_, local, slot| {
            slot[0] = Neighborhood {
                log_density: local.log_total + log_peak(self.bandwidth, d),
                shift: (0..d).map(|j| local.offset(j)).collect(),
                covariance: (0..entries)
                    .map(|entry| local.covariance(entry / d, entry % d))
                    .collect(),
            };
        });
        around
            .iter()
            .try_for_each(|around| check::no_overflow("the log density", &[around.log_density]))?;
        Ok(around)
    }

    /// Draws rows from the density.
    pub fn sample(&self, rows: usize, rng: &mut Rng) -> Result<Mat<f64>> {
        self.bumps.check(self.bumps.rows.view().subrows(0, 0).into(), self.bandwidth)?;
        check::memory("the sample", rows, self.bumps.rows.width())?;
        let weights = WeightedIndex::new(self.bumps.loads.iter().map(|load| load[0]));
        let picks: Vec<usize> = weights
            .map_err(|_| mercer_core::Error::Overflow("a weight"))?
            .sample_iter(&mut *rng)
            .take(rows)
            .collect();
        let mut noise = || -> f64 { StandardNormal.sample(rng) };
        Ok(Mat::from_fn(rows, self.bumps.rows.width(), |i, j| {
            self.bumps.rows.row(picks[i])[j] + self.bandwidth * noise()
        }))
    }
}

impl Predict for KdeModel {
    type Output = f64;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        let x = x.into();
        self.bumps.check(x, self.bandwidth)?;
        let (mut densities, peak) = (vec![0.0; x.len()], log_peak(self.bandwidth, x.width()));
        self.bumps.sum(self.bandwidth, Order::Zeroth, x, &mut densities, |_, local, slot| {
            slot[0] = local.log_total + peak
        });
        check::no_overflow("the log density", &densities)?;
        Ok(densities)
    }
}
