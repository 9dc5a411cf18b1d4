use std::fmt;

use faer::Mat;
use mercer_core::random::{Rng, stream};
use mercer_core::{Result, check};
use rand::RngExt;

use super::Labeller;
use crate::bounds::{least_dimension, lower_limit};
use crate::ranges::check_level;
use crate::{MonteCarlo, Share};

const MOST_POINTS: usize = 1_000_000;

/// Bounds a VC dimension from below, by how often a learner reproduces coin tosses on random points.
///
/// By Sauer's lemma a class of dimension `d` does so with probability at most `P(Bin(n, ½) ≤ d)`. So a
/// lower confidence limit on the rate of success rules out every smaller `d`. The search goes through
/// the sizes until all trials of one fail, and shares the risk of error equally among all the sizes.
///
/// Failures prove nothing, since the learner or the points may be to blame: there is no upper bound.
///
/// # Cost
///
/// A call of the learner for each trial and size.
///
/// # Errors
///
/// - [`Error::Parameter`](crate::Error::Parameter) if there are no trials or sizes, the sizes do
///   not rise, or the confidence is not between 0 and 1.
/// - That of the first trial to fail with an error.
///
/// # Example
///
/// ```
/// use mercer_simulation::capacity::{VcSearch, hyperplanes};
/// use mercer_simulation::prelude::*;
///
/// let in_the_plane = |n, rng: &mut Rng| Normal::STANDARD.sample(n, 2, rng);
/// let estimate = VcSearch::new([4, 8, 32]).trials(200).run(hyperplanes, in_the_plane)?;
/// assert_eq!(estimate.at_least, 3);
/// assert!(estimate.to_string().starts_with("With 95% confidence, the VC dimension is at least 3"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct VcSearch {
    sizes: Vec<usize>,
    trials: usize,
    confidence: f64,
    seed: u64,
}

impl VcSearch {
    /// Over these numbers of points, which must rise, up to a million.
    pub fn new(sizes: impl IntoIterator<Item = usize>) -> Self {
        // One more than can be valid is enough to refuse an endless list.
        let sizes = sizes.into_iter().take(MOST_POINTS + 1).collect();
        Self { sizes, trials: 20, confidence: 0.95, seed: 0 }
    }

    /// Sets the number of trials at each size. The default is 20.
    pub fn trials(self, trials: usize) -> Self {
        Self { trials, ..self }
    }

    /// Sets the confidence. The default is 0.95.
    pub fn confidence(self, confidence: f64) -> Self {
        Self { confidence, ..self }
    }

    /// Sets the seed. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs the trials of each size in parallel. `draw` gives a trial its `n` points.
    pub fn run(
        &self,
        learner: impl Labeller,
        draw: impl Fn(usize, &mut Rng) -> Result<Mat<f64>> + Sync,
    ) -> Result<VcEstimate> {
        self.check()?;
        let delta = (1.0 - self.confidence) / self.sizes.len() as f64;
        let mut rounds = Vec::new();
        for &points in &self.sizes {
            let experiment = MonteCarlo::new(self.trials).seed(stream(self.seed, points).random());
            let fitted = experiment.share(|rng| {
                let x = draw(points, rng)?;
                check::length("drawn points", points, x.nrows())?;
                learner((&x).into(), &Vec::from_iter((0..points).map(|_| rng.random())))
            })?;
            let least_rate = lower_limit(fitted.hits(), self.trials, delta)?;
            let at_least = least_dimension(points, least_rate)?;
            rounds.push(Round { points, fitted, least_rate, at_least });
            if fitted.hits() == 0 {
                break;
            }
        }
        let at_least = rounds.iter().map(|round| round.at_least).fold(0, usize::max);
        Ok(VcEstimate { at_least, confidence: self.confidence, rounds })
    }

    fn check(&self) -> Result<()> {
        check_level("the confidence", self.confidence)?;
        check::at_least("the number of trials", self.trials, 1)?;
        check::at_least("the number of sizes", self.sizes.len(), 1)?;
        let mut previous = 0;
        for &size in &self.sizes {
            let requirement = format_args!("above {previous} and at most {MOST_POINTS}");
            check::require(previous < size && size <= MOST_POINTS, "a size", size, requirement)?;
            previous = size;
        }
        Ok(())
    }
}

/// What a [`VcSearch`] found. It displays as its confidence statement.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct VcEstimate {
    /// The lower bound on the VC dimension: the best of the rounds'.
    pub at_least: usize,
    /// The least probability with which such a bound is right.
    pub confidence: f64,
    /// Each size that was tried.
    pub rounds: Vec<Round>,
}

/// The trials at one size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Round {
    /// The number of points.
    pub points: usize,
    /// How often the labels were reproduced.
    pub fitted: Share,
    /// The lower confidence limit on the probability of that.
    pub least_rate: f64,
    /// The least dimension that allows such a rate.
    pub at_least: usize,
}

impl VcEstimate {
    /// The size at which every trial failed. Without one, larger sizes may give a better bound.
    pub fn failed_at(&self) -> Option<usize> {
        self.rounds.last().filter(|round| round.fitted.hits() == 0).map(|round| round.points)
    }
}

impl fmt::Display for VcEstimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (percent, bound) = ((1e12 * self.confidence).round() / 1e10, self.at_least);
        write!(f, "With {percent}% confidence, the VC dimension is at least {bound}. ")?;
        match self.failed_at() {
            Some(points) => {
                write!(f, "Every trial failed at {points} points, which is no upper bound.")
            }
            None => write!(f, "Some trials succeeded at every size, so try larger ones."),
        }
    }
}
