use faer::Mat;
use mercer_core::random::Rng;
use mercer_core::{Context, Fit, Predict, Result, Rows, check};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::{Decomposition, Predictions};
use crate::{MonteCarlo, Replicates};

type Inputs<'a> = Box<dyn Fn(&mut Rng) -> Result<Mat<f64>> + Sync + 'a>;
type Truth<'a> = Box<dyn Fn(&[f64]) -> f64 + Sync + 'a>;
type Noise<'a> = Box<dyn Fn(&[f64], &mut Rng) -> f64 + Sync + 'a>;

/// A known source of training sets: `y = f(x) + noise`.
///
/// ```
/// use mercer_estimators::prelude::*;
/// use mercer_simulation::prelude::*;
///
/// let process = Process::new(|rng| Normal::STANDARD.sample(30, 1, rng), |x| x[0] * x[0]).sd(0.5);
/// let parts = process.decompose(&Ols::new(), &mat![[0.0]], MonteCarlo::new(1000))?;
/// assert!(parts.bias_squared.value > 5.0 * parts.variance.value); // a line cannot bend
/// assert!(parts.noise.interval(4.0).contains(&0.25));
/// # Ok::<(), Error>(())
/// ```
pub struct Process<'a> {
    inputs: Inputs<'a>,
    truth: Truth<'a>,
    noise: Noise<'a>,
}

impl<'a> Process<'a> {
    /// From a way to draw the rows of one training set, which may ignore its stream, and the function
    /// `f` of one row. There is no noise until some is set.
    pub fn new(
        inputs: impl Fn(&mut Rng) -> Result<Mat<f64>> + Sync + 'a,
        truth: impl Fn(&[f64]) -> f64 + Sync + 'a,
    ) -> Self {
        Self { inputs: Box::new(inputs), truth: Box::new(truth), noise: Box::new(|_, _| 0.0) }
    }

    /// Sets normal noise with this standard deviation.
    pub fn sd(self, sd: f64) -> Self {
        self.noise(move |_, rng| sd * rng.sample::<f64, _>(StandardNormal))
    }

    /// Sets any noise of mean 0, which may depend on the row.
    pub fn noise(self, noise: impl Fn(&[f64], &mut Rng) -> f64 + Sync + 'a) -> Self {
        Self { noise: Box::new(noise), ..self }
    }

    /// `f` at each row.
    pub fn truth<'x>(&self, x: impl Into<Rows<'x>>) -> Vec<f64> {
        each_row(x.into(), &self.truth)
    }

    /// A fresh target for each row.
    pub fn targets<'x>(&self, x: impl Into<Rows<'x>>, rng: &mut Rng) -> Vec<f64> {
        each_row(x.into(), |row| (self.truth)(row) + (self.noise)(row, rng))
    }

    /// A training set.
    pub fn sample(&self, rng: &mut Rng) -> Result<(Mat<f64>, Vec<f64>)> {
        let x = (self.inputs)(rng)?;
        let y = self.targets(&x, rng);
        Ok((x, y))
    }

    /// Fits a regressor to each of an experiment's training sets, and predicts at some rows.
    pub fn predictions<'x, E: Fit<[f64], Model: Predict<Output = f64>> + Sync>(
        &self,
        estimator: &E,
        at: impl Into<Rows<'x>>,
        experiment: MonteCarlo,
    ) -> Result<Predictions> {
        Predictions::new(self.refit(estimator, at.into(), experiment, |predicted, _| predicted)?)
    }

    /// The same, with fresh targets at those rows for each fit: its error, and the parts of that.
    pub fn decompose<'x, E: Fit<[f64], Model: Predict<Output = f64>> + Sync>(
        &self,
        estimator: &E,
        at: impl Into<Rows<'x>>,
        experiment: MonteCarlo,
    ) -> Result<Decomposition> {
        let at = at.into();
        let Replicates { values, failures } =
            self.refit(estimator, at, experiment, |predicted, rng| {
                (predicted, self.targets(at, rng))
            })?;
        let (values, targets): (_, Vec<_>) = values.into_iter().unzip();
        let predictions = Predictions::new(Replicates { values, failures })?;
        predictions.decompose_about(&self.truth(at), |fit| &targets[fit])
    }

    fn refit<E: Fit<[f64], Model: Predict<Output = f64>> + Sync, T: Send>(
        &self,
        estimator: &E,
        at: Rows<'_>,
        experiment: MonteCarlo,
        keep: impl Fn(Vec<f64>, &mut Rng) -> T + Sync,
    ) -> Result<Replicates<T>> {
        check::queries(at, at.width())?;
        check::memory("the predictions", experiment.replicates, at.len().saturating_mul(3))?;
        experiment.attempt(|rng| {
            let (x, y) = self.sample(rng)?;
            Ok(keep(estimator.fit_with((&x).into(), &y, Context::default())?.predict(at)?, rng))
        })
    }
}

fn each_row(x: Rows<'_>, mut value: impl FnMut(&[f64]) -> f64) -> Vec<f64> {
    (0..x.len()).map(|row| value(&x.row(row))).collect()
}
