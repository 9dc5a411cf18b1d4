use faer::{Mat, MatMut, MatRef};
use qd::Quad;

use crate::dense;

/// The term `λ ‖D w‖²`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Penalty<'a> {
    /// `λ`.
    pub lambda: f64,
    /// `D`, with a column for each coefficient; the identity if absent.
    pub matrix: Option<MatRef<'a, f64>>,
}

impl Penalty<'_> {
    pub(super) fn add_to(&self, mut gram: MatMut<'_, f64>) {
        match self.matrix {
            Some(matrix) => dense::add_product(gram, self.lambda, matrix.transpose(), matrix),
            None => (0..gram.nrows()).for_each(|j| gram[(j, j)] += self.lambda),
        }
    }

    /// `√λ D`.
    pub(super) fn root(&self, width: usize) -> Mat<f64> {
        match self.matrix {
            _ if self.lambda == 0.0 => Mat::zeros(0, width),
            Some(matrix) => matrix * self.lambda.sqrt(),
            None => dense::diagonal(width, |_| self.lambda.sqrt()),
        }
    }

    /// `λ DᵀD w`.
    pub(super) fn pull(&self, w: &[Quad]) -> Vec<Quad> {
        let apply = |matrix: MatRef<'_, f64>, v: &[Quad]| -> Vec<Quad> {
            let entry = |i| {
                v.iter()
                    .enumerate()
                    .fold(Quad::ZERO, |sum, (j, &v)| sum + v * Quad::from(matrix[(i, j)]))
            };
            (0..matrix.nrows()).map(entry).collect()
        };
        let shaped = self
            .matrix
            .map_or_else(|| w.to_vec(), |matrix| apply(matrix.transpose(), &apply(matrix, w)));
        shaped.into_iter().map(|value| value * Quad::from(self.lambda)).collect()
    }
}
