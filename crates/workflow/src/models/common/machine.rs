//! What the support vector machines share.

use mercer_kernels::{Expansion, Kernel};
use mercer_svm::Machine;
use mercer_tables::{Column, Selection};

use super::kernel::KernelFlags;
use super::linear::line_facts;
use super::prelude::*;
use crate::Dataset;

#[derive(Args)]
pub(crate) struct SolverFlags {
    /// The largest violation of the optimality conditions to accept [default: 0.001]
    #[arg(long)]
    pub(crate) tol: Option<f64>,
    /// Memory for kernel values [default: 1000]
    #[arg(long, value_name = "MB")]
    pub(crate) cache_mb: Option<usize>,
}

/// A machine's parameters, with the `kernel` and `solver` flags that all of them have.
macro_rules! machine {
    ($parameters:ident, $flags:expr, $setup:expr) => {{
        let parameters = $parameters::new($flags.kernel.kernel()?).seed($setup.seed);
        given!(given!(parameters, $flags.solver => tol, cache_mb), $flags.kernel => landmarks)
    }};
}
pub(crate) use machine;

impl Estimator {
    /// Lets a machine take the data as its kernel matrix, if the flags say so.
    pub(crate) fn on_kernel(mut self, flags: &KernelFlags) -> Self {
        self.is_pairwise = flags.is_precomputed();
        self
    }
}

/// The features that stand for some rows of a square table.
pub(crate) fn columns_for<'t>(data: &Dataset<'t>, rows: &Selection) -> Result<Vec<Column<'t>>> {
    let (height, width) = (data.table.len(), data.features.len());
    if height != width {
        return Err(data.table.fault(format!(
            "--kernel precomputed needs a square matrix, but this has {height} rows and {width} \
             columns of features"
        )));
    }
    Ok(rows.iter().map(|row| data.features[row]).collect())
}

/// The earlier and the later class of each machine.
pub(crate) fn pairs(classes: usize) -> impl Iterator<Item = [usize; 2]> {
    mercer_core::class_pairs(classes).map(Into::into)
}

pub(crate) fn kernel_facts(kernel: &Kernel, landmarks: Option<&Expansion>) -> Facts {
    let facts = Facts::default().with_kernel(kernel);
    landmarks.into_iter().fold(facts, |facts, it| facts.with("rows_kept", it.rows().nrows()))
}

pub(crate) fn machine_facts(machine: &Machine, Origin { units, record, .. }: Origin<'_>) -> Facts {
    let support: Vec<_> = machine.support().iter().map(|&row| record.file_row(row)).collect();
    let facts = Facts::default().with("support", support).with("alphas", machine.alphas());
    let facts = match machine.weights() {
        Some(weights) => facts.and(line_facts(&weights, machine.intercept(), units)),
        None => facts.with("intercept", machine.intercept()),
    };
    facts.with("objective", machine.ending().objective).with_ending(machine.ending())
}
