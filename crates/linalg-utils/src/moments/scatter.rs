use faer::linalg::matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
use faer::linalg::matmul::triangular::matmul;
use faer::{Accum, Mat, Par};
use mercer_core::{Rows, Weights};

use super::{Block, Moments, in_blocks};

/// The [`Moments`] of some rows, and their scatter matrix `Σ wᵢ (xᵢ − x̄)(xᵢ − x̄)ᵀ`.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    moments: Moments,
    lower: Mat<f64>,
}

impl Scatter {
    /// One pass over the rows, on all threads, with no copy of them.
    pub fn of(rows: Rows<'_>, weights: Weights<'_>) -> Self {
        let d = rows.width();
        let block = |range| {
            let Block { moments, deviations } = Block::new(rows, weights, range);
            let (mut lower, e) = (Mat::zeros(d, d), deviations.view());
            let (left, right) = (e.transpose(), e);
            matmul(
                &mut lower,
                TriangularLower,
                Accum::Add,
                left,
                Rectangular,
                right,
                Rectangular,
                1.0,
                Par::Seq,
            );
            Self { moments, lower }
        };
        in_blocks(rows, d * d, block, Self::merge)
    }

    /// The scatter of both sets of rows together, which must be equally wide.
    pub fn merge(self, other: Self) -> Self {
        let Self { moments, mut lower } = self;
        let (gaps, pull) = moments.gaps_to(&other.moments);
        for (j, gap) in gaps.iter().enumerate() {
            let sources = other.lower.col_as_slice(j)[j..].iter().zip(&gaps[j..]);
            for (sum, (theirs, other_gap)) in lower.col_as_slice_mut(j)[j..].iter_mut().zip(sources)
            {
                *sum += theirs + pull * gap * other_gap;
            }
        }
        Self { moments: moments.merge(other.moments), lower }
    }

    /// The weight, means and variances.
    pub fn moments(&self) -> &Moments {
        &self.moments
    }

    /// The scatter matrix.
    pub fn matrix(&self) -> Mat<f64> {
        let d = self.lower.nrows();
        Mat::from_fn(d, d, |i, j| self.lower[(i.max(j), i.min(j))])
    }
}
