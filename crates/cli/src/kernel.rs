use clap::{Args, ValueEnum};
use mercer_core::{Error, Result};
use mercer_kernels::Kernel;

#[derive(Args)]
#[command(next_help_heading = "Kernel")]
pub(crate) struct KernelFlags {
    /// x·z, (γ x·z + coef0)^degree, exp(−γ‖x − z‖²) or exp(−γ‖x − z‖₁)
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
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Family {
    Linear,
    Poly,
    Rbf,
    Laplacian,
}

impl KernelFlags {
    pub(crate) fn kernel(&self) -> Result<Kernel> {
        let Self { kernel: family, gamma, degree, coef0 } = *self;
        let refuse = |message: &str| Err(Error::Input(message.into()));
        match family {
            Family::Poly => {
                Ok(Kernel::polynomial(degree.unwrap_or(3), gamma, coef0.unwrap_or(0.0)))
            }
            _ if degree.is_some() => refuse("--degree belongs only to --kernel poly"),
            _ if coef0.is_some() => refuse("--coef0 belongs only to --kernel poly"),
            Family::Linear if gamma.is_some() => refuse("--kernel linear has no --gamma"),
            Family::Linear => Ok(Kernel::linear()),
            Family::Rbf => Ok(Kernel::rbf(gamma)),
            Family::Laplacian => Ok(Kernel::laplacian(gamma)),
        }
    }
}
