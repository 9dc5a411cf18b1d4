use mercer_document::Grid;
use mercer_kernels::{FeatureMap, Kernel};
use mercer_svm::{Svc, SvcModel};

use crate::report::prelude::*;

/// Below this share of their scale, a solver's values count as zero.
pub(super) const ZERO: f64 = 1e-6;

/// The monomials of a quadratic, as powers of (x₁, x₂): 1, x₁, x₂, x₁², x₂², x₁x₂.
const MONOMIALS: [[u32; 2]; 6] = [[0, 0], [1, 0], [0, 1], [2, 0], [0, 2], [1, 1]];

/// The points, and their classes: 0 for y = −1 and 1 for y = +1.
pub(super) fn read(inputs: &Inputs) -> Result<(Mat<f64>, Vec<usize>)> {
    let file = inputs.fixture("seven-points.csv")?;
    Ok((file.matrix(&["x1", "x2"])?, file.labels("y", &[-1.0, 1.0])?))
}

/// φ(x) = (2x₂² + slope·x₁ + 1, x₁² − 2x₂ − 3).
pub(super) fn phi_with(x: &Mat<f64>, slope: f64) -> Mat<f64> {
    Mat::from_fn(x.nrows(), 2, |i, j| {
        let (a, b) = (x[(i, 0)], x[(i, 1)]);
        [2.0 * b * b + slope * a + 1.0, a * a - 2.0 * b - 3.0][j]
    })
}

pub(super) fn phi(x: &Mat<f64>) -> Mat<f64> {
    phi_with(x, -4.0)
}

/// (2 + x·z)².
pub(super) fn kernel() -> Kernel {
    Kernel::polynomial(2, 1.0, 2.0)
}

/// A fitted SVM, as the text writes it.
pub(super) struct Machine {
    model: SvcModel<usize>,
    classes: Vec<usize>,
    map: FeatureMap,
    /// The training rows in the kernel's feature space.
    pub features: Mat<f64>,
    pub y: Vec<f64>,
    /// One for each training row.
    pub alphas: Vec<f64>,
    /// f at each training row.
    pub values: Vec<f64>,
    pub b: f64,
    pub margin: f64,
}

impl Machine {
    /// The hard-margin machine, if the classes are separable.
    pub(super) fn hard(kernel: Kernel, x: &Mat<f64>, classes: &[usize]) -> Result<Option<Self>> {
        match Self::fit(kernel, f64::INFINITY, x, classes) {
            Err(Error::NotSeparable) => Ok(None),
            fitted => Ok(Some(fitted?)),
        }
    }

    pub(super) fn fit(
        kernel: Kernel,
        c: f64,
        x: &Mat<f64>,
        classes: &[usize],
    ) -> Result<Self, Error> {
        let map = FeatureMap::new(&kernel, 2)?;
        let model = Svc::new(kernel).c(c).fit(x, classes)?;
        let machine = &model.machines()[0];
        let mut alphas = vec![0.0; x.nrows()];
        for (&row, alpha) in machine.support().iter().zip(machine.alphas()) {
            alphas[row] = alpha;
        }
        Ok(Self {
            features: map.transform(x)?,
            y: classes.iter().map(|&class| [-1.0, 1.0][class]).collect(),
            values: rows(&model.decision_function(x)?).concat(),
            b: machine.intercept(),
            margin: machine.margin(),
            classes: classes.into(),
            alphas,
            map,
            model,
        })
    }

    pub(super) fn f(&self, x: &Mat<f64>) -> Result<Vec<f64>> {
        Ok(rows(&self.model.decision_function(x)?).concat())
    }

    /// Σ αᵢ yᵢ φ(xᵢ), for any α.
    pub(super) fn w_of(&self, alphas: &[f64]) -> Vec<f64> {
        let signed = faer::Row::from_fn(alphas.len(), |i| alphas[i] * self.y[i]);
        (signed * &self.features).iter().copied().collect()
    }

    pub(super) fn w(&self) -> Vec<f64> {
        self.w_of(&self.alphas)
    }

    /// For each of `MONOMIALS`, the feature of a quadratic kernel that is a multiple of it, and
    /// that multiple.
    pub(super) fn monomials(&self) -> [(usize, f64); 6] {
        MONOMIALS.map(|powers| {
            let feature = (0..self.map.len()).find(|&j| self.map.exponents(j) == powers);
            feature.map(|j| (j, self.map.factor(j))).expect("the kernel has every monomial")
        })
    }

    pub(super) fn largest_alpha(&self) -> f64 {
        self.alphas.iter().copied().fold(0.0, f64::max)
    }

    /// The rows, from 1, with a positive α.
    pub(super) fn support_of(&self, alphas: &[f64]) -> Vec<usize> {
        (1..=alphas.len()).filter(|i| alphas[i - 1] > ZERO * self.largest_alpha()).collect()
    }

    /// The rows, from 1, whose y·f(x) passes a test.
    fn rows_where(&self, test: impl Fn(f64) -> bool) -> Vec<usize> {
        (1..=self.y.len()).filter(|i| test(self.y[i - 1] * self.values[i - 1])).collect()
    }

    pub(super) fn on_margin(&self) -> Vec<usize> {
        self.rows_where(|margin| (margin - 1.0).abs() < ZERO)
    }

    pub(super) fn errors(&self) -> usize {
        self.rows_where(|margin| margin < ZERO).len()
    }

    /// A basis of the changes to α, on the margin, that alter neither Σ αᵢyᵢφ(xᵢ) nor Σ αᵢyᵢ.
    pub(super) fn free_directions(&self) -> Result<Vec<Vec<f64>>> {
        let (active, width) = (self.on_margin(), self.features.ncols());
        let entry = |j, i| self.y[i] * if j < width { self.features[(i, j)] } else { 1.0 };
        let system = Mat::from_fn(width + 1, active.len(), |j, k| entry(j, active[k] - 1));
        let svd = system.svd().map_err(|error| anyhow::anyhow!("the SVD failed: {error:?}"))?;
        let sizes = svd.S().column_vector();
        let rank = sizes.iter().filter(|&&size| size > ZERO * ZERO * sizes[0]).count();
        let spread = |column: usize| {
            let mut direction = vec![0.0; self.y.len()];
            active.iter().zip(svd.V().col(column).iter()).for_each(|(i, &v)| direction[i - 1] = v);
            direction
        };
        Ok((rank..active.len()).map(spread).collect())
    }

    /// The regions, the boundary and the margins of `f`, under the training points `x`.
    pub(super) fn plot(
        &self,
        plot: Plot,
        x: &Mat<f64>,
        grid: &Grid,
        map: impl Fn(&Mat<f64>) -> Mat<f64>,
    ) -> Result<Plot> {
        let f = field(grid, |z| self.f(&map(z)))?;
        let dots = by_class(x, &self.classes, &["y = −1", "y = +1"]);
        let ringed = self.on_margin().into_iter().map(|i| points(x)[i - 1]);
        let ringed = Series::markers(ringed).marker(Marker::Ring).color(Color::Black).radius(7.5);
        Ok(plot
            .with_all(two_regions(&f))
            .with(Series::contours(&f, &[-1.0, 1.0]).thin().dashed().label("f = ±1"))
            .with_all(dots.into_iter().map(|dots| dots.radius(3.8)))
            .with_all([ringed.label("on the margin"), row_numbers(x)]))
    }
}

/// The window in which the original plane is drawn.
pub(super) fn window(x: &Mat<f64>) -> Grid {
    // The kernel's boundary reaches far to the right of the points.
    grid_around(x, [0.35, 1.15, 0.4, 0.4])
}
