use faer::Mat;
use mercer_core::{Result, Rows};
use mercer_kernels::FeatureSpace;

/// Where the kernel's values come from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Computed(&'a FeatureSpace),
    /// The rows hold them. This is the column that stands for each row.
    Given(&'a [usize]),
}

impl Source<'_> {
    /// About the multiply-adds in one kernel value.
    pub(crate) fn cost(self, rows: Rows<'_>) -> usize {
        match self {
            Self::Computed(_) => rows.width() + 24,
            Self::Given(_) => 32,
        }
    }

    pub(crate) fn diagonal(self, rows: Rows<'_>) -> Result<Vec<f64>> {
        match self {
            Self::Computed(space) => space.diagonal(rows),
            Self::Given(columns) => {
                Ok(columns.iter().enumerate().map(|(row, &own)| rows.value(row, own)).collect())
            }
        }
    }

    /// The mean squared distance of some rows from their centre, in feature space.
    pub(crate) fn variance(self, rows: Rows<'_>) -> Result<f64> {
        let n = rows.len();
        let gram = match self {
            Self::Computed(space) => space.matrix(rows, rows)?,
            Self::Given(columns) => Mat::from_fn(n, n, |i, j| rows.value(i, columns[j])),
        };
        Ok(((gram.diagonal().column_vector().sum() - gram.sum() / n as f64) / n as f64).max(0.0))
    }
}
