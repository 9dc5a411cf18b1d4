//! A partition, with the kernel sums that give each row's distance to each cluster's mean.

use mercer_core::{Result, RowMajor, Rows, Sample, Weights, check, members};
use mercer_kernels::{FeatureSpace, Kernel, KernelSums, Term};
use mercer_linalg_utils::products::add;

use super::Clusters;
use super::model::Means;
use crate::labels::sizes;
use crate::moves::{Masses, Move};
use crate::seeding::{self, Geometry};

/// Squared distances that differ by less than this share of the squared lengths involved are equal
/// for all that the kernel's rounded values can tell.
const RESOLUTION: f64 = 1e-13;

/// Weighted rows in a kernel's feature space.
pub(super) struct Features<'a> {
    pub(super) space: FeatureSpace,
    pub(super) rows: Rows<'a>,
    pub(super) weights: Weights<'a>,
    pub(super) norms: Vec<f64>,
}

impl<'a> Features<'a> {
    pub(super) fn new(kernel: &Kernel, sample: &'a Sample<'_>) -> Result<Self> {
        kernel.check_distances()?;
        let (rows, weights) = (sample.rows(), sample.weights());
        let space = FeatureSpace::new(kernel, rows, weights)?;
        Ok(Self { norms: space.diagonal(rows)?, space, rows, weights })
    }

    /// The terms of each cluster's weighted sum of feature vectors.
    pub(super) fn terms(&self, labels: &[u32]) -> Vec<Term> {
        let term =
            |(row, &label)| Term { row, output: label as usize, weight: self.weights.of(row) };
        labels.iter().enumerate().map(term).collect()
    }

    /// The rows that moved, and the terms over them that bring those sums up to date.
    pub(super) fn corrections(&self, moves: &[Move]) -> (Vec<usize>, Vec<Term>) {
        let terms = moves.iter().enumerate().flat_map(|(i, &Move { row, from, to })| {
            [(from, -self.weights.of(row)), (to, self.weights.of(row))]
                .map(|(cluster, weight)| Term { row: i, output: cluster as usize, weight })
        });
        (moves.iter().map(|step| step.row).collect(), terms.collect())
    }

    /// `Σᵢ wᵢ ‖φ(xᵢ)‖²`.
    pub(super) fn total_norm(&self) -> f64 {
        self.norms.iter().enumerate().map(|(row, norm)| self.weights.of(row) * norm).sum()
    }
}

impl Geometry for Features<'_> {
    fn len(&self) -> usize {
        self.rows.len()
    }

    fn weights(&self) -> Weights<'_> {
        self.weights
    }

    fn distances(&self, seeds: &[usize], out: &mut [&mut [f64]]) -> Result<()> {
        self.space.store(self.rows, self.rows.pick(seeds), out)?;
        for (&seed, column) in seeds.iter().zip(out) {
            for (value, norm) in column.iter_mut().zip(&self.norms) {
                *value = distance(*norm, *value, self.norms[seed]);
            }
        }
        Ok(())
    }
}

/// `‖a − b‖²` from `‖a‖²`, `a·b` and `‖b‖²`; zero if it is only rounding.
pub(super) fn distance(a: f64, product: f64, b: f64) -> f64 {
    let distance = a - 2.0 * product + b;
    if distance > RESOLUTION * (a + b).abs() { distance } else { 0.0 }
}

/// The cluster whose mean is nearest, from a row's dot products with the means and their squared
/// lengths. Of clusters equally near it takes the first, so that rounding cannot make a row cycle.
pub(super) fn nearest(product: impl Fn(usize) -> f64, norms: &[f64]) -> usize {
    let (mut best, mut to_beat) = (0, f64::INFINITY);
    for (cluster, norm) in norms.iter().enumerate() {
        let score = norm - 2.0 * product(cluster);
        if score < to_beat {
            (best, to_beat) = (cluster, score - RESOLUTION * (norm.abs() + product(cluster).abs()));
        }
    }
    best
}

pub(super) struct Partition<'a> {
    features: &'a Features<'a>,
    labels: Vec<u32>,
    pub(super) masses: Masses,
    /// For each row and cluster, `Σ wⱼ k(x, xⱼ)` over the cluster's rows.
    sums: RowMajor,
}

impl<'a> Partition<'a> {
    pub(super) fn new(features: &'a Features<'a>, k: usize, labels: Vec<u32>) -> Result<Self> {
        let (n, weights) = (labels.len(), features.weights);
        check::memory("the kernel sums", n, k)?;
        let (terms, masses) = (features.terms(&labels), Masses::count(&labels, weights, k));
        let mut partition = Self { features, labels, masses, sums: RowMajor::for_sums(n, k) };
        partition.add(features.rows, terms)?;
        Ok(partition)
    }

    fn relabel(&mut self, labels: Vec<u32>) -> Result<usize> {
        let Features { rows, weights, .. } = *self.features;
        let moves = Move::between(&self.labels, &labels);
        if !self.masses.follow(&moves, weights) {
            *self = Self::new(self.features, self.sums.width(), labels)?;
        } else if !moves.is_empty() {
            let (moved, terms) = self.features.corrections(&moves);
            self.add(rows.pick(&moved), terms)?;
            self.labels = labels;
        }
        Ok(moves.len())
    }

    fn add(&mut self, rows: Rows<'_>, terms: Vec<Term>) -> Result<()> {
        let sums = KernelSums::new(&self.features.space, rows, self.sums.width(), terms)?;
        sums.update(self.features.rows, self.sums.values_mut(), |terms, sums| add(sums, terms))
    }

    /// The squared length of each cluster's mean; infinite for an empty one, which is near nothing.
    fn mean_norms(&self) -> Vec<f64> {
        let masses = &self.masses.now;
        let mut norms: Vec<f64> =
            masses.iter().map(|&mass| if mass > 0.0 { 0.0 } else { f64::INFINITY }).collect();
        for (row, (sums, &label)) in self.sums.iter().zip(&self.labels).enumerate() {
            let mass = masses[label as usize];
            norms[label as usize] +=
                self.features.weights.of(row) / mass * (sums[label as usize] / mass);
        }
        norms
    }
}

impl Clusters for Partition<'_> {
    fn reassign(&mut self) -> Result<usize> {
        let (features, k, norms) = (self.features, self.sums.width(), self.mean_norms());
        let shares: Vec<f64> = self
            .masses
            .now
            .iter()
            .map(|&mass| if mass > 0.0 { mass.recip() } else { 0.0 })
            .collect();
        let product = |row: usize, cluster: usize| self.sums.row(row)[cluster] * shares[cluster];
        let label = |row| nearest(|cluster| product(row, cluster), &norms) as u32;
        let mut labels: Vec<u32> = (0..self.labels.len()).map(label).collect();
        if sizes(&labels, k).contains(&0) {
            let own = |(row, &label): (usize, &u32)| {
                distance(features.norms[row], product(row, label as usize), norms[label as usize])
            };
            let distances = labels.iter().enumerate().map(own).collect();
            seeding::refill(features, k, &mut labels, distances)?;
        }
        self.relabel(labels)
    }

    /// `Σᵢ wᵢ ‖φ(xᵢ) − μ(i)‖²`, which is `Σᵢ wᵢ (k(xᵢ, xᵢ) − φ(xᵢ)·μ(i))`.
    fn inertia(&self) -> Result<f64> {
        let share = |(row, &label): (usize, &u32)| {
            let product = self.sums.row(row)[label as usize] / self.masses.now[label as usize];
            self.features.weights.of(row) * (self.features.norms[row] - product)
        };
        let quick: f64 = self.labels.iter().enumerate().map(share).sum();
        if !self.features.blurs(quick) {
            return Ok(quick);
        }
        members(&self.labels, self.sums.width())
            .iter()
            .map(|rows| self.features.inertia_from_pairs(rows))
            .sum()
    }

    fn labels(&self) -> &[u32] {
        &self.labels
    }

    fn means(&self) -> Means {
        let Features { rows, weights, .. } = *self.features;
        let member = |(row, &label): (usize, &u32)| {
            (label as usize, weights.of(row) / self.masses.now[label as usize])
        };
        let members = self.labels.iter().enumerate().map(member).collect();
        Means::Sums { rows: RowMajor::copy_of(rows), members, norms: self.mean_norms() }
    }
}
