use mercer_core::Result;

use super::Validation;
use crate::{Bootstrap, Estimate, Failure};

/// How much a model's score on its own training rows flatters it.
#[derive(Clone, Debug, PartialEq)]
pub struct Optimism {
    /// The score of the fit to all the rows, on those rows.
    pub apparent: f64,
    /// What to add to it: usually positive for an error, and negative for an accuracy.
    pub optimism: Estimate,
    /// The resamples that gave no score, and so have no part in the estimate.
    pub failures: Vec<Failure>,
}

impl Optimism {
    /// The estimate of the score on new rows.
    pub fn corrected(&self) -> f64 {
        self.apparent + self.optimism.value
    }
}

impl<C: Sync, M> Validation<'_, C, M> {
    /// Efron's estimate: the mean, over fits to resamples, of the score on the data less the score on
    /// the resample. The data holds most of each resample, so it is too small for a learner that
    /// memorises its rows, such as 1-NN; see [`Bootstrap::error`].
    pub fn optimism(&self, candidate: &C, bootstrap: Bootstrap) -> Result<Optimism> {
        let all = Vec::from_iter(0..self.rows);
        let apparent = (self.score)(&(self.fit)(candidate, &all)?, &all)?;
        let gaps = bootstrap.pairs(self.rows, |resample| {
            let model = (self.fit)(candidate, resample)?;
            Ok((self.score)(&model, &all)? - (self.score)(&model, resample)?)
        })?;
        gaps.check_most_succeeded()?;
        Ok(Optimism { apparent, optimism: Estimate::mean(&gaps.values)?, failures: gaps.failures })
    }
}
