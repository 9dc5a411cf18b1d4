use std::borrow::Cow;

use crate::{Context, Error, Real, Result, RowMajor, Rows, check};

/// Row weights, which are all 1 unless given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weights<'a>(pub Option<&'a [f64]>);

impl<'a> From<Weights<'a>> for Context<'a> {
    fn from(weights: Weights<'a>) -> Self {
        weights.0.map_or(Self::default(), |weights| Self::default().weights(weights))
    }
}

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
        let sample = Self::deferred(x, context)?;
        sample.finish_checks(f64::INFINITY)?;
        Ok(sample)
    }

    /// Checks all but the values, for an estimator whose first pass over them gives a bound on
    /// their size. It must then call [`Self::finish_checks`].
    pub fn deferred(x: Rows<'a>, context: Context<'a>) -> Result<Self> {
        if x.is_empty() || x.width() == 0 {
            return Err(Error::Empty(if x.is_empty() { "rows" } else { "columns" }));
        }
        let mut sample = Self { given: x, kept: None, weights: None };
        if let Some(weights) = context.weights {
            check::weights(weights, x.len())?;
            if weights.contains(&0.0) {
                sample.kept = Some((0..x.len()).filter(|&row| weights[row] > 0.0).collect());
            }
            sample.weights = Some(sample.keep("weights", weights)?);
        }
        Ok(sample)
    }

    /// Checks the values, reading them all only if `bound` does not vouch for them. A bound from
    /// weighted rows cannot, as a small weight may hide a large value.
    pub fn finish_checks(&self, bound: f64) -> Result<()> {
        if bound > check::LARGEST || bound.is_nan() || self.weights.is_some() {
            check::queries(self.given, self.given.width())?;
        }
        check::no_underflow(self.given)
    }

    /// The rows of positive weight.
    pub fn rows(&self) -> Rows<'_> {
        self.kept.as_ref().map_or(self.given, |kept| self.given.pick(kept))
    }

    /// Their weights.
    pub fn weights(&self) -> Weights<'_> {
        Weights(self.weights.as_deref())
    }

    /// The context in which to fit another estimator to [`Self::rows`].
    pub fn context(&self) -> Context<'_> {
        self.weights().into()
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

    /// The checked rows of several regression targets that go with [`Self::rows`].
    pub fn target_rows(&self, y: Rows<'_>) -> Result<RowMajor> {
        check::length("rows of targets", self.given.len(), y.len())?;
        check::at_least("the number of targets", y.width(), 1)?;
        check::rows("the targets", y, y.width())?;
        Ok(RowMajor::copy_of(self.kept.as_ref().map_or(y, |kept| y.pick(kept))))
    }

    /// The checked regression targets that go with [`Self::rows`].
    pub fn targets<T: Real>(&self, y: &[T]) -> Result<Vec<f64>> {
        let usable = |target: f64| target.abs() <= check::LARGEST;
        check::entries("target", y, "finite and small enough to square", usable)?;
        Ok(self.keep("targets", y)?.iter().map(|&target| target.into()).collect())
    }
}
