//! Data that any estimator can be fitted to.

use serde::{Deserialize, Deserializer};

use crate::prelude::*;

#[derive(Clone, Deserialize)]
pub(crate) struct Problem {
    #[serde(deserialize_with = "matrix")]
    pub(crate) x: Mat<f64>,
    #[serde(deserialize_with = "matrix")]
    pub(crate) queries: Mat<f64>,
    pub(crate) targets: Vec<f64>,
    /// From 0 to 2.
    pub(crate) classes: Vec<usize>,
    pub(crate) weights: Option<Vec<f64>>,
}

fn matrix<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Mat<f64>, D::Error> {
    let rows = Vec::<Vec<f64>>::deserialize(deserializer)?;
    Ok(Mat::from_fn(rows.len(), rows[0].len(), |i, j| rows[i][j]))
}

impl Problem {
    /// The labels of a two-class problem.
    pub(crate) fn last_class(&self) -> Vec<usize> {
        self.classes.iter().map(|&class| usize::from(class == 2)).collect()
    }

    pub(crate) fn context(&self) -> Context<'_> {
        self.weights.as_ref().map_or(Context::default(), |it| Context::default().weights(it))
    }

    pub(crate) fn fit<E: Fit>(&self, estimator: E) -> Result<E::Model> {
        self.fit_to(estimator, &())
    }

    pub(crate) fn fit_to<Y: ?Sized, E: Fit<Y>>(&self, estimator: E, y: &Y) -> Result<E::Model> {
        estimator.fit_with((&self.x).into(), y, self.context())
    }

    pub(crate) fn regress<E: Fit<[f64]>>(&self, estimator: E) -> Result<E::Model> {
        self.fit_to(estimator, &self.targets[..])
    }

    pub(crate) fn classify<E: Fit<[usize]>>(&self, estimator: E) -> Result<E::Model> {
        self.fit_to(estimator, &self.classes[..])
    }

    pub(crate) fn classify_two<E: Fit<[usize]>>(&self, estimator: E) -> Result<E::Model> {
        self.fit_to(estimator, &self.last_class()[..])
    }

    /// The weight of the rows that the best line in the first two columns gets wrong.
    pub(crate) fn errors_of_best_line(&self) -> Result<f64> {
        let (x, truth) = (self.x.subcols(0, self.x.ncols().min(2)), self.last_class());
        let predicted = BestLine.fit_with(x.into(), &truth[..], self.context())?.predict(x)?;
        let wrong = (0..truth.len()).filter(|&i| predicted[i] != truth[i]);
        Ok(wrong.map(|i| self.weights.as_ref().map_or(1.0, |weights| weights[i])).sum())
    }
}

/// A matrix, row by row.
pub(crate) fn cells(
    matrix: impl faer::mat::AsMatRef<T = f64, Rows = usize, Cols = usize>,
) -> Vec<f64> {
    matrix.as_mat_ref().row_iter().flat_map(|row| row.iter().copied()).collect()
}

pub(crate) fn column(matrix: &Mat<f64>, j: usize) -> Vec<f64> {
    matrix.col(j).iter().copied().collect()
}

pub(crate) fn numbers(labels: Vec<usize>) -> Vec<f64> {
    labels.into_iter().map(|label| label as f64).collect()
}

/// The largest difference between two lists. It is infinite if either holds a NaN or they differ in length.
pub(crate) fn difference(a: &[f64], b: &[f64]) -> f64 {
    let gaps = a.iter().zip(b).map(|(a, b)| (a - b).abs());
    match a.len() == b.len() && gaps.clone().all(f64::is_finite) {
        true => gaps.fold(0.0, f64::max),
        false => f64::INFINITY,
    }
}
