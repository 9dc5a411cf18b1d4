use mercer_core::{Predict, Result, Rows};
use mercer_kernels::{Expansion, Kernel};
use mercer_svm::{ClassWeights, Machine, Svc, SvcModel, Svr, SvrModel};
use mercer_tables::{Levels, Values};

use super::classifier::{Classifier, Classify, per_class};
use super::linear::line_facts;
use super::{Answers, Estimator, Kind, Model, Origin, Predictor, Question, numbers};
use crate::libsvm::Svm;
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

impl Estimator for WeightedSvc {
    fn classifies(&self) -> bool {
        true
    }

    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        let (levels, codes) = training.classes()?;
        let model = training.fit(&self.weighted(training, &levels, &codes)?, &codes[..])?;
        Ok(Classifier { levels, model }.into())
    }
}

impl WeightedSvc {
    /// The library's estimator, with a weight for each class that the rows have.
    pub(super) fn weighted(
        &self,
        training: &Training<'_>,
        levels: &Levels,
        codes: &[u32],
    ) -> Result<Svc> {
        let weights = match &self.weighting {
            None => ClassWeights::Equal,
            Some(ClassWeighting::Balanced) => ClassWeights::Balanced,
            Some(ClassWeighting::Named(named)) => {
                let weights = per_class("--class-weight", named, levels, training)?;
                let counted = training.class_sizes(levels, codes).into_iter();
                ClassWeights::PerClass(
                    counted.map(|(code, _)| weights[code].unwrap_or(1.0)).collect(),
                )
            }
        };
        Ok(self.parameters.clone().class_weights(weights))
    }
}

/// The earlier and the later class of each machine.
pub(crate) fn pairs(classes: usize) -> impl Iterator<Item = [usize; 2]> {
    mercer_core::class_pairs(classes).map(Into::into)
}

fn named_pairs(classes: &[String]) -> Vec<[String; 2]> {
    pairs(classes.len()).map(|pair| pair.map(|class| classes[class].clone())).collect()
}

impl Model {
    pub(crate) fn svm(&self) -> Option<Svm<'_>> {
        macro_rules! svm {
            ($kind:expr, $model:expr, $machines:expr) => {
                Svm {
                    kind: $kind,
                    kernel: $model.kernel(),
                    machines: $machines,
                    vectors: $model.support_vectors(),
                    landmarks: $model.landmarks(),
                    classes: self.predictor().classes(),
                }
            };
        }
        Some(match &self.0 {
            Kind::Svc(svc) => {
                let kind = if svc.model.nu().is_some() { "nu_svc" } else { "c_svc" };
                svm!(kind, svc.model, svc.model.machines())
            }
            Kind::CalibratedSvc(calibrated) => {
                let svc = calibrated.model.classifier();
                svm!(if svc.nu().is_some() { "nu_svc" } else { "c_svc" }, svc, svc.machines())
            }
            Kind::Svr(svr) => svm!("epsilon_svr", svr, std::slice::from_ref(svr.machine())),
            Kind::OneClass(it) => svm!("one_class", it, std::slice::from_ref(it.machine())),
            _ => return None,
        })
    }
}

impl Classify for SvcModel<u32> {
    fn codes(&self) -> &[u32] {
        self.classes()
    }

    fn answer(
        &self,
        question: Question,
        x: Rows<'_>,
        classes: Vec<String>,
    ) -> Option<Result<Answers>> {
        let names = match &named_pairs(&classes)[..] {
            [_] => vec!["decision".into()],
            pairs => pairs.iter().map(|[earlier, later]| format!("{later} vs {earlier}")).collect(),
        };
        let decide = || Ok((names, Values::Numbers(self.decision_function(x)?)));
        (question == Question::Decision).then(decide)
    }

    fn facts(&self, origin: Origin<'_>, classes: &[String]) -> Facts {
        let (facts, machines) = (kernel_facts(self.kernel(), self.landmarks()), self.machines());
        let facts = self.nu().into_iter().fold(facts, |facts, nu| facts.with("nu", nu));
        if let [machine] = machines {
            return facts.and(machine_facts(machine, origin));
        }
        let each = machines
            .iter()
            .zip(named_pairs(classes))
            .map(|(machine, pair)| machine_facts(machine, origin).with("classes", pair.to_vec()));
        facts
            .with("machines", each.collect::<Vec<_>>())
            .with_endings(machines.iter().map(Machine::ending))
    }
}

impl Estimator for Svr {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit(self, &training.values()?[..])?.into())
    }
}

impl Predictor for SvrModel {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        Ok(numbers("prediction", &self.predict(x)?))
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        kernel_facts(self.kernel(), self.landmarks()).and(machine_facts(self.machine(), origin))
    }
}

pub(super) fn kernel_facts(kernel: &Kernel, landmarks: Option<&Expansion>) -> Facts {
    let facts = Facts::default().with_kernel(kernel);
    landmarks.into_iter().fold(facts, |facts, it| facts.with("rows_kept", it.rows().nrows()))
}

pub(super) fn machine_facts(machine: &Machine, Origin { units, record, .. }: Origin<'_>) -> Facts {
    let support: Vec<_> = machine.support().iter().map(|&row| record.file_row(row)).collect();
    let facts = Facts::default().with("support", support).with("alphas", machine.alphas());
    let facts = match machine.weights() {
        Some(weights) => facts.and(line_facts(&weights, machine.intercept(), units)),
        None => facts.with("intercept", machine.intercept()),
    };
    facts.with("objective", machine.ending().objective).with_ending(machine.ending())
}
