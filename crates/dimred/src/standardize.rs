use faer::Mat;
use mercer_core::{
    Context, Error, Fit, Result, Rows, Sample, Transform, check, unsupervised_stage,
};
use mercer_linalg_utils::{DataSummary, Moments};

/// Gives each column mean 0 and variance 1, with the divisor `n`.
///
/// A constant column is only centred.
///
/// # Cost
///
/// `O(nd)`, with no copy to fit.
///
/// # Errors
///
/// [`Error::TooNarrow`] if a column varies, but by too little to square.
///
/// # Example
///
/// ```
/// use mercer_dimred::prelude::*;
///
/// let x = mat![[1.0, 7.0], [5.0, 7.0]];
/// assert_eq!(Standardize.fit(&x)?.transform(&x)?, mat![[-1.0, 0.0], [1.0, 0.0]]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Standardize;

impl Fit for Standardize {
    type Model = StandardizeModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<StandardizeModel> {
        let sample = Sample::deferred(x, context)?;
        let (rows, moments) = (sample.rows(), Moments::of(sample.rows(), sample.weights()));
        moments.vouch_for(&sample)?;
        StandardizeModel::new(&moments, |j| {
            (1..rows.len()).all(|row| rows.value(row, j) == rows.value(0, j))
        })
    }
}

impl Standardize {
    /// Fits to the rows that a summary stands for. [`DataSummary::rescaled`] applies the result to one.
    pub fn fit_summary(&self, summary: &DataSummary) -> Result<StandardizeModel> {
        let summary = summary.without_targets()?;
        StandardizeModel::new(summary.moments(), |j| summary.root().col(j).norm_max() == 0.0)
    }
}

unsupervised_stage!(Standardize);

/// The map `(x − mean) / scale`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct StandardizeModel {
    means: Vec<f64>,
    scales: Vec<f64>,
}

impl StandardizeModel {
    fn new(moments: &Moments, is_constant: impl Fn(usize) -> bool) -> Result<Self> {
        let variances = moments.variances();
        check::no_overflow("the variance", &variances)?;
        let scale = |(j, variance): (usize, &f64)| match variance.is_normal() {
            true => Ok(variance.sqrt()),
            false if is_constant(j) => Ok(1.0),
            false => Err(Error::TooNarrow { column: j }),
        };
        let scales = variances.iter().enumerate().map(scale).collect::<Result<_>>()?;
        Ok(Self { means: moments.mean(), scales })
    }

    /// Each column's mean.
    pub fn means(&self) -> &[f64] {
        &self.means
    }

    /// Each column's standard deviation; 1 for a constant one.
    pub fn scales(&self) -> &[f64] {
        &self.scales
    }

    /// Writes one standardised row of checked data to `out`.
    #[inline]
    pub fn transform_row(&self, x: Rows<'_>, row: usize, out: &mut [f64]) {
        let slots = out.iter_mut().zip(&self.means).zip(&self.scales);
        x.zip(row, slots, |((slot, mean), scale), value| {
            *slot = standardised(value, *mean, *scale)
        });
    }

    /// Standardises one row of checked data where it lies.
    #[inline]
    pub fn transform_in_place(&self, row: &mut [f64]) {
        for ((value, mean), scale) in row.iter_mut().zip(&self.means).zip(&self.scales) {
            *value = standardised(*value, *mean, *scale);
        }
    }

    /// Standardised rows, in the data's own units again.
    pub fn inverse_transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.map(x.into(), |value, mean, scale| value * scale + mean)
    }

    fn map(&self, x: Rows<'_>, formula: impl Fn(f64, f64, f64) -> f64) -> Result<Mat<f64>> {
        let sound =
            self.scales.len() == self.means.len() && self.scales.iter().all(|&scale| scale > 0.0);
        check::intact(sound, "its scales are not one positive number for each column")?;
        check::queries(x, self.means.len())?;
        let mut mapped = Mat::zeros(x.len(), x.width());
        // A few rows at a time stay in the cache, whichever way they are laid out.
        for start in (0..x.len()).step_by(64) {
            for (j, (&mean, &scale)) in self.means.iter().zip(&self.scales).enumerate() {
                let slots = mapped.col_as_slice_mut(j)[start..].iter_mut().take(64);
                (start..)
                    .zip(slots)
                    .for_each(|(row, slot)| *slot = formula(x.value(row, j), mean, scale));
            }
        }
        (0..x.width())
            .try_for_each(|j| check::no_overflow("a standardised value", mapped.col_as_slice(j)))?;
        Ok(mapped)
    }
}

impl Transform for StandardizeModel {
    fn transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.map(x.into(), standardised)
    }
}

#[inline]
fn standardised(value: f64, mean: f64, scale: f64) -> f64 {
    (value - mean) / scale
}
