use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Mat, MatMut, MatRef, Par};

use crate::dense;

/// An upper triangular `R` with `RᵀR = AᵀA`, on those columns of some `A` that are independent.
///
/// It comes from Cholesky's method where that is accurate enough. Where it is not, it comes from a
/// QR factorisation of `A`, which loses half as many digits. Accuracy and rank are judged column by
/// column, so units do not matter.
#[derive(Clone, Debug)]
pub struct Factor {
    kept: Vec<usize>,
    /// `None` if no column is dropped, since it is then `upper`.
    echelon: Option<Mat<f64>>,
    upper: Mat<f64>,
    inverse: Mat<f64>,
    condition: f64,
}

impl Factor {
    /// Factors `gram = AᵀA`, to about `accuracy` in every direction if the data allows it.
    ///
    /// `root` gives any matrix with the same Gram matrix, computed without squaring. A column is left
    /// out if it is a combination of earlier ones to within `noise`, the length of each one's errors.
    pub fn new(
        gram: MatRef<'_, f64>,
        noise: &[f64],
        accuracy: f64,
        root: impl FnOnce() -> Mat<f64>,
    ) -> Self {
        let kept: Vec<usize> =
            (0..noise.len()).filter(|&j| gram[(j, j)].sqrt() > noise[j]).collect();
        let square = Mat::from_fn(kept.len(), kept.len(), |i, j| gram[(kept[i], kept[j])]);
        let quick = dense::cholesky(square).map(|upper| {
            let echelon = (kept.len() < noise.len()).then(|| {
                let mut echelon = Mat::zeros(kept.len(), noise.len());
                for (&j, column) in kept.iter().zip(upper.col_iter()) {
                    echelon.col_mut(j).copy_from(column);
                }
                echelon
            });
            Self::assemble(kept, echelon, dense::invert_upper(upper.as_ref()), upper)
        });
        let sound = |factor: &Self| {
            factor.condition.powi(2) * f64::EPSILON <= accuracy
                && amplification(&factor.inverse, factor.kept.iter().map(|&j| noise[j])) < 1.0
        };
        quick.filter(sound).unwrap_or_else(|| Self::of_root(root(), noise))
    }

    fn assemble(
        kept: Vec<usize>,
        echelon: Option<Mat<f64>>,
        inverse: Mat<f64>,
        upper: Mat<f64>,
    ) -> Self {
        let lengths: Vec<f64> = upper.col_iter().map(|column| column.norm_l2()).collect();
        let condition = amplification(&inverse, lengths.iter().copied()).max(1.0);
        Self { kept, echelon, upper, inverse, condition }
    }

    /// Factors `A` itself: Gram-Schmidt, twice over, passing over the dependent columns.
    pub fn of_root(root: Mat<f64>, noise: &[f64]) -> Self {
        let root = dense::qr_triangle(root);
        // Rows of mere rounding add no rank, and without them the search can end early.
        let real =
            |row: usize| root.row(row).iter().zip(noise).any(|(value, noise)| value.abs() > *noise);
        let (height, mut kept) =
            ((0..root.nrows()).rfind(|&row| real(row)).map_or(0, |last| last + 1), Vec::new());
        let root = root.subrows(0, height);
        let (mut basis, mut inverse) = (Mat::zeros(height, height), Mat::zeros(height, height));
        let mut echelon = Mat::zeros(height, root.ncols());
        for j in 0..root.ncols() {
            let rank = kept.len();
            if rank == height {
                let rest = dense::product(basis.transpose(), root.split_at_col(j).1);
                echelon.split_at_col_mut(j).1.copy_from(rest);
                break;
            }
            let (mut rest, mut along) = (root.subcols(j, 1).to_owned(), Mat::zeros(rank, 1));
            for _ in 0..2 {
                let more = dense::product(basis.subcols(0, rank).transpose(), rest.as_ref());
                dense::add_product(rest.as_mut(), -1.0, basis.subcols(0, rank), more.as_ref());
                along += more;
            }
            let (length, recipe) = (
                rest.norm_l2(),
                dense::product(inverse.submatrix(0, 0, rank, rank), along.as_ref()),
            );
            let blur =
                noise[j] + (0..rank).map(|i| recipe[(i, 0)].abs() * noise[kept[i]]).sum::<f64>();
            echelon.submatrix_mut(0, j, rank, 1).copy_from(along);
            if length > blur.max(4.0 * f64::EPSILON * root.col(j).norm_l2()) {
                basis.subcols_mut(rank, 1).copy_from(rest / length);

                inverse.submatrix_mut(0, rank, rank, 1).copy_from(recipe / -length);
                (echelon[(rank, j)], inverse[(rank, rank)]) = (length, length.recip());
                kept.push(j);
            }
        }
        let rank = kept.len();
        let upper = Mat::from_fn(rank, rank, |i, j| echelon[(i, kept[j])]);
        let echelon = (rank < root.ncols()).then(|| echelon.subrows(0, rank).to_owned());
        Self::assemble(kept, echelon, inverse.submatrix(0, 0, rank, rank).to_owned(), upper)
    }

    /// The independent columns, ascending.
    pub fn kept(&self) -> &[usize] {
        &self.kept
    }

    /// The other columns, ascending.
    pub fn dropped(&self) -> impl Iterator<Item = usize> {
        (0..self.echelon().ncols()).filter(|j| self.kept.binary_search(j).is_err())
    }

    /// `R`, with each dropped column in its place as a combination of the earlier ones.
    pub fn echelon(&self) -> MatRef<'_, f64> {
        self.echelon.as_ref().unwrap_or(&self.upper).as_ref()
    }

    /// `R⁻ᵀ`, with zeros for the dropped columns: its rows are directions that whiten `A`.
    pub fn whitening(&self) -> Mat<f64> {
        let mut whitening = Mat::zeros(self.kept.len(), self.echelon().ncols());
        self.write_whitening(whitening.as_mut(), |j| j);
        whitening
    }

    /// Writes each kept column of [`Self::whitening`] at its place in a matrix of zeros.
    pub fn write_whitening(&self, mut out: MatMut<'_, f64>, place: impl Fn(usize) -> usize) {
        for (row, &j) in self.inverse.row_iter().zip(&self.kept) {
            let column = out.as_mut().col_mut(place(j)).iter_mut();
            column.zip(row.iter()).for_each(|(slot, &value)| *slot = value);
        }
    }

    /// Replaces `b` by the solution of `AᵀA v = b` that is zero on the dropped columns.
    pub fn solve(&self, b: &mut [f64]) {
        // Each kept entry moves forward, and then back, without overwriting one that is still needed.
        self.kept.iter().enumerate().for_each(|(place, &j)| b[place] = b[j]);
        let (kept, rest) = b.split_at_mut(self.kept.len());
        let mut column = MatMut::from_column_major_slice_mut(kept, self.kept.len(), 1);
        solve_lower_triangular_in_place(self.upper.transpose(), column.as_mut(), Par::Seq);
        solve_upper_triangular_in_place(self.upper.as_ref(), column, Par::Seq);
        rest.fill(0.0);
        self.kept.iter().enumerate().rev().for_each(|(place, &j)| b.swap(place, j));
    }

    /// About the condition number of `A` with its columns scaled to length 1; at least 1.
    pub fn condition(&self) -> f64 {
        self.condition
    }
}

/// The most that a whitened column, of length 1, moves when the columns move by about `sizes`.
fn amplification(inverse: &Mat<f64>, sizes: impl Iterator<Item = f64> + Clone) -> f64 {
    let gain = |j: usize| {
        let entries = inverse.col_as_slice(j)[..=j].iter();
        entries.zip(sizes.clone()).map(|(entry, size)| (entry * size).powi(2)).sum::<f64>()
    };
    (0..inverse.ncols()).map(gain).max_by(|a, b| a.abs().total_cmp(&b.abs())).map_or(0.0, f64::sqrt)
}

/// Orthonormal columns that span the rows of a matrix whose columns have errors of length `noise`.
/// The rows' coordinates in them keep the digits of small columns beside large ones.
pub fn row_space(matrix: MatRef<'_, f64>, noise: &[f64]) -> Mat<f64> {
    // With the longest columns first, none is ever expressed through far shorter ones.
    let lengths: Vec<f64> = matrix.col_iter().map(|column| column.norm_l2()).collect();
    let mut order: Vec<usize> = (0..noise.len()).filter(|&j| lengths[j] > 0.0).collect();
    order.sort_by(|&a, &b| lengths[b].total_cmp(&lengths[a]));
    let sorted = Mat::from_fn(matrix.nrows(), order.len(), |i, j| matrix[(i, order[j])]);
    let factor = Factor::of_root(sorted, &order.iter().map(|&j| noise[j]).collect::<Vec<_>>());
    let sorted = dense::qr_basis(factor.echelon().transpose().to_owned());
    let mut basis = Mat::zeros(noise.len(), sorted.ncols());
    order.iter().zip(sorted.row_iter()).for_each(|(&j, row)| basis.row_mut(j).copy_from(row));
    basis
}
