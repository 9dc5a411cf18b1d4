use mercer_core::{Result, check};

use super::{Scores, Validation};
use crate::{Replicates, Splits, Splitter};

/// Which way a score is good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Best {
    /// As for an error.
    Least,
    /// As for accuracy or a likelihood.
    Greatest,
}

impl Best {
    /// The score as a loss: lower is better.
    pub fn loss(self, score: f64) -> f64 {
        if self == Self::Least { score } else { -score }
    }
}

/// Candidates compared on the same splits.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    /// The position of the candidate with the best mean; of equals, the first.
    pub best: usize,
    /// Each candidate's scores. One that failed on any split has an error that counts its failures,
    /// and cannot win. The winner's mean flatters it: see [`Validation::nested`].
    pub scores: Vec<Result<Scores>>,
}

impl Search {
    /// Finds the winner. It is an error if every candidate failed.
    pub fn new(scores: Vec<Result<Scores>>, best: Best) -> Result<Self> {
        check::at_least("the number of candidates", scores.len(), 1)?;
        let losses =
            scores.iter().map(|scores| scores.as_ref().map(|scores| best.loss(scores.mean())));
        let fitted = losses.enumerate().filter_map(|(place, loss)| Some((place, loss.ok()?)));
        match fitted.reduce(|leader, next| if next.1 < leader.1 { next } else { leader }) {
            Some((best, _)) => Ok(Self { best, scores }),
            None => scores[0].clone().map(|_| Self { best: 0, scores }),
        }
    }
}

/// A search, itself cross-validated.
#[derive(Clone, Debug, PartialEq)]
pub struct Nested {
    /// On each outer split's test rows, the score of the candidate that its training rows chose.
    pub scores: Scores,
    /// The search within each outer split's training rows.
    pub searches: Vec<Search>,
}

impl<C: Sync, M> Validation<'_, C, M> {
    /// Grid search: cross-validates every candidate on the same splits.
    pub fn search(&self, candidates: &[C], splitter: impl Splitter, best: Best) -> Result<Search> {
        self.search_on(candidates, &splitter.splits(self.rows)?, best)
    }

    fn search_on(&self, candidates: &[C], splits: &Splits, best: Best) -> Result<Search> {
        check::at_least("the number of candidates", candidates.len(), 1)?;
        let scores = Replicates::run(candidates.len(), |candidate| {
            let trials = splits.run(|split| self.trial(&candidates[candidate], split))?;
            Ok(trials.complete().and_then(|values| Scores::new(values, splits)))
        })?;
        Search::new(scores.complete()?, best)
    }

    /// Nested cross-validation: scores the whole procedure of searching and then fitting the winner,
    /// on rows that took no part in the choice.
    pub fn nested(
        &self,
        candidates: &[C],
        outer: impl Splitter,
        inner: impl Splitter,
        best: Best,
    ) -> Result<Nested> {
        let splits = outer.splits(self.rows)?;
        check::length("classes or groups", self.rows, inner.labelled_rows().unwrap_or(self.rows))?;
        let trials = splits.run(|split| {
            let search = self.search_on(candidates, &inner.splits_of(&split.train)?, best)?;
            Ok((self.trial(&candidates[search.best], split)?, search))
        })?;
        let (values, searches) = trials.complete()?.into_iter().unzip();
        Ok(Nested { scores: Scores::new(values, &splits)?, searches })
    }
}
