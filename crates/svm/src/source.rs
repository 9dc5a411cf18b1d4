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
}
