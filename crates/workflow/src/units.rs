use mercer_core::faer::{Mat, MatRef};
use mercer_dimred::StandardizeModel;

use crate::facts::rows;

/// Converts from the model's units to the data's, which are the same without scaling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Units<'a>(pub(crate) Option<&'a StandardizeModel>);

impl Units<'_> {
    /// Some of the model's points, one to a row.
    pub(crate) fn points(self, points: MatRef<'_, f64>) -> Vec<Vec<f64>> {
        let mut points = rows(points);
        let Some(scaling) = self.0 else { return points };
        for point in &mut points {
            let columns = point.iter_mut().zip(scaling.means()).zip(scaling.scales());
            columns.for_each(|((value, mean), scale)| *value = *value * scale + mean);
        }
        points
    }

    /// The coefficients of some of the model's linear functions, one to a row.
    pub(crate) fn slopes(self, slopes: MatRef<'_, f64>) -> Vec<Vec<f64>> {
        rows(slopes).iter().map(|slopes| self.linear(slopes, 0.0).0).collect()
    }

    /// A covariance matrix of the model's features.
    pub(crate) fn covariance(self, matrix: MatRef<'_, f64>) -> Vec<Vec<f64>> {
        let scale = |j: usize| self.0.map_or(1.0, |scaling| scaling.scales()[j]);
        let entry = |i, j| matrix[(i, j)] * (scale(i) * scale(j));
        rows(Mat::from_fn(matrix.nrows(), matrix.ncols(), entry).as_ref())
    }

    /// The log of the volume of the model's unit cube, by which its log densities exceed the data's.
    pub(crate) fn log_volume(self) -> f64 {
        self.0.map_or(0.0, |scaling| scaling.scales().iter().map(|scale| scale.ln()).sum())
    }

    /// The coefficients and intercept of one of the model's linear functions.
    pub(crate) fn linear(self, coefficients: &[f64], intercept: f64) -> (Vec<f64>, f64) {
        let Some(scaling) = self.0 else { return (coefficients.to_vec(), intercept) };
        let slopes: Vec<_> =
            coefficients.iter().zip(scaling.scales()).map(|(w, scale)| w / scale).collect();
        let shift: f64 = slopes.iter().zip(scaling.means()).map(|(w, mean)| w * mean).sum();
        (slopes, intercept - shift)
    }
}
