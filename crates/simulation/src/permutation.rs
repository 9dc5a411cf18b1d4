use mercer_core::{Result, check};
use rand::seq::SliceRandom;

use crate::quantile::tie_width;
use crate::replicates::finite;
use crate::{Best, MonteCarlo, Replicates};

/// Tests whether targets have anything to do with their rows, by scoring them shuffled.
///
/// # Cost
///
/// A score for each shuffle, in parallel, and one for the targets as they are.
///
/// # Errors
///
/// - [`Error::Parameter`](crate::Error::Parameter) if there are no shuffles or fewer than two rows,
///   or the observed score is not finite.
/// - That of the observed score. A shuffle that fails counts against significance.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
/// use mercer_simulation::prelude::*;
///
/// let Labelled { x, labels } = Blobs::new(&mat![[0.0], [3.0]]).sample(40, &mut stream(0, 0))?;
/// let accuracy = |y: &[usize]| {
///     let folds = KFold::new(5).stratified(y);
///     Ok(cross_validate(&KnnClassifier::new(3), &x, y, folds, metrics::accuracy)?.mean())
/// };
/// assert_eq!(PermutationTest::new(99).run(&labels, Best::Greatest, accuracy)?.p_value, 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PermutationTest(MonteCarlo);

/// The outcome of a [`PermutationTest`].
#[derive(Clone, Debug, PartialEq)]
pub struct Significance {
    /// The score of the targets as they are.
    pub observed: f64,
    /// The scores of the shuffles.
    pub shuffled: Replicates<f64>,
    /// The share of all the orders, the observed one included, that score at least as well. A shuffle
    /// that failed counts as one of them, so that failures cannot make a result significant.
    pub p_value: f64,
}

impl PermutationTest {
    /// With this many shuffles. The least p-value is one over one more.
    pub fn new(shuffles: usize) -> Self {
        Self(MonteCarlo::new(shuffles))
    }

    /// Sets the seed. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self(self.0.seed(seed))
    }

    /// Runs the test on any score of the targets, such as a cross-validated one.
    pub fn run<Y: Clone + Sync>(
        &self,
        y: &[Y],
        best: Best,
        score: impl Fn(&[Y]) -> Result<f64> + Sync,
    ) -> Result<Significance> {
        check::at_least("the number of rows", y.len(), 2)?;
        let observed = finite("a score", score(y)?)?;
        let shuffled = self.0.attempt(|rng| {
            let mut y = y.to_vec();
            y.shuffle(rng);
            finite("a score", score(&y)?)
        })?;
        let slack = 100.0 * f64::EPSILON * observed.abs() + tie_width(observed, &shuffled.values);
        let bar = best.loss(observed) + slack;
        let worse = shuffled.values.iter().filter(|&&score| best.loss(score) > bar).count();
        let orders = shuffled.attempted() + 1;
        Ok(Significance { observed, p_value: (orders - worse) as f64 / orders as f64, shuffled })
    }
}
