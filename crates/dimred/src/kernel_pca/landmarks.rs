//! From the scatter of the Nyström features.

use faer::MatRef;
use mercer_core::{Result, Sample};
use mercer_kernels::NystroemModel;
use mercer_linalg_utils::dense;
use mercer_linalg_utils::products::dot;

use super::{Axes, greatest};

/// The share of the thinnest axis's scatter by which a shortcut may disturb the matrix.
const DISTURBANCE: f64 = 1e-8;

pub(super) fn axes(
    map: &NystroemModel,
    sample: &Sample<'_>,
    count: usize,
    trace: f64,
) -> Result<Axes> {
    let (rows, size) = (sample.rows(), map.landmarks().nrows());
    let attempt = |tolerance| -> Result<_> {
        let moments = map.moments(rows, rows.columns(0..0), sample.weights(), tolerance)?;
        let times =
            |vectors: MatRef<'_, f64>| Ok(dense::product(moments.scatter.as_ref(), vectors));
        let spectrum = greatest((size, count), trace, times, || Ok(moments.scatter.clone()))?;
        Ok((moments, spectrum))
    };
    // The thinnest axis is not known in advance, so the first attempt goes by a guess.
    let (mut moments, mut spectrum) = attempt(DISTURBANCE * trace / (100 * count) as f64)?;
    if moments.error > DISTURBANCE * spectrum.values[count - 1] {
        (moments, spectrum) = attempt(0.0)?;
    }
    let levels = (0..count).map(|j| -dot(spectrum.vectors.col_as_slice(j), &moments.mean));
    let functions = map.expansion(spectrum.vectors.as_ref()).at_levels(levels.collect());
    let mean = map.expansion(dense::column(&moments.mean));
    Ok(Axes {
        mean: mean.coefficients().col(0).iter().copied().collect(),
        mean_length: dot(&moments.mean, &moments.mean),
        scores: functions.evaluate(map.landmarks().into())?,
        functions,
        squares: spectrum.values,
    })
}
