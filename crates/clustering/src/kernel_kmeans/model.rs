use faer::Mat;
use mercer_core::{Context, Ending, Error, Predict, Result, RowMajor, Rows, Sample, check};
use mercer_kernels::{Expansion, FeatureSpace, Kernel, KernelSums, Term};
use mercer_linalg_utils::squared_distances;

use super::Clusters;
use super::explicit::features_of;
use super::partition::{Features, Partition, distance, nearest};
use crate::KMeansModel;
use crate::labels::starting_labels;

/// Fitted clusters in a kernel's feature space. It predicts the cluster whose mean is nearest.
///
/// Each mean is a weighted sum of its rows' features, so the model holds the training rows, or
/// else its landmarks.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KernelKMeansModel {
    space: FeatureSpace,
    means: Means,
    labels: Vec<usize>,
    ending: Ending,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(super) enum Means {
    /// Each row's cluster and its share of that cluster's weight, and the means' squared lengths.
    Sums {
        rows: RowMajor,
        members: Vec<(usize, f64)>,
        norms: Vec<f64>,
    },
    /// The dot products with the means, and their squared lengths.
    Landmarks {
        products: Expansion,
        norms: Vec<f64>,
    },
    Explicit(KMeansModel),
}

/// How to measure from the means.
enum Gauge<'a> {
    Products(KernelSums<'a>, &'a [f64]),
    Explicit(&'a KMeansModel),
}

impl Means {
    fn gauge<'a>(&'a self, space: &'a FeatureSpace) -> Result<Gauge<'a>> {
        Ok(match self {
            Self::Sums { rows, members, norms } => {
                let matching = members.len() == rows.len();
                check::intact(matching, "its rows and their clusters differ in number")?;
                Gauge::Products(
                    KernelSums::new(space, rows.rows(), norms.len(), terms(members))?,
                    norms,
                )
            }
            Self::Landmarks { products, norms } => {
                let shape = (products.levels().len(), products.rows().ncols());
                check::intact(
                    shape == (norms.len(), space.origin().len()),
                    "its means are the wrong shape",
                )?;
                Gauge::Products(products.sums()?, norms)
            }
            Self::Explicit(model) => Gauge::Explicit(model),
        })
    }
}

fn terms(members: &[(usize, f64)]) -> Vec<Term> {
    members
        .iter()
        .enumerate()
        .map(|(row, &(output, weight))| Term { row, output, weight })
        .collect()
}

impl KernelKMeansModel {
    /// The model of a given partition, with no reassignment. Clusters are numbered from 0 without gaps.
    pub fn from_labels<'a>(
        kernel: Kernel,
        x: impl Into<Rows<'a>>,
        labels: &[usize],
    ) -> Result<Self> {
        let sample = Sample::new(x.into(), Context::default())?;
        let k = labels.iter().max().map_or(0, |last| last.saturating_add(1)).min(labels.len());
        let features = Features::new(&kernel, &sample)?;
        let partition = Partition::new(&features, k, starting_labels(&sample, labels, k)?)?;
        if let Some(empty) = partition.masses.now.iter().position(|&mass| mass == 0.0) {
            return Err(Error::parameter("a cluster without rows", empty, "absent: leave no gaps"));
        }
        let ending = Ending { iterations: 0, objective: partition.inertia()?, converged: false };
        Ok(Self::new(&features.space, &partition, ending))
    }

    pub(super) fn new(space: &FeatureSpace, clusters: &dyn Clusters, ending: Ending) -> Self {
        let labels = clusters.labels().iter().map(|&label| label as usize).collect();
        Self { space: space.clone(), means: clusters.means(), labels, ending }
    }

    pub(super) fn explicit(space: &FeatureSpace, labels: Vec<usize>, model: KMeansModel) -> Self {
        Self { space: space.clone(), labels, ending: model.ending(), means: Means::Explicit(model) }
    }

    /// Gives rows of weight 0, which took no part in the fit, their nearest cluster.
    pub(super) fn label_rows_left_out(mut self, sample: &Sample<'_>, x: Rows<'_>) -> Result<Self> {
        if self.labels.len() < x.len() {
            let mut labels = self.predict(x)?;
            self.labels
                .iter()
                .enumerate()
                .for_each(|(row, &label)| labels[sample.given_index(row)] = label);
            self.labels = labels;
        }
        Ok(self)
    }

    /// The cluster of each training row. After a fit that converged, `predict` gives the same.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The weighted sum of squared feature-space distances from the rows to their clusters' means.
    pub fn inertia(&self) -> f64 {
        self.ending.objective
    }

    /// How the best run ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// The kernel, with the `gamma` that was used.
    pub fn kernel(&self) -> &Kernel {
        self.space.kernel()
    }

    /// The squared feature-space distance from each row to each cluster's mean.
    pub fn distances<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let x = x.into();
        self.space.check(x)?;
        match self.means.gauge(&self.space)? {
            Gauge::Explicit(model) => {
                squared_distances(features_of(&self.space, x)?.as_ref(), model.centers())
            }
            Gauge::Products(products, norms) => {
                let products = products.evaluate(x)?;
                let lengths = self.space.diagonal(x)?;
                let between =
                    |i, cluster| distance(lengths[i], products[(i, cluster)], norms[cluster]);
                Ok(Mat::from_fn(x.len(), norms.len(), between))
            }
        }
    }
}

impl Predict for KernelKMeansModel {
    type Output = usize;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<usize>> {
        let x = x.into();
        self.space.check(x)?;
        match self.means.gauge(&self.space)? {
            Gauge::Explicit(model) => model.predict(&features_of(&self.space, x)?),
            Gauge::Products(products, norms) => {
                let mut labels = vec![0; x.len()];
                products.update(x, &mut labels, |products, label| {
                    label[0] = nearest(|cluster| products[cluster], norms);
                })?;
                Ok(labels)
            }
        }
    }
}
