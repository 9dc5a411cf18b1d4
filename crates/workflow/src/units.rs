use mercer_core::faer::MatRef;
use mercer_dimred::StandardizeModel;

/// Converts from the model's units to the data's, which are the same without scaling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Units<'a>(pub(crate) Option<&'a StandardizeModel>);

impl Units<'_> {
    /// Some of the model's points, one to a row.
    pub(crate) fn points(self, points: MatRef<'_, f64>) -> Vec<Vec<f64>> {
        let restored = self.0.map(|scaling| {
            scaling.inverse_transform(points).expect("a fit's points lie among its rows")
        });
        crate::facts::rows(restored.as_ref().map_or(points, |restored| restored.as_ref()))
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
