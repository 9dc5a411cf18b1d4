use std::ops::Range;

use faer::Mat;
use mercer_core::{Error, Result, Rows, Weights, check};
use mercer_linalg_utils::products::squared_length;
use mercer_linalg_utils::tiles::Frame;

use crate::Kernel;
use crate::prepared::Prepared;

/// A kernel made ready for one data set: what kernel algorithms compute in.
///
/// Its `gamma` is settled. A kernel of degree 1 is taken from an origin amid the data: that moves
/// every feature vector alike, so no distance or margin changes, and large offsets cost no digits.
///
/// Rows given to its methods must already have passed [`FeatureSpace::check`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FeatureSpace {
    pub(crate) kernel: Kernel,
    pub(crate) origin: Vec<f64>,
}

impl FeatureSpace {
    /// Checks the kernel's parameters, and settles them for these checked rows.
    pub fn new(kernel: &Kernel, rows: Rows<'_>, weights: Weights<'_>) -> Result<Self> {
        let mut space = Self::at_zero(kernel, rows, weights)?;
        if let Kernel::Linear | Kernel::Polynomial { degree: 1, .. } = kernel {
            space.origin = Frame::amid(rows).origin;
        }
        Ok(space)
    }

    /// The same with no move of the origin, for a method whose answer depends on it.
    pub fn at_zero(kernel: &Kernel, rows: Rows<'_>, weights: Weights<'_>) -> Result<Self> {
        Ok(Self { kernel: kernel.settled(rows, weights)?, origin: vec![0.0; rows.width()] })
    }

    /// The record of a precomputed kernel among so many rows. It computes nothing, and no rows pass
    /// its check.
    pub fn precomputed(rows: usize) -> Self {
        Self { kernel: Kernel::Precomputed, origin: vec![0.0; rows] }
    }

    /// The kernel, with its `gamma`.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// The point that is subtracted from every row.
    pub fn origin(&self) -> &[f64] {
        &self.origin
    }

    /// Checks that rows belong to this space, and that the space, if it was loaded, is sound.
    pub fn check(&self, rows: Rows<'_>) -> Result<()> {
        self.kernel.check()?;
        check::intact(!self.origin.is_empty(), "its kernel has no columns")?;
        check::queries(rows, self.origin.len())
    }

    /// The matrix of `k(xᵢ, zⱼ)`.
    pub fn matrix(&self, x: Rows<'_>, z: Rows<'_>) -> Result<Mat<f64>> {
        let prepared = Prepared::new(self, z);
        let matrix = prepared.references.matrix(x, |tile, range| prepared.finish(tile, x, range));
        (0..z.len()).try_for_each(|j| self.check_values(matrix.col_as_slice(j)))?;
        Ok(matrix)
    }

    /// Some rows and columns of a Gram matrix.
    pub(crate) fn block(
        &self,
        x: Rows<'_>,
        rows: Range<usize>,
        columns: Range<usize>,
    ) -> Result<Mat<f64>> {
        self.matrix(x.pick(&Vec::from_iter(rows)), x.pick(&Vec::from_iter(columns)))
    }

    /// Writes `k(xᵢ, zⱼ)` to `columns[j][i]`.
    pub fn store(&self, x: Rows<'_>, z: Rows<'_>, columns: &mut [&mut [f64]]) -> Result<()> {
        let prepared = Prepared::new(self, z);
        prepared.references.store(x, |tile, range| prepared.finish(tile, x, range), columns);
        columns.iter().try_for_each(|column| self.check_values(column))
    }

    /// `k(xᵢ, xᵢ)` for each row.
    pub fn diagonal(&self, rows: Rows<'_>) -> Result<Vec<f64>> {
        let mut row = vec![0.0; rows.width()];
        let mut each = |value_of: &dyn Fn(&[f64]) -> f64| {
            let value = |i| {
                rows.zip(i, row.iter_mut().zip(&self.origin), |(x, origin), value| {
                    *x = value - origin
                });
                value_of(&row)
            };
            (0..rows.len()).map(value).collect()
        };
        let diagonal: Vec<f64> = match &self.kernel {
            Kernel::Rbf { .. } | Kernel::Laplacian { .. } => vec![1.0; rows.len()],
            Kernel::Linear | Kernel::Precomputed => each(&squared_length),
            &Kernel::Polynomial { degree, coef0, .. } => {
                each(&|x| (self.gamma() * squared_length(x) + coef0).powi(degree as i32))
            }
            Kernel::Custom(function) => each(&|x| function.0(x, x)),
        };
        self.check_values(&diagonal)?;
        Ok(diagonal)
    }

    /// `Σᵢ wᵢ |k(xᵢ, xᵢ)|`: the size beside which sums of kernel values are rounded.
    pub fn trace(&self, rows: Rows<'_>, weights: Weights<'_>) -> Result<f64> {
        let lengths = self.diagonal(rows)?;
        let trace =
            lengths.iter().enumerate().map(|(row, length)| weights.of(row) * length.abs()).sum();
        check::no_overflow("the kernel", &[trace]).map(|()| trace)
    }

    pub(crate) fn gamma(&self) -> f64 {
        self.kernel.gamma().unwrap_or(1.0)
    }

    pub(crate) fn check_values(&self, values: &[f64]) -> Result<()> {
        check::no_overflow("the kernel", values).map_err(|overflow| match self.kernel {
            Kernel::Custom(_) => {
                Error::parameter("a value of the kernel", "NaN or infinite", "finite")
            }
            _ => overflow,
        })
    }
}
