//! The two steps of EM.

use faer::Mat;
use mercer_core::{Result, RowMajor, Sample, Weights, check};
use mercer_linalg_utils::{Detail, Grouped, Moments, Normals, Scatter, Whitening, dense, parallel};

use super::Covariance;

/// The floor on a variance, as a share of that within the first partition's clusters.
const FLOOR: f64 = 1e-6;

/// It sinks to this share of the tightest cluster's variance, but by no more than `FLOOR` again.
const BELOW_TIGHTEST: f64 = 1e-2;

/// A row with less than this share of a component's weight changes nothing in it.
const NEGLIGIBLE: f64 = 1e-20;

#[derive(Clone)]
pub(super) struct Components {
    pub(super) weights: Vec<f64>,
    pub(super) means: RowMajor,
    /// Each covariance matrix, or only its diagonal as one row; and what whitens it.
    pub(super) spreads: Vec<(Mat<f64>, Whitening)>,
}

impl Components {
    pub(super) fn normals(&self) -> Result<Normals> {
        Normals::new(
            self.means.clone(),
            &self.weights,
            &self.spreads.iter().map(|spread| &spread.1).collect::<Vec<_>>(),
        )
    }

    /// By their means, so that the numbering does not depend on the start.
    pub(super) fn sorted(self) -> Self {
        let mut order = Vec::from_iter(0..self.weights.len());
        order.sort_by(|&a, &b| {
            self.means.row(a).partial_cmp(self.means.row(b)).unwrap_or(std::cmp::Ordering::Equal)
        });
        Self {
            weights: order.iter().map(|&c| self.weights[c]).collect(),
            means: RowMajor::copy_of(self.means.rows().pick(&order)),
            spreads: order.iter().map(|&c| self.spreads[c].clone()).collect(),
        }
    }
}

pub(super) struct Em<'a> {
    sample: &'a Sample<'a>,
    k: usize,
    covariance: Covariance,
    weight: f64,
    /// The least variance in each column.
    floors: Vec<f64>,
}

impl<'a> Em<'a> {
    pub(super) fn new(
        sample: &'a Sample<'a>,
        k: usize,
        covariance: Covariance,
        labels: &[u32],
    ) -> Result<Self> {
        let d = sample.rows().width();
        let dense = matches!(covariance, Covariance::Full | Covariance::Shared);
        check::memory("the covariance matrices", 8 * k * d, if dense { d } else { 1 })?;
        let groups = Grouped::new(sample, labels, k, Detail::Variances)?;
        let floor = |(within, overall): (f64, f64)| {
            [within, overall, 1.0]
                .map(|variance| FLOOR * variance)
                .into_iter()
                .find(|floor| floor.is_normal())
                .unwrap_or(FLOOR)
        };
        let mut floors: Vec<f64> = groups
            .pooled_variances()
            .into_iter()
            .zip(groups.total.variances())
            .map(floor)
            .collect();
        let spreads: Vec<Vec<f64>> = groups.each.iter().map(Moments::variances).collect();
        for (j, floor) in floors.iter_mut().enumerate() {
            let lowered = spreads
                .iter()
                .map(|spread| BELOW_TIGHTEST * spread[j])
                .filter(|variance| variance.is_normal());
            *floor = lowered.fold(*floor, f64::min).max(FLOOR * *floor);
        }
        Ok(Self { sample, k, covariance, weight: groups.total.weight(), floors })
    }

    pub(super) fn weight(&self) -> f64 {
        self.weight
    }

    /// The components of a partition.
    pub(super) fn start(&self, labels: &[u32]) -> Result<Components> {
        self.maximise(
            &Mat::from_fn(labels.len(), self.k, |row, c| f64::from(labels[row] as usize == c)),
            None,
        )
    }

    /// The log-likelihood, and each row's share in each component.
    pub(super) fn expect(&self, components: &Components) -> Result<(f64, Mat<f64>)> {
        let (densities, shares) = components.normals()?.posteriors(self.sample.rows())?;
        Ok((
            densities
                .iter()
                .enumerate()
                .map(|(row, density)| self.sample.weights().of(row) * density)
                .sum(),
            shares,
        ))
    }

    /// The components that make the shared-out rows most likely. One with no share stays as it was.
    pub(super) fn maximise(
        &self,
        shares: &Mat<f64>,
        before: Option<&Components>,
    ) -> Result<Components> {
        let (n, d) = (shares.nrows(), self.floors.len());
        let some = |components: std::ops::Range<usize>| {
            components.map(|c| self.summarise(shares.col_as_slice(c))).collect::<Vec<_>>()
        };
        let summaries =
            parallel::map_chunks(self.k, parallel::chunk_for(n * (d + 8).pow(2)), some).concat();
        let pooled = (self.covariance == Covariance::Shared).then(|| {
            self.floored(
                summaries.iter().fold(Mat::zeros(d, d), |sum, (_, scatter)| sum + scatter)
                    / self.weight,
            )
        });
        let pooled = pooled.transpose()?;
        let mut components = Components {
            weights: Vec::new(),
            means: RowMajor::zeros(self.k, d),
            spreads: Vec::new(),
        };
        for (c, (moments, scatter)) in summaries.into_iter().enumerate() {
            let kept = before.filter(|_| moments.weight() < 1e-200 * self.weight);
            components.weights.push((moments.weight() / self.weight).max(f64::MIN_POSITIVE));
            components.means.row_mut(c).copy_from_slice(
                &kept.map_or_else(|| moments.mean(), |before| before.means.row(c).to_vec()),
            );
            components.spreads.push(match (&pooled, kept) {
                (Some(pooled), _) => pooled.clone(),
                (None, Some(before)) => before.spreads[c].clone(),
                (None, None) if self.covariance == Covariance::Full => {
                    self.floored(scatter / moments.weight())?
                }
                (None, None) => self.floored_diagonal(moments.variances()),
            });
        }
        Ok(components)
    }

    /// The moments of the rows under one component's shares, and their scatter if it is needed.
    fn summarise(&self, shares: &[f64]) -> (Moments, Mat<f64>) {
        let (rows, weights) = (self.sample.rows(), self.sample.weights());
        let least = NEGLIGIBLE
            * shares.iter().enumerate().map(|(row, share)| weights.of(row) * share).sum::<f64>();
        let (mut members, mut loads, mut count) =
            (vec![0; shares.len()], vec![0.0; shares.len()], 0);
        for (row, share) in shares.iter().enumerate() {
            (members[count], loads[count]) = (row, weights.of(row) * share);
            count += usize::from(weights.of(row) * share > least);
        }
        let (rows, weights) = (rows.pick(&members[..count]), Weights(Some(&loads[..count])));
        match self.covariance {
            Covariance::Diagonal | Covariance::Spherical => {
                (Moments::of(rows, weights), Mat::new())
            }
            Covariance::Full | Covariance::Shared => {
                let scatter = Scatter::of(rows, weights);
                (scatter.moments().clone(), scatter.matrix())
            }
        }
    }

    /// Raises the eigenvalues to 1, in units of the floors: the likeliest matrix above them.
    fn floored(&self, covariance: Mat<f64>) -> Result<(Mat<f64>, Whitening)> {
        let (d, units) =
            (self.floors.len(), self.floors.iter().map(|floor| floor.sqrt()).collect::<Vec<_>>());
        let scaled = Mat::from_fn(d, d, |i, j| covariance[(i, j)] / units[i] / units[j]);
        // Usually none needs raising, which Cholesky's method shows in a fraction of the time.
        if dense::cholesky(&scaled - Mat::<f64>::identity(d, d)).is_some()
            && let Some(upper) = dense::cholesky(scaled.clone())
        {
            let inverse = dense::invert_upper(upper.as_ref());
            let directions = Mat::from_fn(d, d, |i, j| inverse[(j, i)] / units[j]);
            let stretch = (0..d).map(|j| directions[(j, j)].ln()).sum();
            return Ok((covariance, Whitening::Full(directions, stretch)));
        }
        let dense::Spectrum { values, vectors } = dense::symmetric_eigen(scaled.as_ref())?;
        let spreads: Vec<f64> = values.iter().map(|value| value.max(1.0).sqrt()).collect();
        let lift = Mat::from_fn(d, d, |i, j| {
            units[i] * vectors[(i, j)] * (1.0 - values[j]).max(0.0).sqrt()
        });
        let directions = Mat::from_fn(d, d, |i, j| vectors[(j, i)] / spreads[i] / units[j]);
        let stretch = -spreads.iter().chain(&units).map(|size| size.ln()).sum::<f64>();
        Ok((
            covariance + dense::product(lift.as_ref(), lift.transpose()),
            Whitening::Full(directions, stretch),
        ))
    }

    fn floored_diagonal(&self, mut variances: Vec<f64>) -> (Mat<f64>, Whitening) {
        if self.covariance == Covariance::Spherical {
            let least = self.floors.iter().copied().fold(f64::INFINITY, f64::min);
            let variance = (variances.iter().sum::<f64>() / variances.len() as f64).max(least);
            variances.fill(variance);
        } else {
            variances
                .iter_mut()
                .zip(&self.floors)
                .for_each(|(variance, floor)| *variance = variance.max(*floor));
        }
        (
            dense::row(&variances).to_owned(),
            Whitening::Diagonal(variances.iter().map(|variance| variance.sqrt().recip()).collect()),
        )
    }
}
