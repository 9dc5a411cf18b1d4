//! The clusters that each method finds, without the labels.

use anyhow::Result;
use mercer_clustering::prelude::*;
use mercer_document::{Plot, notation};
use mercer_simulation::Labelled;

use super::{ToySet, groups, panel};

/// A method's panel for any set.
pub(super) const ALL: [fn(ToySet) -> Result<Plot>; 5] =
    [kmeans, kmedoids, mixture, mean_shift, kernel_kmeans];

fn kmeans(set: ToySet) -> Result<Plot> {
    clusters("k-means", KMeans::new(set.groups()), set)
}

fn kmedoids(set: ToySet) -> Result<Plot> {
    clusters("k-medoids", KMedoids::new(set.groups()).metric(Metric::Euclidean), set)
}

pub(super) fn mixture(set: ToySet) -> Result<Plot> {
    clusters("mixture", GaussianMixture::new(set.groups()), set)
}

fn mean_shift(set: ToySet) -> Result<Plot> {
    clusters("mean shift", MeanShift::new(), set)
}

pub(super) fn kernel_kmeans(set: ToySet) -> Result<Plot> {
    clusters("kernel k-means", KernelKMeans::new(set.groups(), Kernel::rbf(1.0)), set)
}

/// The title has the adjusted Rand index against the true groups.
fn clusters<E>(name: &str, clusterer: E, set: ToySet) -> Result<Plot>
where
    E: Fit<Model: Predict<Output = usize>>,
{
    let Labelled { x, labels } = set.training()?;
    let found = clusterer.fit(&x)?.predict(&x)?;
    let agreement = notation::fixed(adjusted_rand_index(&found, &labels)?, 2);
    Ok(panel(format!("{name}: {agreement}")).with_all(groups(&x, &found)))
}
