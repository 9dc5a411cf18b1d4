//! The covariance within groups, as what whitens it: pooled or group by group, and shrunk or not.

use faer::Mat;
use mercer_core::{Error, Result, Rows, Weights, check};

use super::grouped::{Groups, over_groups};
use super::{Grouped, Scatter};
use crate::{Factor, Whitening, dense};

/// How far to pull a covariance estimate towards a simpler one, which steadies it when rows are few.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shrinkage {
    /// By this share, from 0 to 1, towards the multiple of the identity that has the same trace.
    Fixed(f64),
    /// Towards its own diagonal, by the share that Ledoit and Wolf's formula gives for the
    /// correlations. The columns' units then do not matter.
    LedoitWolf,
}

impl Default for Shrinkage {
    fn default() -> Self {
        Self::Fixed(0.0)
    }
}

const ACCURACY: f64 = 1e-10;

impl Grouped<'_> {
    /// What whitens the covariance pooled over the groups, whose divisor is the total weight.
    pub fn pooled_whitening(&self, shrinkage: Shrinkage) -> Result<Whitening> {
        let all = Vec::from_iter(0..self.each.len());
        let factor =
            self.shrunk_factor(&all, &self.within, shrinkage, self.rounding(&self.total))?;
        if factor.dropped().any(|column| self.total.variances()[column] > 0.0) {
            let total = self.total_factor();
            let lacking = factor.dropped().find(|column| total.kept().contains(column));
            if let Some(column) = lacking.filter(|_| total.kept().len() > factor.kept().len()) {
                return Err(Error::SingularWithin { column });
            }
        }
        check_some_spread(&factor)?;
        Ok(Whitening::of(&factor, self.total.weight()))
    }

    /// What whitens each group's own covariance. Columns that add nothing to the others over all the
    /// rows are left out of every group, unless shrinkage gives them a variance of their own.
    pub fn group_whitenings(&self, shrinkage: Shrinkage) -> Result<Vec<Whitening>> {
        let redundant: Vec<usize> = match shrinkage {
            Shrinkage::Fixed(0.0) => self.total_factor().dropped().collect(),
            Shrinkage::Fixed(_) => Vec::new(),
            Shrinkage::LedoitWolf => {
                (0..self.within.nrows()).filter(|&j| self.total.variances()[j] == 0.0).collect()
            }
        };
        let whitening = |(class, scatter): (usize, &Mat<f64>)| {
            let mut rounding = self.rounding(&self.each[class]);
            redundant.iter().for_each(|&j| rounding[j] = f64::INFINITY);
            let factor = self.shrunk_factor(&[class], scatter, shrinkage, rounding)?;
            if let Some(column) = factor.dropped().find(|column| !redundant.contains(column)) {
                return Err(Error::SingularClass { class, column });
            }
            check_some_spread(&factor).map(|()| Whitening::of(&factor, self.each[class].weight()))
        };
        self.scatters.iter().enumerate().map(whitening).collect()
    }

    fn total_factor(&self) -> Factor {
        let (between, all) = (self.between_root(), Vec::from_iter(0..self.each.len()));
        let gram = &self.within + dense::product(between.transpose(), between.as_ref());
        let root = || dense::stack(&[self.root(&all).as_ref(), between.as_ref()]);
        Factor::new(gram.as_ref(), &self.rounding(&self.total), 1e-4, root)
    }

    /// A matrix whose Gram matrix is the scatter within some groups, from a pass that squares nothing.
    fn root(&self, groups: &[usize]) -> Mat<f64> {
        let merge =
            |a: Mat<f64>, b: Mat<f64>| dense::qr_triangle(dense::stack(&[a.as_ref(), b.as_ref()]));
        match &self.source {
            Groups::Rows { sample, members } => {
                let root =
                    |_, rows: Rows<'_>, weights: Weights<'_>| Scatter::root(&[rows], weights);
                over_groups(sample, members, groups, root, merge)
            }
            Groups::Summaries(each) => {
                let roots = groups.iter().map(|&group| each[group].root().to_owned());
                roots.reduce(merge).expect("there is a group")
            }
        }
    }

    fn shrunk_factor(
        &self,
        groups: &[usize],
        scatter: &Mat<f64>,
        shrinkage: Shrinkage,
        rounding: Vec<f64>,
    ) -> Result<Factor> {
        let (d, diagonal) = (scatter.nrows(), scatter.diagonal().column_vector());
        let (share, target): (f64, Vec<f64>) = match shrinkage {
            Shrinkage::Fixed(share) => (share, vec![diagonal.sum() / d as f64; d]),
            Shrinkage::LedoitWolf => {
                (self.ledoit_wolf(groups, scatter)?, diagonal.iter().copied().collect())
            }
        };
        check::require((0.0..=1.0).contains(&share), "shrinkage", share, "from 0 to 1")?;
        let gram = scatter * (1.0 - share) + dense::diagonal(d, |j| share * target[j]);
        let root = || {
            let (data, prior) = (
                self.root(groups) * (1.0 - share).sqrt(),
                dense::diagonal(d, |j| (share * target[j]).sqrt()),
            );
            dense::stack(&[data.as_ref(), prior.subrows(0, if share > 0.0 { d } else { 0 })])
        };
        Ok(Factor::new(gram.as_ref(), &rounding, ACCURACY, root))
    }

    /// The sampling variance of the correlations, over their squared distance from the identity.
    fn ledoit_wolf(&self, groups: &[usize], scatter: &Mat<f64>) -> Result<f64> {
        let Groups::Rows { sample, members } = &self.source else {
            return Err(Error::NeedsRows("Ledoit and Wolf's choice of shrinkage"));
        };
        let (d, n) =
            (scatter.nrows(), groups.iter().map(|&group| self.each[group].weight()).sum::<f64>());
        let units: Vec<f64> = (0..d)
            .map(|j| {
                Some(scatter[(j, j)].sqrt().recip()).filter(|unit| unit.is_finite()).unwrap_or(0.0)
            })
            .collect();
        let fourth_powers = |group: usize, rows: Rows<'_>, weights: Weights<'_>| {
            let mean = self.each[group].mean();
            let power = |row| {
                let mut norm = 0.0;
                rows.zip(row, mean.iter().zip(&units), |(mean, unit), value| {
                    norm += ((value - mean) * unit).powi(2)
                });
                weights.of(row) * (n * norm).powi(2)
            };
            (0..rows.len()).map(power).sum::<f64>()
        };
        let fourth = over_groups(sample, members, groups, fourth_powers, |a, b| a + b) / n;
        let correlations =
            Mat::from_fn(
                d,
                d,
                |i, j| if i == j { 0.0 } else { scatter[(i, j)] * units[i] * units[j] },
            );
        let (distance, varying) =
            (correlations.squared_norm_l2(), units.iter().filter(|&&unit| unit > 0.0).count());
        Ok(if distance > 0.0 {
            ((fourth - distance - varying as f64) / n / distance).clamp(0.0, 1.0)
        } else {
            0.0
        })
    }
}

fn check_some_spread(factor: &Factor) -> Result<()> {
    if factor.kept().is_empty() { Err(Error::Empty("column with any variance")) } else { Ok(()) }
}
