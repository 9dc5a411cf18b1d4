//! Support vector machines for classification, regression and outliers, in bounded memory.
//!
//! ```
//! use mercer_svm::prelude::*;
//!
//! let x = mat![[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, 2.0]]; // a row per sample
//! let y = ["no", "no", "yes", "yes"];
//! let model = Svc::new(Kernel::rbf(0.5)).hard_margin().fit(&x, &y)?;
//! assert_eq!(model.predict(&x)?, y);
//! # Ok::<(), Error>(())
//! ```
//!
//! Every machine is an adapter to one dual problem, which has three solvers: decomposition for
//! kernels, a primal Newton method for many rows of a linear kernel or on landmarks, and an
//! interior-point method for few or badly scaled ones. The choice is made for you, and a problem on
//! which decomposition stalls is handed over through a factor of its Gram matrix.

mod decomposition;
mod interior_point;
mod machine;
mod machines;
mod nu;
mod one_class;
mod precomputed;
mod primal;
mod problem;
mod settings;
mod solve;
mod svc;
mod svr;
mod training;

pub use machine::Machine;
pub use machines::joint_support;
pub use mercer_core::{Error, Result, faer};
pub use mercer_kernels::Kernel;
pub use one_class::{OneClass, OneClassModel};
pub use svc::{ClassWeights, Svc, SvcModel};
pub use svr::{Svr, SvrModel};

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::{
        ClassWeights, Kernel, Machine, OneClass, OneClassModel, Svc, SvcModel, Svr, SvrModel,
    };
}
