//! The careful path: plain k-means on the features themselves, where a kernel has few enough.

use faer::Mat;
use mercer_core::{Error, Fit, Predict, Result, Rows, Transform, Weights, members};
use mercer_kernels::{FeatureMap, FeatureSpace};
use mercer_linalg_utils::Moments;

use super::KernelKMeansModel;
use super::partition::Features;
use crate::KMeans;
use crate::search::Search;

/// The features may take this many values, or as many as the data has.
const MOST_VALUES: f64 = 1e8;

pub(super) fn features_of(space: &FeatureSpace, rows: Rows<'_>) -> Result<Mat<f64>> {
    FeatureMap::new(space.kernel(), rows.width())?.transform(rows)
}

/// `None` if the kernel has no features that can be held.
pub(super) fn fit(
    features: &Features<'_>,
    search: Search,
    start: Option<&[u32]>,
) -> Option<Result<KernelKMeansModel>> {
    let Features { space, rows, weights, .. } = features;
    let (n, dimension) = (rows.len() as f64, FeatureMap::dimension(space.kernel(), rows.width())?);
    (dimension <= (MOST_VALUES / n).max(rows.width() as f64 + 1.0)).then(|| {
        let x = features_of(space, *rows)?;
        let mut kmeans = KMeans::searching(search);
        if let Some(labels) = start {
            kmeans = kmeans.init(&means((&x).into(), *weights, labels, search.k));
        }
        let model =
            kmeans.fit_with((&x).into(), &(), (*weights).into()).map_err(|error| match error {
                Error::TooFewDistinctRows { k, .. } => Error::Indistinct { k },
                other => other,
            })?;
        Ok(KernelKMeansModel::explicit(space, model.predict(&x)?, model))
    })
}

/// An empty cluster starts at zero, and is refilled if no row is nearest to that.
fn means(x: Rows<'_>, weights: Weights<'_>, labels: &[u32], k: usize) -> Mat<f64> {
    let mean = |members: &Vec<usize>| {
        let weights: Vec<f64> = members.iter().map(|&row| weights.of(row)).collect();
        Moments::of(x.pick(members), Weights(Some(&weights))).mean()
    };
    let means: Vec<Vec<f64>> = members(labels, k).iter().map(mean).collect();
    Mat::from_fn(k, x.width(), |cluster, j| means[cluster][j])
}
