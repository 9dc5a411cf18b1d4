use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::qr::no_pivoting::factor::{
    qr_in_place, qr_in_place_scratch, recommended_block_size,
};
use faer::linalg::triangular_inverse::invert_upper_triangular;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Mat, MatMut, MatRef, Par};
use mercer_core::{Rows, Weights};

use super::{Block, Moments, Scatter, in_blocks};

/// An upper triangular `R` with `RᵀR = scatter + diag(ridge)`.
///
/// It comes from Cholesky's method where that is accurate enough, judged on scaled columns. Where
/// it is not, the rows are read again for a QR factorisation, which loses half as many digits.
#[derive(Clone, Debug)]
pub struct Factor {
    upper: Mat<f64>,
    inverse: Mat<f64>,
}

impl Factor {
    /// Factors the `scatter` of these rows, to about `accuracy` in every direction if they allow it.
    pub fn new(
        scatter: &Scatter,
        rows: Rows<'_>,
        weights: Weights<'_>,
        ridge: &[f64],
        accuracy: f64,
    ) -> Self {
        let accurate = |factor: &Self| {
            let lengths: Vec<f64> =
                factor.upper.col_iter().map(|column| column.norm_l2()).collect();
            factor.amplifications(&lengths).all(|gain| gain * gain * f64::EPSILON <= accuracy)
        };
        let quick = cholesky(scatter.matrix(), ridge).map(Self::invert).filter(accurate);
        quick.unwrap_or_else(|| Self::invert(by_qr(rows, weights, ridge)))
    }

    fn invert(upper: Mat<f64>) -> Self {
        let mut inverse = Mat::zeros(upper.nrows(), upper.ncols());
        invert_upper_triangular(inverse.as_mut(), upper.as_ref(), Par::Seq);
        Self { upper, inverse }
    }

    /// `R`. Its diagonal may have either sign.
    pub fn upper(&self) -> MatRef<'_, f64> {
        self.upper.as_ref()
    }

    /// `R⁻¹`, which whitens centred rows. It is not finite if `R` is singular.
    pub fn inverse(&self) -> MatRef<'_, f64> {
        self.inverse.as_ref()
    }

    /// Replaces `b` by the solution of `RᵀR v = b`.
    pub fn solve(&self, b: &mut [f64]) {
        let n = b.len();
        let mut b = MatMut::from_column_major_slice_mut(b, n, 1);
        solve_lower_triangular_in_place(self.upper.transpose(), b.as_mut(), Par::Seq);
        solve_upper_triangular_in_place(self.upper.as_ref(), b, Par::Seq);
    }

    /// The first column that is constant, or a combination of earlier ones, to within `noise`: the
    /// length of each column's rounding errors.
    pub fn first_dependent_column(&self, noise: &[f64]) -> Option<usize> {
        let zero_pivot = (0..noise.len()).find(|&j| self.upper[(j, j)] == 0.0);
        let swamped = self.amplifications(noise).position(|gain| gain >= 1.0 || gain.is_nan());
        zero_pivot.into_iter().chain(swamped).min()
    }

    /// How far each whitened column, of length 1, can move when the columns move by `sizes`.
    fn amplifications(&self, sizes: &[f64]) -> impl Iterator<Item = f64> {
        let gain = |j| (0..=j).map(|i| sizes[i] * self.inverse[(i, j)].abs()).sum();
        (0..sizes.len()).map(gain)
    }
}

fn cholesky(mut matrix: Mat<f64>, ridge: &[f64]) -> Option<Mat<f64>> {
    let d = matrix.nrows();
    (0..d).for_each(|j| matrix[(j, j)] += ridge[j]);
    let mut memory =
        MemBuffer::new(cholesky_in_place_scratch::<f64>(d, Par::Seq, Default::default()));
    let stack = MemStack::new(&mut memory);
    cholesky_in_place(matrix.as_mut(), Default::default(), Par::Seq, stack, Default::default())
        .ok()?;
    Some(upper_triangle(matrix.transpose(), d))
}

/// Merges each block's triangle as [`Scatter::merge`] merges their products.
fn by_qr(rows: Rows<'_>, weights: Weights<'_>, ridge: &[f64]) -> Mat<f64> {
    let d = rows.width();
    let block = |range| {
        let Block { moments, deviations } = Block::new(rows, weights, range);
        (moments, triangle_of(&[deviations.view()]))
    };
    let merge = |(a, a_upper): (Moments, Mat<f64>), (b, b_upper): (Moments, Mat<f64>)| {
        let (gaps, pull) = a.gaps_to(&b);
        let between = Mat::from_fn(1, d, |_, j| pull.sqrt() * gaps[j]);
        (a.merge(b), triangle_of(&[a_upper.as_ref(), b_upper.as_ref(), between.as_ref()]))
    };
    let (_, upper) = in_blocks(rows, 4 * d * d, block, merge);
    let penalty = Mat::from_fn(d, d, |i, j| if i == j { ridge[j].sqrt() } else { 0.0 });
    triangle_of(&[upper.as_ref(), penalty.as_ref()])
}

/// The `R` of the QR factorisation of some matrices, one above another.
fn triangle_of(parts: &[MatRef<'_, f64>]) -> Mat<f64> {
    let (n, d) = (parts.iter().map(|part| part.nrows()).sum(), parts[0].ncols());
    let mut stacked = Mat::zeros(n, d);
    let mut top = 0;
    for part in parts {
        stacked.subrows_mut(top, part.nrows()).copy_from(part);
        top += part.nrows();
    }
    let size = recommended_block_size::<f64>(n, d);
    let mut memory =
        MemBuffer::new(qr_in_place_scratch::<f64>(n, d, size, Par::Seq, Default::default()));
    let (mut reflectors, stack) = (Mat::zeros(size, n.min(d)), MemStack::new(&mut memory));
    qr_in_place(stacked.as_mut(), reflectors.as_mut(), Par::Seq, stack, Default::default());
    upper_triangle(stacked.as_ref(), n.min(d))
}

fn upper_triangle(matrix: MatRef<'_, f64>, rows: usize) -> Mat<f64> {
    Mat::from_fn(rows, matrix.ncols(), |i, j| if i <= j { matrix[(i, j)] } else { 0.0 })
}
