//! Support vector machines in the text format that LIBSVM's `svm-predict` loads.

mod model;
mod rows;

use std::io::{self, Write};

use mercer_core::faer::MatRef;
use mercer_core::{Error, Result, Rows, check};
use mercer_kernels::{Expansion, Kernel};
use mercer_svm::{Machine, joint_support};
use mercer_tables::Values;

pub use self::model::LibsvmModel;
pub use self::rows::LibsvmRows;
use crate::{Pipeline, Question};

/// How to get round what LIBSVM has no form for.
#[derive(Clone, Copy, Debug, Default)]
pub struct LibsvmOptions {
    /// Whether the model is to take rows from [`LibsvmModel::rows`], rather than the data's own columns.
    pub prepared_rows: bool,
    /// Whether to write the classes as 0, 1 and so on, in their order.
    pub number_classes: bool,
}

/// What all the machines have in common.
pub(crate) struct Svm<'a> {
    /// LIBSVM's name for it.
    pub(crate) kind: &'static str,
    pub(crate) kernel: &'a Kernel,
    pub(crate) machines: &'a [Machine],
    /// The rows that support any machine, in training order, if the model keeps them.
    pub(crate) vectors: Option<MatRef<'a, f64>>,
    pub(crate) landmarks: Option<&'a Expansion>,
    /// Whether curves turn its decisions into the probabilities that it predicts by.
    pub(crate) is_calibrated: bool,
}

impl Pipeline {
    /// The model in LIBSVM's terms, if its predictor would agree with this one.
    pub fn to_libsvm(&self, options: LibsvmOptions) -> Result<LibsvmModel<'_>> {
        let svm = self.model.predictor().svm().ok_or_else(|| {
            let name = self.model.name();
            Error::Input(format!(
                "LIBSVM's format holds only svc, svr and one-class models, and this is {name}"
            ))
        })?;
        if svm.is_calibrated {
            return Err(Error::Input(
                "LIBSVM would not predict this model's most probable classes; fit it without --calibrate".into(),
            ));
        }
        let model = LibsvmModel::new(self, &svm, options)?;
        if !options.prepared_rows {
            self.refuse_steps(svm.kernel)?;
        }
        if let (Kernel::Polynomial { .. }, Some(vectors)) = (svm.kernel, svm.vectors) {
            self.refuse_cancellation(&svm, vectors.into())?;
        }
        Ok(model)
    }

    /// A plane absorbs a scaling. No other step has a place in the format.
    fn refuse_steps(&self, kernel: &Kernel) -> Result<()> {
        let steps = &self.steps;
        // A LIBSVM file's columns are f1, f2 and so on, and its other readers go by those numbers.
        let index = |name: &String| name.strip_prefix('f')?.parse::<usize>().ok();
        let indices: Option<Vec<_>> = steps.encoding.columns().iter().map(index).collect();
        let renumbered =
            indices.is_some_and(|it| !it.contains(&0) && !(1..=it.len()).eq(it.iter().copied()));
        let step = match kernel {
            _ if renumbered => "a choice among numbered features",
            _ if !steps.encoding.categories().is_empty() => "the encoding of text columns",
            _ if steps.poly.is_some() => "--poly",
            Kernel::Linear => return Ok(()),
            _ if steps.scaling.is_some() => "--scale, unless the kernel is linear",
            _ => return Ok(()),
        };
        Err(Error::Input(format!(
            "a LIBSVM model cannot hold {step}; give a DATA file and --data-out FILE to write its \
             prepared rows beside a model that takes them"
        )))
    }

    /// On badly scaled data, we evaluate a polynomial in its monomials, since the sum over the
    /// support vectors cancels. That sum is all that LIBSVM has, so try it on some of them.
    fn refuse_cancellation(&self, svm: &Svm<'_>, vectors: Rows<'_>) -> Result<()> {
        const PROBES: usize = 64;
        const TOLERANCE: f64 = 1e-5;
        if vectors.is_empty() {
            return Ok(());
        }
        let probes = Vec::from_iter((0..vectors.len()).step_by(vectors.len().div_ceil(PROBES)));
        let probes = vectors.pick(&probes);
        let question =
            if svm.kind == "epsilon_svr" { Question::Prediction } else { Question::Decision };
        let (_, Values::Numbers(ours)) = self.model.answer(question, probes)? else {
            unreachable!("decisions and values are numbers")
        };
        let (kernel, support) = (svm.kernel.matrix(probes, vectors)?, joint_support(svm.machines));
        let agrees = |(machine, ours): (&Machine, &[f64])| {
            let size = ours.iter().fold(0.0, |size, value| value.abs().max(size));
            ours.iter().enumerate().all(|(probe, ours)| {
                let terms = machine.support().iter().zip(machine.coefficients());
                let term = |(row, beta): (&usize, &f64)| {
                    beta * kernel[(probe, support.partition_point(|other| other < row))]
                };
                (terms.map(term).sum::<f64>() + machine.intercept() - ours).abs()
                    <= TOLERANCE * size
            })
        };
        match svm
            .machines
            .iter()
            .enumerate()
            .all(|(j, machine)| agrees((machine, ours.col_as_slice(j))))
        {
            true => Ok(()),
            false => Err(Error::Input(
                "rounding would swamp LIBSVM's sum over these support vectors; fit with --scale"
                    .into(),
            )),
        }
    }
}

impl Svm<'_> {
    /// Checks the parts of a loaded model that an export uses, and a prediction may not.
    pub(crate) fn check(&self, width: usize) -> Result<()> {
        let sound = |machine: &Machine| {
            let has_plane = machine.weights().is_some_and(|weights| weights.len() == width);
            machine.support().len() == machine.coefficients().len()
                && (has_plane || !matches!(self.kernel, Kernel::Linear))
        };
        let count = joint_support(self.machines).len();
        let matching = self
            .vectors
            .is_none_or(|it| it.nrows() == count && (count == 0 || it.ncols() == width));
        check::intact(
            matching && self.machines.iter().all(sound),
            "its support vectors do not match its machines",
        )
    }
}

/// Some numbers, and then `index:value` for each feature that is not zero, counting from 1.
fn write_line(out: &mut dyn Write, leading: &[f64], features: &[f64]) -> io::Result<()> {
    let leading: Vec<_> = leading.iter().map(|&value| number(value)).collect();
    write!(out, "{}", leading.join(" "))?;
    for (index, &value) in (1..).zip(features).filter(|&(_, &value)| value != 0.0) {
        write!(out, " {index}:{}", number(value))?;
    }
    writeln!(out)
}

/// The shortest text that reads back as the same number.
fn number(value: f64) -> String {
    let text = format!("{:?}", value + 0.0);
    text.strip_suffix(".0").unwrap_or(&text).into()
}
