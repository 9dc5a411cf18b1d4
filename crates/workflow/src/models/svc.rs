use mercer_svm::{ClassWeights, Machine, Svc, SvcModel};
use mercer_tables::{Levels, Values};

use super::calibrated::{self, CalibrationFlag};
use super::common::classifier::{ByClass, Classifier};
use super::common::kernel::KernelFlags;
use super::common::machine::{SolverFlags, kernel_facts, machine, machine_facts, pairs};
use super::common::prelude::*;
use crate::libsvm::Svm;

pub(super) type Fitted = Classifier<SvcModel<u32>>;

/// Support vector classification; predicts the class
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit svc data.csv --target label --scale --c 10")]
pub(super) struct SvcFlags {
    /// The cost of an error; `inf` gives a hard margin [default: 1]
    #[arg(short, long)]
    c: Option<f64>,
    /// In place of C: at most this share of the rows inside the margin, and at least this share supporting it
    #[arg(long, conflicts_with = "c")]
    nu: Option<f64>,
    #[command(flatten)]
    solver: SolverFlags,
    /// `balanced`, or a factor on C for some classes, such as `spam=5,ham=1`
    #[arg(long, value_name = "WEIGHTS", value_parser = class_weighting, allow_hyphen_values = true)]
    class_weight: Option<ClassWeighting>,
    /// Learn probabilities from five held-out folds, and predict the most probable class
    #[arg(long, value_name = "CURVE")]
    calibrate: Option<CalibrationFlag>,
    #[command(flatten)]
    kernel: KernelFlags,
}

impl Flags for SvcFlags {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator> {
        let parameters = given!(machine!(Svc, self, setup), self => c, nu);
        let (weighting, calibration, seed) =
            (self.class_weight.clone(), self.calibrate, setup.seed);
        // Held-out rows would still be columns of the others, so the folds cannot part them.
        if calibration.is_some() && self.kernel.is_precomputed() {
            return Err(Error::Input(
                "--calibrate refits to parts of the rows, which --kernel precomputed does not allow"
                    .into(),
            ));
        }
        let estimator = Estimator::of_classes(move |training, levels, codes| {
            let weights = class_weights(weighting.as_ref(), training, &levels, codes)?;
            let svc = parameters.clone().class_weights(weights);
            match calibration {
                Some(curve) => calibrated::fit(svc, curve, seed, training, levels, codes),
                None => Ok(Model::Svc(Classifier { levels, model: training.fit(&svc, codes)? })),
            }
        });
        Ok(estimator.on_kernel(&self.kernel))
    }
}

#[derive(Clone)]
enum ClassWeighting {
    Balanced,
    Named(ByClass),
}

fn class_weighting(text: &str) -> Result<ClassWeighting, &'static str> {
    match text {
        "balanced" => Ok(ClassWeighting::Balanced),
        _ => ByClass::parse(text)
            .map(ClassWeighting::Named)
            .ok_or("expected `balanced` or CLASS=WEIGHT,CLASS=WEIGHT"),
    }
}

/// A weight for each class that the rows have.
fn class_weights(
    weighting: Option<&ClassWeighting>,
    training: &Training<'_>,
    levels: &Levels,
    codes: &[u32],
) -> Result<ClassWeights> {
    Ok(match weighting {
        None => ClassWeights::Equal,
        Some(ClassWeighting::Balanced) => ClassWeights::Balanced,
        Some(ClassWeighting::Named(named)) => {
            let weights =
                named.per_level("--class-weight", levels, &|name| training.data.has_class(name))?;
            let counted = training.class_sizes(levels, codes).into_iter();
            ClassWeights::PerClass(counted.map(|(code, _)| weights[code].unwrap_or(1.0)).collect())
        }
    })
}

// It has no probabilities, so it cannot be `Classify`.
impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.classify(x)
    }

    fn answer(&self, question: Question, x: Rows<'_>) -> Option<Result<Answers>> {
        (question == Question::Decision)
            .then(|| decisions(&self.model, x, &self.names(self.model.classes())))
    }

    fn advice(&self, question: Question) -> Option<&'static str> {
        (question == Question::Probability)
            .then_some("fit it with --calibrate sigmoid or --calibrate isotonic")
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        facts(&self.model, origin, &self.names(self.model.classes()))
    }

    fn classes(&self) -> Option<Vec<String>> {
        Some(self.names(self.model.classes()))
    }

    fn svm(&self) -> Option<Svm<'_>> {
        Some(machines(&self.model))
    }

    fn check(&self) -> Result<()> {
        self.check_names(self.model.classes())
    }
}

pub(super) fn decisions(svc: &SvcModel<u32>, x: Rows<'_>, classes: &[String]) -> Result<Answers> {
    let names = match &named_pairs(classes)[..] {
        [_] => vec!["decision".into()],
        pairs => pairs.iter().map(|[earlier, later]| format!("{later} vs {earlier}")).collect(),
    };
    Ok((names, Values::Numbers(svc.decision_function(x)?)))
}

pub(super) fn facts(svc: &SvcModel<u32>, origin: Origin<'_>, classes: &[String]) -> Facts {
    let (facts, machines) = (kernel_facts(svc.kernel(), svc.landmarks()), svc.machines());
    let facts = svc.nu().into_iter().fold(facts, |facts, nu| facts.with("nu", nu));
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

pub(super) fn machines(svc: &SvcModel<u32>) -> Svm<'_> {
    Svm {
        kind: if svc.nu().is_some() { "nu_svc" } else { "c_svc" },
        kernel: svc.kernel(),
        machines: svc.machines(),
        vectors: svc.support_vectors(),
        landmarks: svc.landmarks(),
        is_calibrated: false,
    }
}

fn named_pairs(classes: &[String]) -> Vec<[String; 2]> {
    pairs(classes.len()).map(|pair| pair.map(|class| classes[class].clone())).collect()
}
