use faer::Mat;
use mercer_core::{Result, RowMajor, Rows, Sample, Weights, check};

use super::{Moments, Scatter};
use crate::{dense, parallel};

/// The moments of rows that fall into groups, and their scatter about their own groups' means.
#[derive(Debug)]
pub struct Grouped<'a> {
    sample: &'a Sample<'a>,
    members: Vec<Vec<usize>>,
    /// Each group's moments.
    pub each: Vec<Moments>,
    /// Those of all the rows.
    pub total: Moments,
    /// The sum of the groups' scatter matrices.
    pub within: Mat<f64>,
}

impl<'a> Grouped<'a> {
    /// One pass over a sample, whose values it checks on the way. Each row has a group below `count`,
    /// and each group has a row.
    pub fn new(sample: &'a Sample<'a>, groups: &[u32], count: usize) -> Result<Self> {
        let d = sample.rows().width();
        check::memory("the scatter and its factors", 8 * d, d)?;
        let mut members = vec![Vec::new(); count];
        groups.iter().enumerate().for_each(|(row, &group)| members[group as usize].push(row));
        let summarise = |rows: Rows<'_>, weights: Weights<'_>| {
            let scatter = Scatter::of(rows, weights);
            (vec![scatter.moments().clone()], scatter.matrix())
        };
        let (each, within) =
            over_groups(sample, &members, summarise, |a, b| ([a.0, b.0].concat(), a.1 + b.1));
        let total = each.iter().cloned().fold(Moments::empty(d), Moments::merge);
        total.vouch_for(sample)?;
        check::no_overflow("the variance", &total.variances())?;
        Ok(Self { sample, members, each, total, within })
    }

    /// The groups' means, one to a row.
    pub fn means(&self) -> RowMajor {
        self.means_from(&vec![0.0; self.within.nrows()])
    }

    /// The groups' means less the mean of all the rows.
    pub fn offsets(&self) -> RowMajor {
        self.means_from(&self.total.mean())
    }

    /// A matrix whose Gram matrix is the scatter between the groups.
    pub fn between_root(&self) -> Mat<f64> {
        let gaps: Vec<Vec<f64>> =
            self.each.iter().map(|group| self.total.gaps_to(group).0).collect();
        Mat::from_fn(gaps.len(), self.within.nrows(), |i, j| {
            self.each[i].weight().sqrt() * gaps[i][j]
        })
    }

    /// A matrix whose Gram matrix is [`Self::within`], from another pass that squares nothing.
    pub fn within_root(&self) -> Mat<f64> {
        let merge =
            |a: Mat<f64>, b: Mat<f64>| dense::qr_triangle(dense::stack(&[a.as_ref(), b.as_ref()]));
        over_groups(
            self.sample,
            &self.members,
            |rows, weights| Scatter::root(&[rows], weights),
            merge,
        )
    }

    fn means_from(&self, origin: &[f64]) -> RowMajor {
        let mut means = RowMajor::zeros(self.each.len(), origin.len());
        means
            .iter_mut()
            .zip(&self.each)
            .for_each(|(mean, group)| mean.copy_from_slice(&group.mean_from(origin)));
        means
    }
}

fn over_groups<S: Send>(
    sample: &Sample<'_>,
    members: &[Vec<usize>],
    summarise: impl Fn(Rows<'_>, Weights<'_>) -> S + Sync,
    merge: impl Fn(S, S) -> S + Sync,
) -> S {
    let rows = sample.rows();
    let one = |group: usize| {
        let weights: Option<Vec<f64>> = sample
            .weights()
            .0
            .map(|weights| members[group].iter().map(|&row| weights[row]).collect());
        summarise(rows.pick(&members[group]), Weights(weights.as_deref()))
    };
    let some = |groups: std::ops::Range<usize>| {
        groups.clone().skip(1).map(one).fold(one(groups.start), &merge)
    };
    let cost = rows.len() / members.len() * rows.width() * (rows.width() + 32);
    parallel::reduce_chunks(members.len(), parallel::chunk_for(cost), some, &merge)
}
