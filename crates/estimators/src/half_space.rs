use faer::Mat;
use mercer_core::{Decisions, Predict, Result, Rows, check};
use mercer_linalg_utils::{AffineMap, dense};

use crate::two_classes::by_sign;

/// A linear classifier: the later of two classes where `b + w·x > 0`, and the earlier elsewhere.
/// After training on one class, it predicts that class everywhere.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct HalfSpace<L> {
    pub(crate) classes: Vec<L>,
    pub(crate) score: AffineMap,
}

impl<L> HalfSpace<L> {
    /// The one or two classes, sorted.
    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    /// `w`.
    pub fn coefficients(&self) -> &[f64] {
        self.score.weights.values()
    }

    /// `b`.
    pub fn intercept(&self) -> f64 {
        self.score.intercepts().into_iter().sum()
    }

    /// Each row's `b + w·x`.
    pub fn decision_function<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        check::intact(self.score.levels.len() == 1, "it needs one row of coefficients")?;
        Ok(self.score.apply(x.into())?.col_as_slice(0).to_vec())
    }
}

impl<L: Clone> Predict for HalfSpace<L> {
    type Output = L;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<L>> {
        by_sign(&self.classes, &self.decision_function(x)?)
    }
}

impl<L: Clone> Decisions for HalfSpace<L> {
    fn pairwise_decisions<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        Ok(dense::column(&self.decision_function(x)?).to_owned())
    }
}
