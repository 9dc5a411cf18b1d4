//! The flags of a kernel.

use clap::{Args, ValueEnum};
use mercer_core::{Error, Result};
use mercer_kernels::{Bandwidth, Kernel};

#[derive(Args)]
#[command(next_help_heading = "Kernel")]
pub(crate) struct KernelFlags {
    /// x·z, (γ x·z + coef0)^degree, exp(−γ‖x − z‖²), exp(−γ‖x − z‖₁) or, for an SVM, the data as it is
    #[arg(long, default_value = "rbf")]
    kernel: Family,
    /// The kernel's γ [default: 1 / the sum of the column variances]
    #[arg(long, allow_hyphen_values = true)]
    gamma: Option<f64>,
    /// The degree of a poly kernel [default: 3]
    #[arg(long)]
    degree: Option<u32>,
    /// The constant of a poly kernel [default: 0]
    #[arg(long, allow_hyphen_values = true)]
    coef0: Option<f64>,
    /// Approximate the kernel on this many random rows, for time linear in the rows [default: exact]
    #[arg(long, value_name = "M")]
    pub(crate) landmarks: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Family {
    Linear,
    Poly,
    Rbf,
    Laplacian,
    Precomputed,
}

impl KernelFlags {
    pub(crate) fn is_precomputed(&self) -> bool {
        self.kernel == Family::Precomputed
    }

    pub(crate) fn kernel(&self) -> Result<Kernel> {
        let Self { kernel: family, gamma, degree, coef0, .. } = *self;
        let given =
            [("degree", degree.is_some()), ("coef0", coef0.is_some()), ("gamma", gamma.is_some())];
        match given.into_iter().find(|&(flag, given)| given && family.lacks(flag)) {
            Some(("gamma", _)) => {
                let name = if family == Family::Linear { "linear" } else { "precomputed" };
                Err(Error::Input(format!("--kernel {name} has no --gamma")))
            }
            Some((flag, _)) => Err(Error::Input(format!("--{flag} belongs only to --kernel poly"))),
            None => Ok(match family {
                Family::Linear => Kernel::linear(),
                Family::Poly => {
                    Kernel::polynomial(degree.unwrap_or(3), gamma, coef0.unwrap_or(0.0))
                }
                Family::Rbf => Kernel::rbf(gamma),
                Family::Laplacian => Kernel::laplacian(gamma),
                Family::Precomputed => Kernel::Precomputed,
            }),
        }
    }
}

impl Family {
    fn lacks(self, flag: &str) -> bool {
        match flag {
            "degree" | "coef0" => self != Self::Poly,
            "gamma" => matches!(self, Self::Linear | Self::Precomputed),
            _ => false,
        }
    }
}

/// Whether a flag, such as `degree`, belongs only to kernels other than the one of this name.
pub fn kernel_lacks(kernel: &str, flag: &str) -> bool {
    Family::from_str(kernel, false).is_ok_and(|family| family.lacks(flag))
}

pub(crate) fn bandwidth(text: &str) -> Result<Bandwidth, &'static str> {
    match text {
        "rule" => Ok(Bandwidth::Rule),
        "loo" => Ok(Bandwidth::LeaveOneOut),
        _ => text.parse().map(Bandwidth::Fixed).or(Err("expected a number, `rule` or `loo`")),
    }
}
