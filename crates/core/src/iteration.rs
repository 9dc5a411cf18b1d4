use crate::{Error, Result, check};

/// How an iterative fit ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ending {
    /// The steps taken.
    pub iterations: usize,
    /// The final value of what the fit minimises.
    pub objective: f64,
    /// False only if the fit stopped at a limit that the caller set.
    pub converged: bool,
}

/// When to give up iterating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// The caller's limit: reaching it is a result, marked as not converged.
    Requested(usize),
    /// The estimator's guard against looping for ever: reaching it is an error.
    Guard(usize),
}

impl Stop {
    /// Takes steps, numbered from 1, until one reports convergence. Gives their number, and
    /// whether one did.
    pub fn iterate(self, mut step: impl FnMut(usize) -> Result<bool>) -> Result<(usize, bool)> {
        let (Self::Requested(limit) | Self::Guard(limit)) = self;
        check::at_least("the iteration limit", limit, 1)?;
        for iteration in 1..=limit {
            if step(iteration)? {
                return Ok((iteration, true));
            }
        }
        match self {
            Self::Requested(_) => Ok((limit, false)),
            Self::Guard(_) => Err(Error::NotConverged {
                iterations: limit,
                advice: "set an iteration limit to take the last step as the result",
            }),
        }
    }
}
