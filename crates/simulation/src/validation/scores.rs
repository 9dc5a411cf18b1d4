use mercer_core::{Result, check};

use crate::{Estimate, Splits};

/// A score for each of some splits.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    /// In the order of the splits.
    pub values: Vec<f64>,
    mean: f64,
    sd: Option<f64>,
    /// Test rows over training rows.
    test_ratio: f64,
}

impl Scores {
    /// From a finite value for each split.
    pub fn new(values: Vec<f64>, splits: &Splits) -> Result<Self> {
        check::length("scores", splits.len(), values.len())?;
        let (mean, sd) = match values[..] {
            [only] => (crate::replicates::finite("a score", only)?, None),
            _ => {
                let Estimate { value, standard_error } = Estimate::mean(&values)?;
                (value, Some(standard_error * (values.len() as f64).sqrt()))
            }
        };
        Ok(Self { values, mean, sd, test_ratio: splits.test_ratio() })
    }

    /// Their mean.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// Their standard deviation, with one less than their number as the divisor. `None` for one split.
    pub fn sd(&self) -> Option<f64> {
        self.sd
    }

    /// The standard error of the mean, `sd √(1/splits + test rows/training rows)`.
    ///
    /// The splits share rows, so `sd/√splits` is too small, and falls to 0 with repeats that bring no
    /// new data. This is Nadeau and Bengio's correction (2003), an approximation.
    pub fn standard_error(&self) -> Option<f64> {
        self.sd.map(|sd| sd * (1.0 / self.values.len() as f64 + self.test_ratio).sqrt())
    }
}
