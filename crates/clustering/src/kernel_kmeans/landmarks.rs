//! Clusters whose centres lie in the span of some landmarks.
//!
//! The rows' features are never held. A row is compared with the landmarks again only when the
//! centres have drifted far enough to use up its lead, as in plain k-means.

use faer::Mat;
use mercer_core::{Result, check, members};
use mercer_kernels::NystroemModel;

use super::Clusters;
use super::model::Means;
use super::partition::{Features, distance, nearest};
use crate::labels::sizes;
use crate::moves::{Masses, Move, add_drifts};
use crate::seeding;

/// The share of a feature vector's length by which a distance from it may be wrong.
const BLUR: f64 = 1e-6;

pub(super) struct Projected<'a> {
    features: &'a Features<'a>,
    map: &'a NystroemModel,
    labels: Vec<u32>,
    masses: Masses,
    /// A column for each cluster: the weighted sum of its rows' Nyström features.
    sums: Mat<f64>,
    /// The centres that the rows were last assigned to.
    centers: Mat<f64>,
    drifts: Vec<f64>,
    /// For each row, the drift of its cluster at which its lead is used up.
    expiries: Vec<f64>,
}

/// A row's nearest centre, its squared distance from it, and how much farther the next one is.
#[derive(Clone, Copy, Default)]
struct Verdict {
    label: u32,
    distance: f64,
    lead: f64,
}

impl<'a> Projected<'a> {
    pub(super) fn new(
        features: &'a Features<'a>,
        map: &'a NystroemModel,
        k: usize,
        labels: Vec<u32>,
    ) -> Result<Self> {
        check::memory("the centres", 8 * k, map.landmarks().nrows())?;
        let sums = map.combine(features.rows, k, features.terms(&labels))?;
        Ok(Self {
            features,
            map,
            masses: Masses::count(&labels, features.weights, k),
            centers: Mat::zeros(sums.nrows(), k),
            sums,
            drifts: vec![0.0; k],
            expiries: vec![f64::NEG_INFINITY; labels.len()],
            labels,
        })
    }

    /// The means, and their squared lengths: infinite for an empty cluster, which is near nothing.
    fn current_means(&self) -> (Mat<f64>, Vec<f64>) {
        let masses = &self.masses.now;
        let mean = |i, j: usize| if masses[j] > 0.0 { self.sums[(i, j)] / masses[j] } else { 0.0 };
        let means = Mat::from_fn(self.sums.nrows(), masses.len(), mean);
        let norm =
            |j: usize| if masses[j] > 0.0 { means.col(j).squared_norm_l2() } else { f64::INFINITY };
        let norms = (0..masses.len()).map(norm).collect();
        (means, norms)
    }

    fn judge(&self, rows: &[usize], norms: &[f64]) -> Result<Vec<Verdict>> {
        // Each starts with its row's squared length in place of the distance.
        let start =
            |&row: &usize| Verdict { distance: self.features.norms[row], ..Verdict::default() };
        let mut verdicts: Vec<Verdict> = rows.iter().map(start).collect();
        let expansion = self.map.expansion(self.centers.as_ref());
        expansion.sums()?.update(
            self.features.rows.pick(rows),
            &mut verdicts,
            |products, verdict| {
                let (length, label) = (verdict[0].distance, nearest(|j| products[j], norms));
                let from = |j: usize| distance(length, products[j], norms[j]);
                let next = (0..norms.len())
                    .filter(|&j| j != label && norms[j].is_finite())
                    .map(from)
                    .fold(f64::INFINITY, f64::min);
                let lead = next.sqrt() - from(label).sqrt() - BLUR * length.sqrt();
                verdict[0] = Verdict { label: label as u32, distance: from(label), lead };
            },
        )?;
        Ok(verdicts)
    }
}

impl Clusters for Projected<'_> {
    fn reassign(&mut self) -> Result<usize> {
        let (features, n, k) = (self.features, self.labels.len(), self.drifts.len());
        let (means, norms) = self.current_means();
        let shifts =
            Vec::from_iter((&means - &self.centers).col_iter().map(|shift| shift.norm_l2()));
        add_drifts(&mut self.drifts, &shifts);
        self.centers = means;

        let expired = |&row: &usize| self.expiries[row] <= self.drifts[self.labels[row] as usize];
        let (due, mut labels) = (Vec::from_iter((0..n).filter(expired)), self.labels.clone());
        for (&row, Verdict { label, lead, .. }) in due.iter().zip(self.judge(&due, &norms)?) {
            (labels[row], self.expiries[row]) = (label, self.drifts[label as usize] + lead);
        }
        let refilled = sizes(&labels, k).contains(&0);
        if refilled {
            let verdicts = self.judge(&Vec::from_iter(0..n), &norms)?;
            seeding::refill(
                features,
                k,
                &mut labels,
                verdicts.iter().map(|it| it.distance).collect(),
            )?;
        }

        let moves = Move::between(&self.labels, &labels);
        if refilled || !self.masses.follow(&moves, features.weights) {
            *self = Self::new(features, self.map, k, labels)?;
        } else if !moves.is_empty() {
            let (moved, terms) = features.corrections(&moves);
            self.sums += self.map.combine(features.rows.pick(&moved), k, terms)?;
            self.labels = labels;
        }
        Ok(moves.len())
    }

    /// `Σᵢ wᵢ ‖φ(xᵢ)‖²`, less each cluster's weight times its centre's squared length.
    fn inertia(&self) -> Result<f64> {
        let clusters = self.masses.now.iter().zip(self.current_means().1).filter(|it| *it.0 > 0.0);
        let quick =
            self.features.total_norm() - clusters.map(|(mass, norm)| mass * norm).sum::<f64>();
        if !self.features.blurs(quick) {
            return Ok(quick);
        }
        let occupied =
            members(&self.labels, self.drifts.len()).into_iter().filter(|rows| !rows.is_empty());
        occupied.map(|rows| self.features.inertia_on_landmarks(self.map, &rows)).sum()
    }

    fn labels(&self) -> &[u32] {
        &self.labels
    }

    fn means(&self) -> Means {
        let (means, norms) = self.current_means();
        Means::Landmarks { products: self.map.expansion(means.as_ref()), norms }
    }
}
