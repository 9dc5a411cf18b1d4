//! Gaussian mean shift.

mod climb;
mod modes;

use faer::{Mat, MatRef};
#[cfg(doc)]
use mercer_core::Error;
use mercer_core::{Context, Ending, Fit, Predict, Result, RowMajor, Rows, Sample, check};
use mercer_kernels::{Bandwidth, Kde, KdeModel};
use mercer_linalg_utils::{NeighborSearch, dense};

/// Finds the local maxima of the rows' Gaussian kernel density, and clusters the rows by the one that
/// each climbs to, by `x ← Σᵢ p(i | x) xᵢ`.
///
/// The number of clusters follows from the bandwidth. Where plain steps crawl, many are taken at once,
/// so a climb ends at a true maximum even on a plateau, and leaves a saddle. Ends with no valley
/// between them are one mode.
///
/// # Cost
///
/// A step costs at most `n²` kernel values, a fit takes a few dozen, and memory is linear in the rows.
/// The model holds the distinct training rows, because predicting is climbing too.
///
/// # Errors
///
/// Beside those of [any fit](Fit::fit_with):
///
/// - [`Error::Parameter`] if the bandwidth is not between 10⁻¹⁵² and 10¹⁵², or is to be chosen from
///   rows that are all the same;
/// - [`Error::NotConverged`] if a climb still crawls after 20,000 steps.
///
/// # Example
///
/// ```
/// use mercer_clustering::prelude::*;
///
/// let x = mat![[0.0], [1.0], [2.0], [10.0]];
/// let model = MeanShift::new().bandwidth(1.0).fit(&x)?;
/// assert!((model.centers() - mat![[1.0], [10.0]]).norm_max() < 1e-6);
/// assert_eq!(model.predict(&mat![[-3.0], [7.0]])?, [0, 1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct MeanShift {
    bandwidth: Bandwidth,
}

impl Default for MeanShift {
    fn default() -> Self {
        Self { bandwidth: Bandwidth::GradientRule }
    }
}

impl MeanShift {
    /// With the bandwidth of [`Bandwidth::GradientRule`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the bandwidth, or how to choose it.
    pub fn bandwidth(self, bandwidth: impl Into<Bandwidth>) -> Self {
        Self { bandwidth: bandwidth.into() }
    }
}

impl Fit for MeanShift {
    type Model = MeanShiftModel;

    fn fit_with(&self, x: Rows<'_>, _: &(), context: Context<'_>) -> Result<MeanShiftModel> {
        let density = Kde::new().bandwidth(self.bandwidth).fit_with(x, &(), context)?;
        let sample = Sample::new(x, context)?;
        let (ends, iterations) = climb::ends(&density, sample.rows())?;
        let modes::Modes { peaks, clusters, centers, heights } = modes::gather(&density, &ends)?;
        let ending = Ending { iterations, objective: -heights[0], converged: true };
        Ok(MeanShiftModel { density, peaks, clusters, centers, ending })
    }
}

/// A density and its modes, highest first. It predicts the mode that a row climbs to.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MeanShiftModel {
    density: KdeModel,
    /// Where the training rows' climbs ended, which on a plateau is in many places, and each one's mode.
    peaks: NeighborSearch,
    clusters: Vec<usize>,
    centers: RowMajor,
    ending: Ending,
}

impl MeanShiftModel {
    /// The modes, one to a row.
    pub fn centers(&self) -> MatRef<'_, f64> {
        self.centers.view()
    }

    /// The density, which knows the bandwidth.
    pub fn density(&self) -> &KdeModel {
        &self.density
    }

    /// The steps of the longest climb. The objective is minus the highest log density.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// The points of the climb from `start`, one to a row. The density never falls along them.
    pub fn path(&self, start: &[f64]) -> Result<Mat<f64>> {
        let mut points = Vec::new();
        climb::all(&self.density, dense::row(start).into(), &mut |_, point| points.extend(point))?;
        Ok(RowMajor::new(start.len(), points)?.view().to_owned())
    }
}

impl Predict for MeanShiftModel {
    type Output = usize;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<usize>> {
        let (x, peaks) = (x.into(), self.peaks.points());
        check::intact(
            !peaks.is_empty() && peaks.len() == self.clusters.len(),
            "its peaks and their modes differ in number",
        )?;
        check::queries(x, peaks.width())?;
        let (ends, _) = climb::ends(&self.density, x)?;
        Ok(self
            .peaks
            .nearest(ends.rows(), 1)
            .into_iter()
            .map(|nearest| self.clusters[nearest[0].row])
            .collect())
    }
}
