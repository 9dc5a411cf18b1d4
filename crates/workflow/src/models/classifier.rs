//! What all classifiers share: the names of their classes.

use mercer_core::faer::MatRef;
use mercer_core::{Error, Fit, Predict, Probabilities, Result, Rows, check};
use mercer_tables::{Levels, Values};
use serde::{Deserialize, Serialize};

use super::{Answers, Origin, Predictor, Question};
use crate::{Facts, Training};

/// A library's classifier, whose classes are positions among the levels.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Classifier<M> {
    pub(super) levels: Levels,
    pub(super) model: M,
}

/// What is particular to one kind of classifier. `classes` are the names of its codes.
pub(super) trait Classify: Predict<Output = u32> {
    fn codes(&self) -> &[u32];

    /// The answers to a question other than the class.
    fn answer(
        &self,
        question: Question,
        x: Rows<'_>,
        classes: Vec<String>,
    ) -> Option<Result<Answers>>;

    fn reported_points(&self) -> Option<MatRef<'_, f64>> {
        None
    }

    fn facts(&self, origin: Origin<'_>, classes: &[String]) -> Facts;
}

impl<M: Classify> Classifier<M> {
    pub(super) fn fit(
        estimator: &impl Fit<[u32], Model = M>,
        training: &Training<'_>,
    ) -> Result<Self> {
        let (levels, codes) = training.classes()?;
        Ok(Self { levels, model: training.fit(estimator, &codes[..])? })
    }

    fn names(&self) -> Vec<String> {
        self.model.codes().iter().map(|&code| self.levels.names()[code as usize].clone()).collect()
    }
}

impl<M: Classify> Predictor for Classifier<M> {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        let classes = Values::Classes(self.levels.clone(), self.model.predict(x)?);
        Ok((vec!["prediction".into()], classes))
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        self.model.answer(question, x, self.names())
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        self.model.facts(origin, &self.names())
    }

    fn reported_points(&self) -> Option<MatRef<'_, f64>> {
        self.model.reported_points()
    }

    fn classes(&self) -> Option<Vec<String>> {
        Some(self.names())
    }

    fn check(&self) -> Result<()> {
        let named =
            self.model.codes().iter().all(|&code| (code as usize) < self.levels.names().len());
        check::intact(named, "one of its classes has no name")
    }
}

/// The number that a flag gives to each level, if it gives one. It may also name a class that the
/// data has and the training rows lack.
pub(super) fn per_class(
    flag: &str,
    named: &[(String, f64)],
    levels: &Levels,
    training: &Training<'_>,
) -> Result<Vec<Option<f64>>> {
    per_level(flag, named, levels, &|name| training.data.has_class(name))
}

/// The same, given what says whether the data has a class.
pub(super) fn per_level(
    flag: &str,
    named: &[(String, f64)],
    levels: &Levels,
    has_class: &dyn Fn(&str) -> bool,
) -> Result<Vec<Option<f64>>> {
    let mut numbers = vec![None; levels.names().len()];
    for (name, number) in named {
        let fault = |what| Error::Input(format!("{flag} names {name:?}{what}"));
        let class = match levels.find(name) {
            Some(class) => class,
            None if has_class(name) => continue,
            None => return Err(fault(", which is not a class")),
        };
        if numbers[class as usize].replace(*number).is_some() {
            return Err(fault(" twice"));
        }
    }
    Ok(numbers)
}

pub(super) fn probabilities(
    model: &impl Probabilities,
    x: Rows<'_>,
    classes: Vec<String>,
) -> Result<Answers> {
    Ok((classes, Values::Numbers(model.probabilities(x)?)))
}
