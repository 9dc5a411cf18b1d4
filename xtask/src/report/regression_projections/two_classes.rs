use faer::linalg::solvers::Solve;
use mercer_dimred::prelude::*;
use mercer_linalg_utils::dense::{column, times};

use crate::report::prelude::*;

/// The labelled points of Problem 5, with its two scatter matrices.
pub(super) struct TwoClasses {
    pub x: Mat<f64>,
    pub labels: Vec<usize>,
    pub means: Mat<f64>,
    /// The second mean less the first.
    pub difference: Mat<f64>,
    pub within: Mat<f64>,
    pub between: Mat<f64>,
}

impl TwoClasses {
    pub(super) fn read(inputs: &Inputs) -> Result<Self> {
        let file = inputs.fixture("lda-points.csv")?;
        let (x, labels) = (file.matrix(&["x1", "x2"])?, file.labels("label", &[0.0, 1.0])?);
        let scatter = ClassScatter::of(&x, &labels).map_err(|error| file.fault(error))?;
        let ClassScatter { means, within, .. } = scatter;
        let correlation = within[(0, 1)] / within[(0, 0)].sqrt() / within[(1, 1)].sqrt();
        if correlation.is_nan() || correlation.abs() > 1.0 - 1e-12 {
            return Err(file.fault("the scatter within the classes is singular; add points"));
        }
        let difference = (means.subrows(1, 1) - means.subrows(0, 1)).transpose().to_owned();
        if difference.norm_max() <= 1e-14 * x.norm_max() {
            return Err(file.fault("the classes have one mean, so no direction tells them apart"));
        }
        let between = &difference * difference.transpose();
        Ok(Self { x, labels, means, difference, within, between })
    }

    /// Each class's projections on `w`.
    pub(super) fn projected(&self, w: &[f64]) -> [Vec<f64>; 2] {
        let z = times(self.x.as_ref(), w);
        let members = |class| (0..z.len()).filter(move |&i| self.labels[i] == class);
        [0, 1].map(|class| members(class).map(|i| z[i]).collect())
    }

    /// `J(w)`, from the matrices.
    pub(super) fn criterion(&self, w: &[f64]) -> f64 {
        let form = |matrix: &Mat<f64>| (column(w).transpose() * matrix * column(w))[(0, 0)];
        form(&self.between) / form(&self.within)
    }

    /// `S_W⁻¹` times a matrix.
    pub(super) fn solve(&self, right: &Mat<f64>) -> Mat<f64> {
        self.within.partial_piv_lu().solve(right)
    }

    /// The closed form, `S_W⁻¹(μ₂ − μ₁)`.
    pub(super) fn best(&self) -> Vec<f64> {
        self.solve(&self.difference).col_as_slice(0).to_vec()
    }
}
