//! Models that predict `b + w·x`.

mod lasso;
mod ols;
mod ridge;
mod summary;

pub use lasso::{Lasso, LassoModel};
use mercer_core::{Predict, Result, RowMajor, Rows};
use mercer_linalg_utils::AffineMap;
use mercer_linalg_utils::regression::Line;
pub use ols::{Ols, OlsModel};
pub use ridge::{Ridge, RidgeModel};
pub use summary::OlsSummary;

/// The function `intercept + coefficients·x`. Every fitted linear model dereferences to one.
///
/// It is evaluated from the training rows' mean, so offsets in the columns cost no digits.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LinearModel {
    map: AffineMap,
    /// Known to more digits than the map would give it.
    intercept: f64,
}

impl LinearModel {
    fn new(Line { coefficients, intercept, origin, level }: Line) -> Result<Self> {
        let weights = RowMajor::new(origin.len(), coefficients)?;
        Ok(Self { map: AffineMap { origin, weights, levels: vec![level] }, intercept })
    }

    /// `w`.
    pub fn coefficients(&self) -> &[f64] {
        self.map.weights.values()
    }

    /// `b`; 0 if the model has none.
    pub fn intercept(&self) -> f64 {
        self.intercept
    }
}

impl Predict for LinearModel {
    type Output = f64;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        Ok(self.map.apply(x.into())?.col_as_slice(0).to_vec())
    }
}

/// Whether to work with the products of the rows instead of the columns.
fn is_wide(rows: Rows<'_>) -> bool {
    rows.width() > rows.len()
}

/// Gives an estimator with `fit_targets` and `fit_summary_several` its other fits, and makes its
/// model, which has a `line`, act as that line.
macro_rules! linear_estimator {
    ($estimator:ty, $model:ty) => {
        impl $estimator {
            /// Fits to the rows that a summary with one target stands for, in `O(d³)`.
            pub fn fit_summary(&self, summary: &DataSummary) -> Result<$model> {
                check::length("targets in the summary", 1, summary.targets())?;
                Ok(self.fit_summary_several(summary)?.remove(0))
            }
        }

        impl<T: mercer_core::Real> mercer_core::Fit<[T]> for $estimator {
            type Model = $model;

            fn fit_with(&self, x: Rows<'_>, y: &[T], context: Context<'_>) -> Result<$model> {
                let sample = Sample::deferred(x, context)?;
                let targets = sample.targets(y)?;
                Ok(self.fit_targets(&sample, dense::column(&targets).into(), context)?.remove(0))
            }
        }

        impl mercer_core::Fit<faer::Mat<f64>> for $estimator {
            type Model = Vec<$model>;

            fn fit_with(
                &self,
                x: Rows<'_>,
                y: &faer::Mat<f64>,
                context: Context<'_>,
            ) -> Result<Vec<$model>> {
                let sample = Sample::deferred(x, context)?;
                self.fit_targets(&sample, sample.target_rows(y.into())?.rows(), context)
            }
        }

        impl std::ops::Deref for $model {
            type Target = LinearModel;

            fn deref(&self) -> &LinearModel {
                &self.line
            }
        }

        impl mercer_core::Predict for $model {
            type Output = f64;

            fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
                mercer_core::Predict::predict(&self.line, x)
            }
        }
    };
}
use linear_estimator;
