//! Whether k-means finds k real groups, since it cuts any cloud into k pieces.

use mercer_clustering::{KMeans, KMeansModel, Metric, adjusted_rand_index, silhouettes};
use mercer_core::faer::Mat;
use mercer_core::{Context, Fit, Predict, Result, Rows};
use mercer_simulation::{Bootstrap, Estimate, MonteCarlo};
use rand::RngExt;
use serde::Serialize;

use super::cells::{pick, totals};

pub(super) const RESAMPLES: usize = 20;
const REFERENCES: usize = 4;
const STABLE: f64 = 0.75;

/// The rows along their principal axes, and the variance along each.
pub(super) struct Cloud {
    pub(super) x: Mat<f64>,
    pub(super) weights: Vec<f64>,
    pub(super) variances: Vec<f64>,
    pub(super) seed: u64,
}

#[derive(Clone, Serialize)]
pub(super) struct Separation {
    pub(super) k: usize,
    pub(super) silhouette: f64,
    /// The best silhouette of evenly filled boxes with the cloud's variances.
    pub(super) reference: f64,
    /// The mean adjusted Rand index between these clusters and those of resamples.
    pub(super) stability: f64,
    smallest_share: f64,
    pub(super) verdict: Verdict,
}

/// The first test that the clusters fail, from the most damning.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Verdict {
    Outliers,
    Arbitrary,
    Unstable,
    Touching,
    Distinct,
}

impl Cloud {
    pub(super) fn separation(&self, k: usize) -> Result<Separation> {
        let (x, n) = (Rows::from(&self.x), self.weights.len());
        let model = self.cluster(k, 10, x, &self.weights)?;
        let labels = model.predict(x)?;
        let agreements = Bootstrap::new(RESAMPLES).seed(self.seed).pairs(n, |rows| {
            let refit = self.cluster(k, 4, x.pick(rows), &pick(&self.weights, rows))?;
            adjusted_rand_index(&labels, &refit.predict(x)?)
        })?;
        // A resample with too few different rows to cluster agrees with nothing.
        let stability = agreements.values.iter().sum::<f64>() / RESAMPLES as f64;
        let references = MonteCarlo::new(REFERENCES).seed(self.seed).attempt(|rng| {
            let even = |_, j: usize| (12.0 * self.variances[j]).sqrt() * rng.random::<f64>();
            let even = Mat::from_fn(n, self.variances.len(), even);
            let labels = self.cluster(k, 2, (&even).into(), &self.weights)?.predict(&even)?;
            self.silhouette(&even, &labels)
        })?;
        let reference = references.complete()?.into_iter().fold(0.0, f64::max);
        let silhouette = self.silhouette(&self.x, &labels)?;
        let sizes =
            totals(&Vec::from_iter(labels.iter().map(|&label| label as f64)), &self.weights, k);
        let smallest_share = sizes.into_iter().fold(f64::MAX, f64::min) / n as f64;
        let verdict = if smallest_share < (2.5 / n as f64).max(0.01) {
            Verdict::Outliers
        } else if silhouette < 1.1 * reference {
            Verdict::Arbitrary
        } else if stability < STABLE {
            Verdict::Unstable
        } else if (0..k).all(|a| (0..a).all(|b| self.has_gap(&model, &labels, [a, b]))) {
            Verdict::Distinct
        } else {
            Verdict::Touching
        };
        Ok(Separation { k, silhouette, reference, stability, smallest_share, verdict })
    }

    fn cluster(
        &self,
        k: usize,
        restarts: usize,
        x: Rows<'_>,
        weights: &[f64],
    ) -> Result<KMeansModel> {
        let parameters = KMeans::new(k).restarts(restarts).seed(self.seed);
        parameters.fit_with(x, &(), Context::default().weights(weights))
    }

    fn silhouette(&self, x: &Mat<f64>, labels: &[usize]) -> Result<f64> {
        let each = silhouettes(x, labels, Metric::Euclidean)?.into_iter().zip(&self.weights);
        Ok(Estimate::mean(&Vec::from_iter(each.map(|(value, weight)| value * weight)))?.value)
    }

    /// Whether, along the line between two centres, the rows are thinner halfway than at either.
    fn has_gap(&self, model: &KMeansModel, labels: &[usize], pair: [usize; 2]) -> bool {
        let [start, end] = pair.map(|cluster| model.centers().row(cluster));
        let line = end - start;
        let mut thirds = [0.0; 3];
        for (i, _) in labels.iter().enumerate().filter(|(_, label)| pair.contains(label)) {
            let offsets =
                self.x.row(i).iter().zip(start.iter()).map(|(value, start)| value - start);
            let place =
                offsets.zip(line.iter()).map(|(a, b)| a * b).sum::<f64>() / line.squared_norm_l2();
            for (weight, middle) in thirds.iter_mut().zip([0.0, 0.5, 1.0]) {
                *weight += if (place - middle).abs() < 1.0 / 6.0 { self.weights[i] } else { 0.0 };
            }
        }
        thirds[1] <= 0.75 * thirds[0].min(thirds[2])
    }
}
