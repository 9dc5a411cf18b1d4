use mercer_core::{Classes, Error, Predict, Result, Rows, Sample, check};
use mercer_svm::{ClassWeights, Machine, Svc, SvcModel, Svr, SvrModel};
use mercer_tables::{Levels, Selection, Values};
use serde::{Deserialize, Serialize};

use super::{Answers, Estimator, Model, Predictor, Question, numbers};
use crate::scaling::Units;
use crate::{Facts, Training};

/// A support vector classifier whose class weights go by name.
#[derive(Clone, Debug)]
pub struct WeightedSvc {
    /// The other parameters.
    pub parameters: Svc,
    /// The class weights, if they are not all 1.
    pub weighting: Option<ClassWeighting>,
}

/// How much each class counts.
#[derive(Clone, Debug)]
pub enum ClassWeighting {
    /// Inversely to its size.
    Balanced,
    /// As given, and 1 where not.
    Named(Vec<(String, f64)>),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Classifier {
    levels: Levels,
    /// Its classes are positions among the levels.
    svc: SvcModel<u32>,
}

impl Estimator for WeightedSvc {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        let (levels, codes) = training.classes()?;
        let weights = match &self.weighting {
            None => ClassWeights::Equal,
            Some(ClassWeighting::Balanced) => ClassWeights::Balanced,
            Some(ClassWeighting::Named(named)) => {
                // The library does not count a class whose rows all have weight 0.
                let sample = Sample::new(training.x, training.context)?;
                let counted = Classes::of(&sample.keep("labels", &codes)?)?.names;
                let weights = per_class(named, &levels)?;
                ClassWeights::PerClass(counted.iter().map(|&code| weights[code as usize]).collect())
            }
        };
        let svc = training.fit(&self.parameters.clone().class_weights(weights), &codes[..])?;
        Ok(Classifier { levels, svc }.into())
    }
}

fn per_class(named: &[(String, f64)], levels: &Levels) -> Result<Vec<f64>> {
    let mut weights = vec![None; levels.names().len()];
    for (name, weight) in named {
        let fault = |what| Error::Input(format!("--class-weight names {name:?}{what}"));
        let class = levels.find(name).ok_or_else(|| fault(", which is not a class"))?;
        if weights[class as usize].replace(*weight).is_some() {
            return Err(fault(" twice"));
        }
    }
    Ok(weights.into_iter().map(|weight| weight.unwrap_or(1.0)).collect())
}

impl Classifier {
    fn names(&self) -> Vec<String> {
        self.svc.classes().iter().map(|&code| self.levels.names()[code as usize].clone()).collect()
    }

    /// The earlier and the later class of each machine.
    fn pairs(&self) -> Vec<[String; 2]> {
        let names = self.names();
        let pairs = (0..names.len()).flat_map(|i| (i + 1..names.len()).map(move |j| [i, j]));
        pairs.map(|pair| pair.map(|class| names[class].clone())).collect()
    }
}

impl Predictor for Classifier {
    fn predict(&self, x: Rows<'_>, _: Units<'_>) -> Result<Answers> {
        Ok((vec!["prediction".into()], Values::Classes(self.levels.clone(), self.svc.predict(x)?)))
    }

    fn facts(&self, units: Units<'_>, rows: &Selection) -> Facts {
        let facts = Facts::default().with_kernel(self.svc.kernel());
        let machines = self.svc.machines();
        if let [machine] = machines {
            return facts.and(machine_facts(machine, units, rows));
        }
        let each = machines.iter().zip(self.pairs()).map(|(machine, pair)| {
            machine_facts(machine, units, rows).with("classes", pair.to_vec())
        });
        let endings = || machines.iter().map(Machine::ending);
        facts
            .with("machines", each.collect::<Vec<_>>())
            .with("iterations", endings().map(|ending| ending.iterations).sum::<usize>())
            .with("converged", endings().all(|ending| ending.converged))
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        let names = match &self.pairs()[..] {
            [_] => vec!["decision".into()],
            pairs => pairs.iter().map(|[earlier, later]| format!("{later} vs {earlier}")).collect(),
        };
        let decide = || Ok((names, Values::Numbers(self.svc.decision_function(x)?)));
        (question == Question::Decision).then(decide)
    }

    fn classes(&self) -> Option<Vec<String>> {
        Some(self.names())
    }

    fn check(&self) -> Result<()> {
        let named =
            self.svc.classes().iter().all(|&code| (code as usize) < self.levels.names().len());
        check::intact(named, "one of its classes has no name")
    }
}

impl Estimator for Svr {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit(self, &training.values()?[..])?.into())
    }
}

impl Predictor for SvrModel {
    fn predict(&self, x: Rows<'_>, _: Units<'_>) -> Result<Answers> {
        Ok(numbers("prediction", &Predict::predict(self, x)?))
    }

    fn facts(&self, units: Units<'_>, rows: &Selection) -> Facts {
        Facts::default().with_kernel(self.kernel()).and(machine_facts(self.machine(), units, rows))
    }
}

fn machine_facts(machine: &Machine, units: Units<'_>, rows: &Selection) -> Facts {
    let support: Vec<_> = machine.support().iter().map(|&row| rows.get(row)).collect();
    let facts = Facts::default().with("support", support).with("alphas", machine.alphas());
    let facts = match machine.weights().map(|weights| units.linear(&weights, machine.intercept())) {
        Some((slopes, intercept)) => {
            facts.with("coefficients", slopes).with("intercept", intercept)
        }
        None => facts.with("intercept", machine.intercept()),
    };
    facts.with("objective", machine.ending().objective).with_ending(machine.ending())
}
