use mercer_core::random::stream;
use mercer_core::{Context, Fit, Predict, Result, Rows, check};
use mercer_linalg_utils::{parallel, products};
use rand::seq::SliceRandom;

use super::{Bootstrap, check_rows, resample};
use crate::Failure;
use crate::learner::{check_data, fit_on};
use crate::replicates::{finite, tolerate};

/// The share of distinct rows in a large resample, `1 − 1/e`, to the digits that name the method.
const IN_BAG: f64 = 0.632;

/// The no-information error pairs each target with every prediction, up to about this many pairs.
const PAIRS: usize = 1 << 24;

/// Estimates of a learner's mean loss on new rows (Efron and Tibshirani, 1997).
#[derive(Clone, Debug, PartialEq)]
pub struct BootstrapError {
    /// The loss of the fit to all the rows, on those rows. It is too low.
    pub apparent: f64,
    /// The mean over rows of their mean loss under the fits that did not see them. Those saw fewer
    /// distinct rows, so it is too high. A row that is in every resample has no part in it.
    pub out_of_bag: f64,
    /// The loss if targets and predictions were paired at random.
    pub no_information: f64,
    /// The resamples whose fit failed, and so have no part in the estimates.
    pub failures: Vec<Failure>,
}

impl BootstrapError {
    /// `0.368 apparent + 0.632 out-of-bag`: too low for a learner that memorises.
    pub fn point632(&self) -> f64 {
        self.apparent + IN_BAG * (self.out_of_bag - self.apparent)
    }

    /// The .632+ estimate, which leans towards the out-of-bag error as the learner overfits.
    pub fn point632_plus(&self) -> f64 {
        let gap = self.out_of_bag.min(self.no_information) - self.apparent;
        let overfit = if gap > 0.0 { gap / (self.no_information - self.apparent) } else { 0.0 };
        let lean = (1.0 - IN_BAG) * overfit;
        self.point632() + gap * IN_BAG * lean / (1.0 - lean)
    }
}

/// Each row's losses while out of the bag.
struct Tally {
    sums: Vec<f64>,
    counts: Vec<f64>,
    failures: Vec<Failure>,
}

impl Tally {
    fn merge(mut self, later: Self) -> Self {
        products::add(&mut self.sums, &later.sums);
        products::add(&mut self.counts, &later.counts);
        self.failures.extend(later.failures);
        self
    }
}

impl Bootstrap {
    /// The out-of-bag and .632+ errors, under a loss of one true target and its prediction. It is an
    /// error if more than half of the fits fail.
    ///
    /// ```
    /// use mercer_estimators::prelude::*;
    /// use mercer_simulation::prelude::*;
    ///
    /// // 1-NN is never wrong on its own rows, even when the labels are noise.
    /// let (x, y) = (Normal::STANDARD.sample(200, 2, &mut stream(0, 0))?, [true, false].repeat(100));
    /// let wrong = |truth: &bool, said: &bool| f64::from(truth != said);
    /// let error = Bootstrap::new(100).error(&KnnClassifier::new(1), &x, &y, wrong)?;
    /// assert!(error.apparent == 0.0 && error.point632() < 0.4 && error.point632_plus() > 0.4);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn error<'a, Y: Clone + Sync, E: Fit<[Y], Model: Predict> + Sync>(
        &self,
        estimator: &E,
        x: impl Into<Rows<'a>>,
        y: &[Y],
        loss: impl Fn(&Y, &<E::Model as Predict>::Output) -> f64 + Sync,
    ) -> Result<BootstrapError> {
        let (x, n) = (x.into(), y.len());
        check_data(x, y)?;
        check_rows(n)?;
        check::at_least("the number of replicates", self.replicates, 1)?;
        let fitted = estimator.fit_with(x, y, Context::default())?.predict(x)?;

        let unseen_losses = |replicate| -> Result<Vec<(usize, f64)>> {
            let (bag, mut seen) = (resample(n, &mut stream(self.seed, replicate)), vec![false; n]);
            bag.iter().for_each(|&row| seen[row] = true);
            let unseen: Vec<usize> = (0..n).filter(|&row| !seen[row]).collect();
            let said = fit_on(estimator, x, y, &bag)?.predict(x.pick(&unseen))?;
            let judge = |(&row, said)| Ok((row, finite("a loss", loss(&y[row], said))?));
            unseen.iter().zip(&said).map(judge).collect()
        };
        let tally = |replicates: std::ops::Range<usize>| {
            let mut tally =
                Tally { sums: vec![0.0; n], counts: vec![0.0; n], failures: Vec::new() };
            for replicate in replicates {
                match unseen_losses(replicate) {
                    Ok(losses) => losses.into_iter().for_each(|(row, loss)| {
                        tally.sums[row] += loss;
                        tally.counts[row] += 1.0;
                    }),
                    Err(error) => tally.failures.push(Failure { replicate, error }),
                }
            }
            tally
        };
        let chunk = self.replicates.div_ceil(64);
        let Tally { sums, counts, failures } =
            parallel::reduce_chunks(self.replicates, chunk, tally, Tally::merge);
        tolerate(&failures, self.replicates / 2, self.replicates)?;
        let tested = counts.iter().filter(|&&count| count > 0.0).count();
        check::at_least("the number of rows that some resample left out", tested, 1)?;
        let means = sums.iter().zip(&counts).map(|(sum, count)| sum / count.max(1.0));

        // Over all `n` shifts of the shuffled predictions, each meets each target once.
        let mut shuffled: Vec<_> = fitted.iter().collect();
        shuffled.shuffle(&mut stream(self.seed, self.replicates));
        let shifts = (PAIRS / n).max(16).min(n);
        let shifted = |shift| {
            let said = shuffled[shift..].iter().chain(&shuffled[..shift]);
            y.iter().zip(said).map(|(truth, said)| loss(truth, said)).sum::<f64>()
        };
        let at_random = (0..shifts).map(shifted).sum::<f64>() / (shifts * n) as f64;
        let own = y.iter().zip(&fitted).map(|(truth, said)| loss(truth, said)).sum::<f64>();
        Ok(BootstrapError {
            apparent: finite("a loss", own / n as f64)?,
            out_of_bag: means.sum::<f64>() / tested as f64,
            no_information: finite("a loss", at_random)?,
            failures,
        })
    }
}
