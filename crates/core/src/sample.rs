use std::borrow::Cow;

use crate::{Context, Error, Real, Result, Rows, check};

/// Row weights, which are all 1 unless given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weights<'a>(pub Option<&'a [f64]>);

impl Weights<'_> {
    /// The weight of a row.
    #[inline(always)]
    pub fn of(self, row: usize) -> f64 {
        self.0.map_or(1.0, |weights| weights[row])
    }
}

/// Training data that has passed the checks at the door: usable values, at least one row and one
/// column, and positive weights. Rows of weight 0 are left out here, so no algorithm meets one.
#[derive(Debug)]
pub struct Sample<'a> {
    given: Rows<'a>,
    kept: Option<Vec<usize>>,
    weights: Option<Cow<'a, [f64]>>,
}

impl<'a> Sample<'a> {
    /// Checks the rows and the context's weights.
    pub fn new(x: Rows<'a>, context: Context<'a>) -> Result<Self> {
        check::training_rows(x)?;
        let mut sample = Self { given: x, kept: None, weights: None };
        if let Some(weights) = context.weights {
            check::length("weights", x.len(), weights.len())?;
            let usable = |weight| (0.0..=check::LARGEST).contains(&weight);
            check::entries("weight", weights, "finite and not negative", usable)?;
            if weights.contains(&0.0) {
                sample.kept = Some((0..x.len()).filter(|&row| weights[row] > 0.0).collect());
            }
            sample.weights = Some(sample.keep("weights", weights)?);
        }
        match sample.rows().is_empty() {
            true => Err(Error::Empty("rows of positive weight")),
            false => Ok(sample),
        }
    }

    /// The rows of positive weight.
    pub fn rows(&self) -> Rows<'_> {
        self.kept.as_ref().map_or(self.given, |kept| self.given.pick(kept))
    }

    /// Their weights.
    pub fn weights(&self) -> Weights<'_> {
        Weights(self.weights.as_deref())
    }

    /// The position of one of [`Self::rows`] among the rows that the caller gave.
    pub fn given_index(&self, row: usize) -> usize {
        self.kept.as_ref().map_or(row, |kept| kept[row])
    }

    /// Of one item per given row, those that go with [`Self::rows`].
    pub fn keep<'y, Y: Clone>(&self, what: &'static str, items: &'y [Y]) -> Result<Cow<'y, [Y]>> {
        check::length(what, self.given.len(), items.len())?;
        Ok(match &self.kept {
            Some(kept) => kept.iter().map(|&row| items[row].clone()).collect(),
            None => items.into(),
        })
    }

    /// The checked regression targets that go with [`Self::rows`].
    pub fn targets<T: Real>(&self, y: &[T]) -> Result<Vec<f64>> {
        let usable = |target: f64| target.abs() <= check::LARGEST;
        check::entries("target", y, "finite and small enough to square", usable)?;
        Ok(self.keep("targets", y)?.iter().map(|&target| target.into()).collect())
    }
}
