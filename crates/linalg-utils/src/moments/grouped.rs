use faer::Mat;
use mercer_core::{Result, RowMajor, Rows, Sample, Weights, check, members};

use super::{ClassSummary, DataSummary, Moments, Scatter};
use crate::parallel;

/// How much [`Grouped`] finds out about the groups' spreads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only each column's variance in each group.
    Variances,
    /// Also the sum of the groups' scatter matrices.
    Pooled,
    /// Also each of those matrices.
    Each,
}

/// The moments of rows that fall into groups, and their scatter about their own groups' means.
#[derive(Debug)]
pub struct Grouped<'a> {
    pub(super) source: Groups<'a>,
    pub(super) scatters: Vec<Mat<f64>>,
    /// Each group's moments.
    pub each: Vec<Moments>,
    /// Those of all the rows.
    pub total: Moments,
    /// The sum of the groups' scatter matrices; empty for [`Detail::Variances`].
    pub within: Mat<f64>,
}

/// What the groups' moments came from.
#[derive(Debug)]
pub(super) enum Groups<'a> {
    Rows { sample: &'a Sample<'a>, members: Vec<Vec<usize>> },
    Summaries(&'a [DataSummary]),
}

impl Detail {
    fn check_memory(self, groups: usize, d: usize) -> Result<()> {
        let matrices = match self {
            Self::Variances => 0,
            Self::Pooled => 8,
            Self::Each => 8 + 3 * groups,
        };
        check::memory("the scatter and its factors", matrices * d, d)
    }
}

impl<'a> Grouped<'a> {
    /// One pass over a sample, whose values it checks on the way. Each row has a group below `count`,
    /// and each group has a row.
    pub fn new(
        sample: &'a Sample<'a>,
        groups: &[u32],
        count: usize,
        detail: Detail,
    ) -> Result<Self> {
        let d = sample.rows().width();
        detail.check_memory(count, d)?;
        let members = members(groups, count);
        let summarise = |_, rows: Rows<'_>, weights: Weights<'_>| {
            if detail == Detail::Variances {
                return (vec![Moments::of(rows, weights)], Vec::new(), Mat::new());
            }
            let scatter = Scatter::of(rows, weights);
            (
                vec![scatter.moments().clone()],
                Vec::from_iter((detail == Detail::Each).then(|| scatter.matrix())),
                scatter.matrix(),
            )
        };
        let (each, scatters, within) =
            over_groups(sample, &members, &Vec::from_iter(0..count), summarise, |mut a, b| {
                a.0.extend(b.0);
                a.1.extend(b.1);
                (a.0, a.1, a.2 + b.2)
            });
        let total = each.iter().cloned().fold(Moments::empty(d), Moments::merge);
        total.vouch_for(sample)?;
        check::no_overflow("the variance", &total.variances())?;
        Ok(Self { source: Groups::Rows { sample, members }, scatters, each, total, within })
    }

    /// The same from a summary, whose classes are the groups.
    pub fn of_summary<L>(summary: &'a ClassSummary<L>, detail: Detail) -> Result<Self> {
        let (groups, d) = (summary.each(), summary.each()[0].width());
        detail.check_memory(groups.len(), d)?;
        let each: Vec<Moments> = groups.iter().map(|group| group.moments().clone()).collect();
        let total = each.iter().cloned().fold(Moments::empty(d), Moments::merge);
        check::no_overflow("the variance", &total.variances())?;
        let mut scatters = Vec::new();
        let within = (groups.iter().filter(|_| detail != Detail::Variances))
            .map(DataSummary::scatter)
            .inspect(|scatter| scatters.extend((detail == Detail::Each).then(|| scatter.clone())))
            .reduce(|sum, scatter| sum + scatter)
            .unwrap_or_else(Mat::new);
        Ok(Self { source: Groups::Summaries(groups), scatters, each, total, within })
    }

    /// [`Moments::rounding`] for one group's moments, or the total.
    pub fn rounding(&self, moments: &Moments) -> Vec<f64> {
        match self.source {
            Groups::Rows { sample, .. } => moments.rounding(sample.rows()),
            Groups::Summaries(each) => DataSummary::rounding_among(each, moments),
        }
    }

    /// The groups' means, one to a row.
    pub fn means(&self) -> RowMajor {
        let mut means = RowMajor::zeros(self.each.len(), self.total.origin.len());
        means
            .iter_mut()
            .zip(&self.each)
            .for_each(|(mean, group)| mean.copy_from_slice(&group.mean()));
        means
    }

    /// Each group's share of the total weight.
    pub fn shares(&self) -> Vec<f64> {
        self.each.iter().map(|group| group.weight() / self.total.weight()).collect()
    }

    /// Each column's variance about the groups' own means.
    pub fn pooled_variances(&self) -> Vec<f64> {
        let column =
            |j| self.each.iter().map(|group| group.squares[j]).sum::<f64>() / self.total.weight();
        (0..self.total.origin.len()).map(column).collect()
    }

    /// A matrix whose Gram matrix is the scatter between the groups.
    pub fn between_root(&self) -> Mat<f64> {
        let gaps: Vec<Vec<f64>> =
            self.each.iter().map(|group| self.total.gaps_to(group).0).collect();
        Mat::from_fn(gaps.len(), self.total.origin.len(), |i, j| {
            self.each[i].weight().sqrt() * gaps[i][j]
        })
    }
}

/// Summarises at least one group, each from its number, rows and weights.
pub(super) fn over_groups<S: Send>(
    sample: &Sample<'_>,
    members: &[Vec<usize>],
    groups: &[usize],
    summarise: impl Fn(usize, Rows<'_>, Weights<'_>) -> S + Sync,
    merge: impl Fn(S, S) -> S + Sync,
) -> S {
    let rows = sample.rows();
    let one = |&group: &usize| {
        let weights: Option<Vec<f64>> = sample
            .weights()
            .0
            .map(|weights| members[group].iter().map(|&row| weights[row]).collect());
        summarise(group, rows.pick(&members[group]), Weights(weights.as_deref()))
    };
    let some = |range: std::ops::Range<usize>| {
        groups[range.start + 1..range.end].iter().map(one).fold(one(&groups[range.start]), &merge)
    };
    let cost = rows.len() / members.len() * rows.width() * (rows.width() + 32);
    parallel::reduce_chunks(groups.len(), parallel::chunk_for(cost), some, &merge)
}
