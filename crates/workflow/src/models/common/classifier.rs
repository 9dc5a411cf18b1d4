//! What all classifiers share: the names of their classes.

use mercer_core::faer::MatRef;
use mercer_core::{Fit, Probabilities, check};
use mercer_tables::{Levels, Values};
use serde::{Deserialize, Serialize};

use super::prelude::*;
use crate::libsvm::Svm;

/// A library's classifier, whose classes are positions among the levels.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Classifier<M> {
    pub(crate) levels: Levels,
    pub(crate) model: M,
}

/// What a classifier has beyond classes and their probabilities. `classes` are their names.
pub(crate) trait Classify: Probabilities<Output = u32> {
    fn decisions(&self, _x: Rows<'_>, _classes: Vec<String>) -> Option<Result<Answers>> {
        None
    }

    fn facts(&self, _origin: Origin<'_>, _classes: &[String]) -> Facts {
        Facts::default()
    }

    fn reported_points(&self) -> Option<MatRef<'_, f64>> {
        None
    }

    fn svm(&self) -> Option<Svm<'_>> {
        None
    }
}

impl Estimator {
    /// A library's estimator whose target is a class.
    pub(crate) fn classifier<E>(parameters: E, model: fn(Classifier<E::Model>) -> Model) -> Self
    where
        E: Fit<[u32]> + Sync + 'static,
    {
        Self::of_classes(move |training, levels, codes| {
            Ok(model(Classifier { levels, model: training.fit(&parameters, codes)? }))
        })
    }

    /// A classifier whose fit is given the classes, and each row's position among them.
    pub(crate) fn of_classes(
        fit: impl Fn(&Training<'_>, Levels, &[u32]) -> Result<Model> + Sync + 'static,
    ) -> Self {
        let mut estimator = Self::new(move |training| {
            let (levels, codes) = training.classes()?;
            fit(training, levels, &codes)
        });
        estimator.classifies = true;
        estimator
    }
}

impl<M: Predict<Output = u32>> Classifier<M> {
    pub(crate) fn classify(&self, x: Rows<'_>) -> Result<Answers> {
        let classes = Values::Classes(self.levels.clone(), self.model.predict(x)?);
        Ok((vec!["prediction".into()], classes))
    }

    pub(crate) fn names(&self, codes: &[u32]) -> Vec<String> {
        codes.iter().map(|&code| self.levels.names()[code as usize].clone()).collect()
    }

    pub(crate) fn check_names(&self, codes: &[u32]) -> Result<()> {
        let named = codes.iter().all(|&code| (code as usize) < self.levels.names().len());
        check::intact(named, "one of its classes has no name")
    }
}

impl<M: Classify> Predictor for Classifier<M> {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.classify(x)
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        let classes = self.names(self.model.classes());
        match question {
            Question::Probability => {
                Some(self.model.probabilities(x).map(|it| (classes, Values::Numbers(it))))
            }
            Question::Decision => self.model.decisions(x, classes),
            _ => None,
        }
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        self.model.facts(origin, &self.names(self.model.classes()))
    }

    fn reported_points(&self) -> Option<MatRef<'_, f64>> {
        self.model.reported_points()
    }

    fn classes(&self) -> Option<Vec<String>> {
        Some(self.names(self.model.classes()))
    }

    fn svm(&self) -> Option<Svm<'_>> {
        self.model.svm()
    }

    fn check(&self) -> Result<()> {
        self.check_names(self.model.classes())
    }
}

/// The value of a flag such as `spam=5,ham=1`.
#[derive(Clone)]
pub(crate) struct ByClass(Vec<(String, f64)>);

impl ByClass {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let pair = |pair: &str| {
            let (class, number) = pair.rsplit_once('=')?;
            Some((class.trim().into(), number.trim().parse().ok()?))
        };
        text.split(',').map(pair).collect::<Option<_>>().map(Self)
    }

    /// The number for each level, if there is one. The flag may also name a class that the data has
    /// and the training rows lack.
    pub(crate) fn per_level(
        &self,
        flag: &str,
        levels: &Levels,
        has_class: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Option<f64>>> {
        let mut numbers = vec![None; levels.names().len()];
        for (name, number) in &self.0 {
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
}
