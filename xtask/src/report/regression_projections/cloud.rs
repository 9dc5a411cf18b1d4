use mercer_dimred::prelude::*;

use super::geometry::shifted;
use crate::report::prelude::*;

/// The points of Problems 3 and 4.
pub(super) struct Cloud {
    pub x: Mat<f64>,
    pub centered: Mat<f64>,
    pub pca: PcaModel,
}

impl Cloud {
    pub(super) fn read(inputs: &Inputs) -> Result<Self> {
        let file = inputs.fixture("pca-points.csv")?;
        let x = file.matrix(&["x1", "x2"])?;
        if x.row_iter().all(|row| row == x.row(0)) {
            return Err(file.fault("principal components need two different points"));
        }
        let pca = Pca::new(2).fit(&x).map_err(|error| file.fault(error))?;
        Ok(Self { centered: shifted(&x, pca.mean()), x, pca })
    }

    /// The components, each turned so that its first coordinate is not negative.
    pub(super) fn components(&self) -> Vec<Vec<f64>> {
        let turned = |v: faer::RowRef<'_, f64>| {
            let sign = if v[0] < 0.0 { -1.0 } else { 1.0 };
            v.iter().map(|entry| sign * entry).collect()
        };
        self.pca.components().row_iter().map(turned).collect()
    }

    pub(super) fn plot(&self) -> Plot {
        Plot::plane("x₁", "x₂").with(Series::window(&grid_around(&self.x, [0.12; 4])))
    }

    pub(super) fn dots(&self) -> [Series; 2] {
        [Series::markers(points(&self.x)).radius(3.6).label("point"), row_numbers(&self.x)]
    }
}
