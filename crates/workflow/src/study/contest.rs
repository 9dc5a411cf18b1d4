use mercer_core::Result;
use mercer_linalg_utils::parallel;
use mercer_simulation::{KFold, Splitter, Validation};

use super::bundles::Bundles;
use super::goal::Goal;
use super::losses::Losses;
use super::recipes::Recipe;
use super::subject::Subject;
use crate::{Candidate, Dataset, Pipeline, Preparation};

pub(super) const FOLDS: usize = 5;

/// The rows on which models are compared, none of which is held out.
#[derive(Clone)]
pub(super) struct Contest<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) goal: &'a Goal,
    pub(super) data: Dataset<'a>,
    pub(super) preparation: Preparation,
    pub(super) bundles: Bundles,
}

impl Contest<'_> {
    pub(super) fn folds(&self) -> KFold {
        KFold::new(FOLDS).seed(self.subject.study.seed).stratified(&self.bundles.strata(self.goal))
    }

    pub(super) fn fit(&self, recipe: &Recipe, rows: &[usize]) -> Result<Pipeline> {
        let estimator = recipe.estimator.as_ref().map_err(Clone::clone)?;
        Candidate { estimator, preparation: self.preparation }.fit(&self.data, rows)
    }

    pub(super) fn predict(&self, model: &Pipeline, rows: &[usize]) -> Result<Vec<f64>> {
        self.goal.predictions(model, &self.data, rows)
    }

    pub(super) fn losses(&self, bundles: &Bundles, predictions: &[f64]) -> Losses {
        Losses::new(self.goal, bundles, &self.subject.weights, predictions)
    }

    /// The baseline's predictions for `test`, having seen `train`.
    pub(super) fn guess(&self, train: &[usize], test: &[usize]) -> Result<Vec<f64>> {
        Ok(vec![self.goal.guess(train, &self.subject.weights_of(train))?; test.len()])
    }

    /// Each bundle's loss under a recipe, or else the baseline, that learnt from the other folds.
    pub(super) fn cross_validate(&self, recipe: Option<&Recipe>) -> Result<Losses> {
        let splits = self.folds().splits(self.bundles.len())?;
        let fold = |index: usize| -> Result<Vec<(usize, f64)>> {
            let split = splits.get(index);
            let [train, test] =
                [split.train, split.test].map(|part| self.bundles.select(&part).rows());
            let predictions = match recipe {
                Some(recipe) => self.predict(&self.fit(recipe, &train)?, &test)?,
                None => self.guess(&train, &test)?,
            };
            Ok(test.into_iter().zip(predictions).collect())
        };
        let folds = parallel::map_chunks(splits.len(), 1, |one| fold(one.start));
        let mut predictions = folds.into_iter().collect::<Result<Vec<_>>>()?.concat();
        predictions.sort_unstable_by_key(|&(row, _)| row);
        Ok(self.losses(
            &self.bundles,
            &Vec::from_iter(predictions.into_iter().map(|(_, value)| value)),
        ))
    }

    /// The same fits and errors, for the library's resampling. Its rows are the bundles.
    pub(super) fn validation(&self) -> Validation<'_, Recipe, Pipeline> {
        Validation::from_fns(
            self.bundles.len(),
            |recipe, bundles| self.fit(recipe, &self.bundles.select(bundles).rows()),
            |model, bundles| self.error(model, &self.bundles.select(bundles)),
        )
    }

    pub(super) fn error(&self, model: &Pipeline, bundles: &Bundles) -> Result<f64> {
        Ok(self.goal.error(self.losses(bundles, &self.predict(model, &bundles.rows())?).mean()))
    }
}
