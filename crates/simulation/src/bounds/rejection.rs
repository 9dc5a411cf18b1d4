use mercer_core::{Result, check};

use super::Binomial;
use crate::ranges::{check_count, check_probability};

/// Errors are fractions such as 1/5, which often equal a threshold but round to either side of it.
const TIE: f64 = 1e-12;

/// Someone who keeps a classifier only if its training error is low, and then trusts a bound on its
/// optimism. The bound covers all runs; among those that are kept it may fail far more often, which
/// is *rejection bias*.
///
/// Both comparisons are strict, and values within 10⁻¹² count as equal.
///
/// ```
/// use mercer_simulation::bounds::Screening;
///
/// let table = Screening { error_below: 0.2, epsilon: 0.45 }.majority_rule(7, 0.5)?;
/// assert!(table.violated() < 0.05);
/// assert!((table.violated_if_accepted().unwrap() - 0.125).abs() < 1e-12);
/// # Ok::<(), mercer_simulation::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screening {
    /// A run is accepted if its training error is below this.
    pub error_below: f64,
    /// The bound holds if the optimism is below this.
    pub epsilon: f64,
}

impl Screening {
    /// Counts some runs of any learner, each given as `(training error, risk)`.
    pub fn count(&self, runs: &[(f64, f64)]) -> Result<Contingency> {
        check::at_least("the number of runs", runs.len(), 1)?;
        self.tabulate(runs.iter().map(|&run| (run, 1.0)))
    }

    /// The exact probabilities for the majority rule on up to a million labels, each of which is 1
    /// with probability `p`. A tied vote goes to 0.
    pub fn majority_rule(&self, m: usize, p: f64) -> Result<Contingency> {
        check_count("the number of rows", m, 1, 1_000_000)?;
        let law = Binomial::new(m, p)?;
        self.tabulate((0..=m).map(|ones| {
            let (errors, risk) = if 2 * ones > m { (m - ones, 1.0 - p) } else { (ones, p) };
            ((errors as f64 / m as f64, risk), law.exactly(ones))
        }))
    }

    fn tabulate(&self, runs: impl Iterator<Item = ((f64, f64), f64)>) -> Result<Contingency> {
        check::non_negative("the accepted error", self.error_below)?;
        check::require(self.epsilon.is_finite(), "epsilon", self.epsilon, "finite")?;
        let reaches = |value: f64, limit: f64| usize::from(value >= limit - TIE);
        let mut cells = [[0.0; 2]; 2];
        for ((error, risk), weight) in runs {
            check_probability("a training error", error)?;
            check_probability("a risk", risk)?;
            cells[reaches(error, self.error_below)][reaches(risk - error, self.epsilon)] += weight;
        }
        Ok(Contingency { cells })
    }
}

/// Runs, by whether a [`Screening`] accepts them and whether its bound holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Contingency {
    /// Counts or probabilities. The rows are accepted and rejected; the columns, held and violated.
    pub cells: [[f64; 2]; 2],
}

impl Contingency {
    /// The share of the runs that are accepted.
    pub fn accepted(&self) -> f64 {
        (self.cells[0][0] + self.cells[0][1]) / self.total()
    }

    /// The share of the runs that violate the bound. This is what the bound limits.
    pub fn violated(&self) -> f64 {
        (self.cells[0][1] + self.cells[1][1]) / self.total()
    }

    /// The share of the accepted runs that violate it, if any are accepted.
    pub fn violated_if_accepted(&self) -> Option<f64> {
        let [held, violated] = self.cells[0];
        (held + violated > 0.0).then(|| violated / (held + violated))
    }

    fn total(&self) -> f64 {
        self.cells.as_flattened().iter().sum()
    }
}
