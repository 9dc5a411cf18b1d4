//! The three things that the primal solver asks of the rows' features, none of which holds them.

use mercer_core::{Result, Rows, Weights};
use mercer_kernels::{FeatureMoments, NystroemModel, Term};
use mercer_linalg_utils::products::{add, combine, project};
use mercer_linalg_utils::{Scatter, dense, parallel};

/// The error that a shortcut may leave in a scatter matrix, beside the identity that is added to it.
const SCATTER_TOLERANCE: f64 = 1e-2;

/// A kernel sum copies the rows that it is over. This many keep the copy in the cache.
const ROWS_AT_ONCE: usize = 2048;

#[derive(Clone, Copy)]
pub(crate) enum Features<'a> {
    /// The rows themselves, less this origin.
    Columns(&'a [f64]),
    Landmarks(&'a NystroemModel),
}

impl Features<'_> {
    pub(super) fn len(self) -> usize {
        match self {
            Self::Columns(origin) => origin.len(),
            Self::Landmarks(map) => map.landmarks().nrows(),
        }
    }

    /// `w·φ(x)` for each row.
    pub(super) fn values(self, rows: Rows<'_>, w: &[f64]) -> Result<Vec<f64>> {
        match self {
            Self::Columns(origin) => {
                Ok(project(rows, origin, dense::row(w)).col_as_slice(0).to_vec())
            }
            Self::Landmarks(map) => {
                let (mut values, function) =
                    (vec![0.0; rows.len()], map.expansion(dense::column(w)));
                function.sums()?.update(rows, &mut values, |sum, value| value[0] = sum[0])?;
                Ok(values)
            }
        }
    }

    /// `Σ cᵢ φ(xᵢ)`, with a coefficient for each row.
    pub(super) fn combine(self, rows: Rows<'_>, coefficients: &[f64]) -> Result<Vec<f64>> {
        let map = match self {
            Self::Columns(origin) => return Ok(combine(rows, origin, coefficients)),
            Self::Landmarks(map) => map,
        };
        let used = Vec::from_iter((0..rows.len()).filter(|&row| coefficients[row] != 0.0));
        let parts = parallel::map_chunks(used.len(), ROWS_AT_ONCE, |some| {
            let term =
                |(row, &used): (usize, &usize)| Term { row, output: 0, weight: coefficients[used] };
            let terms = used[some.clone()].iter().enumerate().map(term).collect();
            map.combine(rows.pick(&used[some]), 1, terms)
        });
        let mut sum = vec![0.0; self.len()];
        for part in parts {
            add(&mut sum, part?.col_as_slice(0));
        }
        Ok(sum)
    }

    /// The weighted mean and scatter of the features of at least one row.
    pub(super) fn moments(self, rows: Rows<'_>, weights: Weights<'_>) -> Result<FeatureMoments> {
        match self {
            Self::Columns(origin) => {
                let sums = Scatter::of(rows, weights);
                let (weight, mean) = (sums.moments().weight(), sums.moments().mean_from(origin));
                Ok(FeatureMoments { weight, mean, scatter: sums.matrix(), error: 0.0 })
            }
            Self::Landmarks(map) => {
                map.moments(rows, rows.columns(0..0), weights, SCATTER_TOLERANCE)
            }
        }
    }
}
