use mercer_clustering::{Kernel, KernelKMeans, KernelKMeansModel};
use mercer_document::Grid;
use mercer_linalg_utils::Moments;

use crate::report::prelude::*;

pub(super) const ITERATIONS: usize = 10;
pub(super) const CLUSTERS: [&str; 2] = ["cluster 1", "cluster 2"];

/// h₁ = 1 + x·z, h₂ = (1 + x·z)², and the kernel of the map in (d), (x·z)².
pub(super) fn kernels() -> [Kernel; 3] {
    [(1, 1.0), (2, 1.0), (2, 0.0)].map(|(degree, coef0)| Kernel::polynomial(degree, 1.0, coef0))
}

pub(super) struct Rings {
    pub x: Mat<f64>,
    /// 1 on the inner ring.
    pub ring: Vec<usize>,
    pub random_label: Vec<usize>,
    pub initial_cluster: Vec<usize>,
}

impl Rings {
    pub(super) fn read(inputs: &Inputs) -> Result<Self> {
        let file = inputs.fixture("circles.csv")?;
        let labels = |name| file.labels(name, &[0.0, 1.0]);
        Ok(Self {
            x: file.matrix(&["x1", "x2"])?,
            ring: labels("ring")?,
            random_label: labels("random_label")?,
            initial_cluster: labels("initial_cluster")?,
        })
    }

    /// The points whose cluster is their ring, under the better way to pair clusters with rings.
    pub(super) fn agreement(&self, labels: &[usize]) -> usize {
        let same = labels.iter().zip(&self.ring).filter(|(label, ring)| label == ring).count();
        same.max(labels.len() - same)
    }

    pub(super) fn found_by(&self, labels: &[usize]) -> bool {
        self.agreement(labels) == labels.len()
    }

    /// Kernel k-means from these labels, for at most `ITERATIONS` iterations.
    pub(super) fn cluster(
        &self,
        kernel: &Kernel,
        start: &[usize],
    ) -> Result<KernelKMeansModel, Error> {
        KernelKMeans::new(2, kernel.clone()).init_labels(start).max_iter(ITERATIONS).fit(&self.x)
    }

    /// These clusters as they stand, with their objective and distances.
    pub(super) fn score(
        &self,
        kernel: &Kernel,
        labels: &[usize],
    ) -> Result<KernelKMeansModel, Error> {
        KernelKMeansModel::from_labels(kernel.clone(), &self.x, labels)
    }

    /// The mean distance from the origin of the outer ring, and of the inner.
    pub(super) fn radii(&self) -> [f64; 2] {
        let lengths = Mat::from_fn(self.x.nrows(), 1, |i, _| self.x.row(i).norm_l2());
        let means = means(&lengths, &self.ring);
        [means[(0, 0)], means[(1, 0)]]
    }

    pub(super) fn grid(&self) -> Grid {
        grid_around(&self.x, [0.06; 4])
    }

    /// The points by cluster, over a background.
    pub(super) fn plot(&self, labels: &[usize], under: impl IntoIterator<Item = Series>) -> Plot {
        let dots = by_class(&self.x, labels, &CLUSTERS).into_iter().map(|dots| dots.radius(2.3));
        Plot::plane("x₁", "x₂").with(Series::window(&self.grid())).with_all(under).with_all(dots)
    }
}

/// The mean row of each of two clusters.
pub(super) fn means(x: &Mat<f64>, labels: &[usize]) -> Mat<f64> {
    let means = [0, 1].map(|cluster| {
        let members: Vec<usize> = (0..labels.len()).filter(|&i| labels[i] == cluster).collect();
        Moments::of(Rows::from(x).pick(&members), Default::default()).mean()
    });
    Mat::from_fn(2, x.ncols(), |cluster, j| means[cluster][j])
}
