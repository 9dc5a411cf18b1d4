use mercer_estimators::{Divisor, Gaussian};

use crate::report::prelude::*;

/// The sample sizes at which the plots set a simulation beside the formula.
const SIZES: [usize; 9] = [2, 3, 4, 6, 10, 15, 20, 30, 40];
pub(super) const REPLICATES: usize = 20_000;

/// Σ(Xᵢ − X̄)²/(n + offset), as an estimator of σ² = 1.
#[derive(Clone, Copy)]
pub(super) struct Estimator {
    name: &'static str,
    divisor: Divisor,
    offset: f64,
}

pub(super) const MLE: Estimator = Estimator { name: "divisor n", divisor: Divisor::N, offset: 0.0 };
pub(super) const UNBIASED: Estimator =
    Estimator { name: "divisor n − 1", divisor: Divisor::NMinusOne, offset: -1.0 };

/// The exact bias, variance and MSE of Σ(Xᵢ − X̄)²/c.
pub(super) fn formulas(n: f64, c: f64) -> [f64; 3] {
    let (bias, variance) = ((n - 1.0 - c) / c, 2.0 * (n - 1.0) / (c * c));
    [bias, variance, bias * bias + variance]
}

impl Estimator {
    pub(super) fn exact(self, n: f64) -> [f64; 3] {
        formulas(n, n + self.offset)
    }

    /// The same three, from fits to normal samples. Both estimators see the same samples.
    pub(super) fn simulated(self, inputs: &Inputs, n: usize) -> Result<[Estimate; 3]> {
        let accuracy = inputs.experiment(n, REPLICATES).accuracy(1.0, |rng| {
            let sample = Normal::STANDARD.sample(n, 1, rng)?;
            Ok(Gaussian::new().divisor(self.divisor).fit(&sample)?.covariance()[(0, 0)])
        })?;
        Ok([accuracy.bias, accuracy.variance, accuracy.mse])
    }
}

/// Plots of the bias, the variance and the MSE of both estimators against n.
pub(super) fn against_n(inputs: &Inputs) -> Result<[Plot; 3]> {
    let axes = [Axis::linear("bias"), Axis::log("variance"), Axis::log("mean squared error")];
    let mut series: [Vec<Series>; 3] = Default::default();
    for (class, estimator) in [MLE, UNBIASED].into_iter().enumerate() {
        let simulated = SIZES.iter().map(|&n| estimator.simulated(inputs, n));
        let simulated = simulated.collect::<Result<Vec<_>>>()?;
        for (i, series) in series.iter_mut().enumerate() {
            let curve = sizes().map(|n| (n, estimator.exact(n)[i]));
            let estimates: Vec<Estimate> = simulated.iter().map(|three| three[i]).collect();
            let marks = with_errors(SIZES.map(|n| n as f64), &estimates);
            series.push(Series::line(curve).class(class).label(estimator.name));
            series.push(marks.class(class).label("simulated ".to_owned() + estimator.name));
        }
    }
    Ok([0, 1, 2].map(|i| Plot::new("sample size n", axes[i].clone()).with_all(series[i].clone())))
}

/// The range of the plots, finely enough for a smooth curve.
pub(super) fn sizes() -> impl Iterator<Item = f64> {
    (20..=400).map(|tenths| f64::from(tenths) / 10.0)
}
