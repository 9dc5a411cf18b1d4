use std::borrow::Cow;

use mercer_core::{Context, Error, Matrix, Result, Rows, Sample, check};
use mercer_linalg_utils::Moments;
use mercer_tables::Array;
use serde::{Deserialize, Serialize};

/// The map `(x − mean) / scale` from the data's units to the model's.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scaling {
    means: Vec<f64>,
    scales: Vec<f64>,
}

impl Scaling {
    /// Standardises, with the divisor n. A constant column is only centred.
    pub(crate) fn learn(x: Rows<'_>, context: Context<'_>) -> Result<Self> {
        let sample = Sample::new(x, context)?;
        let moments = Moments::of(sample.rows(), sample.weights());
        let (means, variances) = (moments.mean(), moments.variances());
        check::no_overflow("the variance", &variances)?;
        let scale = |(j, variance): (usize, &f64)| match variance.is_normal() {
            true => Ok(variance.sqrt()),
            false if is_constant(sample.rows(), j) => Ok(1.0),
            false => {
                Err(Error::Input(format!("feature {j} varies too little to square; rescale it")))
            }
        };
        Ok(Self { means, scales: variances.iter().enumerate().map(scale).collect::<Result<_>>()? })
    }

    pub(crate) fn check(&self, width: usize) -> Result<()> {
        let sized = self.means.len() == width && self.scales.len() == width;
        check::intact(sized, "its scaling does not match its columns")?;
        check::intact(self.scales.iter().all(|&scale| scale > 0.0), "a scale is not positive")
    }
}

fn is_constant(rows: Rows<'_>, column: usize) -> bool {
    let value = |row| match rows.matrix() {
        Matrix::F32(view) => view[(rows.locate(row), column)].into(),
        Matrix::F64(view) => view[(rows.locate(row), column)],
    };
    (1..rows.len()).all(|row| value(row) == value(0))
}

/// Converts between the data's units and the model's, which are the same without scaling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Units<'a>(pub(crate) Option<&'a Scaling>);

impl Units<'_> {
    pub(crate) fn to_model(self, x: Cow<'_, Array>) -> Result<Cow<'_, Array>> {
        let Some(Scaling { means, scales }) = self.0 else { return Ok(x) };
        let rows = x.rows();
        let standardise = |row, values: &mut [f64]| {
            let slots = values.iter_mut().zip(means).zip(scales);
            rows.zip(row, slots, |((slot, mean), scale), value| *slot = (value - mean) / scale);
        };
        x.derive(rows.len(), rows.width(), standardise).map(Cow::Owned)
    }

    /// The length of one of the model's units along a feature.
    pub(crate) fn scale(self, feature: usize) -> f64 {
        self.0.map_or(1.0, |scaling| scaling.scales[feature])
    }

    /// One of the model's points, in the data's units.
    pub(crate) fn point<'v>(self, values: impl IntoIterator<Item = &'v f64>) -> Vec<f64> {
        let convert = |(j, value): (usize, &f64)| self.origin(j) + value * self.scale(j);
        values.into_iter().enumerate().map(convert).collect()
    }

    /// The coefficients and intercept of one of the model's linear functions, in the data's units.
    pub(crate) fn linear(self, coefficients: &[f64], intercept: f64) -> (Vec<f64>, f64) {
        let slopes: Vec<_> =
            coefficients.iter().enumerate().map(|(j, w)| w / self.scale(j)).collect();
        let shift: f64 = slopes.iter().enumerate().map(|(j, w)| w * self.origin(j)).sum();
        (slopes, intercept - shift)
    }

    /// What to subtract from one of the model's log densities to have it in the data's units.
    pub(crate) fn log_volume(self) -> f64 {
        self.0.map_or(0.0, |scaling| scaling.scales.iter().map(|scale| scale.ln()).sum())
    }

    fn origin(self, feature: usize) -> f64 {
        self.0.map_or(0.0, |scaling| scaling.means[feature])
    }
}
